"""Choosing a target's sources, by forward selection on the covariance."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np

from whyfill.arrays import Bools, Floats, Ints

MOST_SOURCES = 16
# Past that, sources are still added while each explains this many times what chance would.
CLEAR_GAIN = 4.0
MOST_CLEAR_SOURCES = 64
COST_PER_DEGREE = 0.5
# Unless one source beats chance by this many deviations, or all do together, none is taken.
ONE_STANDS_OUT, ALL_STAND_OUT = 3.5, 1.5
# Each source is taken to be absent at least this often, so that it has stand-ins.
LEAST_ABSENCE = 0.05
NARROW = 6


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
        self._spans, self._shared = spans, shared_rows
        # One idle feature pads narrow blocks to a common width, so they are solved together.
        self._covariance = np.zeros((size + 1, size + 1))
        self._covariance[:size, :size] = covariance
        narrow = [at for at, span in spans.items() if len(span) <= NARROW]
        groups = ([narrow] if narrow else []) + [[at] for at in spans if at not in narrow]
        self._columns = np.array([at for group in groups for at in group])
        self._places = [(g, slot) for g, group in enumerate(groups) for slot in range(len(group))]
        self._indexes, self._variances, self._ridges = [], [], []
        rows = shared_rows.max(initial=1)
        for group in groups:
            width = max(len(spans[at]) for at in group)
            index = np.full((len(group), width), size)
            for slot, at in enumerate(group):
                index[slot, : len(spans[at])] = spans[at]
            absence = np.clip(1 - shared_rows[group, group] / rows, LEAST_ABSENCE, 0.9)
            variances = self._covariance[index[:, :, None], index[:, None, :]]
            variances *= 1 + (0.5 * absence / (1 - absence))[:, None, None]
            self._indexes.append(index)
            self._variances.append(variances + np.eye(width) * (index == size)[:, :, None])
            self._ridges.append(np.append(ridge, 1.0)[index])

    def select(self, target: int, response: Ints, excluded: Collection[int]) -> list[int]:
        """Return sources for the `response` features, in the order in which they were added."""
        cross = self._covariance[:, response].copy()
        variances = [variance.copy() for variance in self._variances]
        rows = self._shared[target, self._columns]
        closed = np.isin(self._columns, [target, *excluded]) | (rows < 3)
        rows = np.maximum(rows, 1)
        basis = np.empty((0, len(cross)))
        remaining = float(np.trace(cross[response]))
        chosen: list[int] = []
        while len(chosen) < MOST_CLEAR_SOURCES and not closed.all():
            gains, degrees = [], []
            for index, variance, ridge in zip(self._indexes, variances, self._ridges, strict=True):
                inverse, shared = np.linalg.inv(variance), cross[index]
                gains.append((shared * (inverse @ shared)).sum(axis=(1, 2)))
                degrees.append((1 - ridge * inverse.diagonal(axis1=1, axis2=2)).sum(axis=1))
            cost = COST_PER_DEGREE if len(chosen) < MOST_SOURCES else CLEAR_GAIN
            gain, degree = np.concatenate(gains), np.concatenate(degrees)
            worth = gain / remaining - cost * degree / rows
            worth[closed] = -1
            if not chosen and not _stands_out(
                gain / remaining * rows, degree, len(response), ~closed
            ):
                break
            best = int(worth.argmax())
            if worth[best] <= 0:
                break
            closed[best] = True
            chosen.append(int(self._columns[best]))
            group, slot = self._places[best]
            own = self._indexes[group][slot]
            root = np.linalg.cholesky(variances[group][slot])
            direction = np.linalg.solve(root, self._covariance[own] - basis[:, own].T @ basis)
            direction[:, own] = 0
            basis = np.concatenate([basis, direction])
            cross -= direction.T @ direction[:, response]
            remaining -= float(gain[best])
            for index, variance in zip(self._indexes, variances, strict=True):
                part = direction.T[index]
                variance -= part @ part.transpose(0, 2, 1)
        return chosen


def _stands_out(evidence: Floats, degrees: Floats, responses: int, candidates: Bools) -> bool:
    """Whether any candidate, or all of them together, explain more than chance would."""
    excess, variance = (evidence - degrees)[candidates], 2 * degrees[candidates] / responses + 1e-9
    return bool(
        (excess > ONE_STANDS_OUT * np.sqrt(variance)).any()
        or excess.sum() > ALL_STAND_OUT * np.sqrt(variance.sum())
    )
