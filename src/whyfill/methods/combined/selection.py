"""Choosing a target's sources, by forward selection on the covariance."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Floats, Ints, inverse_root

MOST_SOURCES = 16
# Past that, sources are still added while each explains this many times what chance would.
CLEAR_GAIN = 4.0
MOST_CLEAR_SOURCES = 64
COST_PER_DEGREE = 0.35
CROWDED_COST = 0.4
# Unless one source beats chance by this many deviations, or all do together, none is taken.
ONE_STANDS_OUT, ALL_STAND_OUT = 3.5, 1.5
# Each source is taken to be absent at least this often, so that it has stand-ins.
LEAST_ABSENCE = 0.05
# In a wider table, only this many columns compete: those that explain most on their own.
MOST_CANDIDATES = 128
NARROW = 6


@dataclass(eq=False)
class _Candidates:
    """Columns whose blocks are padded to one width by an idle feature, and solved together.

    `features` is [column, slot], and `variances` [column, slot, slot] what is left of each block.
    """

    columns: Ints
    features: Ints
    variances: Floats
    degrees: Floats

    def part(self, kept: Bools) -> _Candidates:
        return _Candidates(
            self.columns[kept], self.features[kept], self.variances[kept], self.degrees[kept]
        )

    def gains(self, cross: Floats) -> Floats:
        shared = cross.take(self.features, axis=0)
        if self.features.shape[1] == 1:
            return np.asarray(np.square(shared).sum(axis=(1, 2)) / self.variances.ravel())
        solved = np.linalg.solve(self.variances, shared)
        return np.asarray(np.einsum("cfr,cfr->c", shared, solved))


class Selector:
    """Picks the block that explains most of what remains, less a cost for its freedom.

    A block's own variance is inflated by how often it is absent. A strong source then no longer
    hides the columns that could stand in for it.
    """

    def __init__(
        self, covariance: Floats, ridge: Floats, spans: Mapping[int, Ints], shared_rows: Floats
    ) -> None:
        """`shared_rows` is [column, column]: how many fitted rows have both."""
        size = len(covariance)
        self._shared = shared_rows
        self._covariance = np.zeros((size + 1, size + 1))
        self._covariance[:size, :size] = covariance
        by_width: dict[int, list[int]] = {}
        for at, span in spans.items():
            by_width.setdefault((max(len(span), 1) - 1) // NARROW, []).append(at)
        self._groups = []
        for group in by_width.values():
            width = max(len(spans[at]) for at in group)
            features = np.full((len(group), width), size)
            for slot, at in enumerate(group):
                features[slot, : len(spans[at])] = spans[at]
            absence = 1 - shared_rows[group, group] / shared_rows.max(initial=1)
            absence = np.clip(absence, LEAST_ABSENCE, 0.9)
            variances = self._covariance[features[:, :, None], features[:, None, :]]
            variances *= 1 + (0.5 * absence / (1 - absence))[:, None, None]
            variances += np.eye(width) * (features == size)[:, :, None]
            precisions = np.linalg.inv(variances).diagonal(axis1=1, axis2=2)
            degrees = (1 - np.append(ridge, 1.0)[features] * precisions).sum(axis=1)
            self._groups.append(_Candidates(np.array(group), features, variances, degrees))

    def select(self, target: int, response: Ints, excluded: Collection[int]) -> list[int]:
        """Return sources for the `response` features, in the order in which they were added."""
        groups = self._screened(target, response, excluded)
        if not groups:
            return []
        columns = np.concatenate([group.columns for group in groups])
        chance = np.concatenate([group.degrees for group in groups]) / self._shared[target, columns]
        places = [(group, slot) for group in groups for slot in range(len(group.columns))]
        # From here on, features are numbered among those in play, with the response first.
        in_play = np.concatenate([response, *(group.features.ravel() for group in groups)])
        start = len(response)
        for group in groups:
            numbers = np.arange(start, start + group.features.size)
            group.features, start = numbers.reshape(group.features.shape), start + len(numbers)
        cross = self._covariance.take(response, axis=0).take(in_play, axis=1).T.copy()
        basis = np.empty((0, len(in_play)))
        remaining = float(cross[: len(response)].trace())
        # The best of many candidates on few rows looks good by luck alone.
        crowding = min(1.0, len(self._shared) / self._shared[target, target])
        least_cost = COST_PER_DEGREE + CROWDED_COST * np.log(len(self._shared)) * crowding
        chosen: list[int] = []
        while len(chosen) < min(MOST_CLEAR_SOURCES, len(columns)):
            gains = np.concatenate([group.gains(cross) for group in groups])
            cost = least_cost if len(chosen) < MOST_SOURCES else max(least_cost, CLEAR_GAIN)
            worth = gains / remaining - cost * chance
            best = int(worth.argmax())
            if not worth[best] > 0:
                break
            chance[best] = np.inf
            chosen.append(int(columns[best]))
            group, slot = places[best]
            own = group.features[slot]
            left = self._covariance.take(in_play[own], axis=0).take(in_play, axis=1)
            left -= basis.take(own, axis=1).T @ basis
            left[:, own] = 0
            direction = inverse_root(group.variances[slot]) @ left
            basis = np.concatenate([basis, direction])
            cross -= direction.T @ direction[:, : len(response)]
            remaining -= float(gains[best])
            for group in groups:
                part = direction.T.take(group.features, axis=0)
                group.variances -= part @ part.transpose(0, 2, 1)
        return chosen

    def _screened(
        self, target: int, response: Ints, excluded: Collection[int]
    ) -> list[_Candidates]:
        """Return copies of the groups' competing columns, or none if all look like chance."""
        cross, rows = self._covariance.take(response, axis=1), self._shared[target]
        total, competes = float(cross[response].trace()), rows >= 3
        competes[[target, *excluded]] = False
        excess, degrees = np.zeros((2, len(rows)))
        for group in self._groups:
            excess[group.columns] = group.gains(cross) / total * rows[group.columns] - group.degrees
            degrees[group.columns] = group.degrees
        competes &= degrees > 0
        if not _stands_out(excess[competes], 2 * degrees[competes] / len(response)):
            return []
        competes[np.argsort(np.where(competes, -excess, np.inf))[MOST_CANDIDATES:]] = False
        parts = (group.part(competes[group.columns]) for group in self._groups)
        return [part for part in parts if len(part.columns)]


def _stands_out(excess: Floats, variance: Floats) -> bool:
    """Whether any candidate, or all of them together, explain more than chance would."""
    return bool(
        (excess > ONE_STANDS_OUT * np.sqrt(variance)).any()
        or excess.sum() > ALL_STAND_OUT * np.sqrt(variance.sum())
    )
