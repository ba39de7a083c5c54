"""Turning a number's estimate into a draw, with the misses made on held-out rows."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column

CANDIDATES = 20
FEWEST_DONORS = 12
# A value that this share of the rows hold, such as zero, is drawn as it is.
HEAP_SHARE = 0.05
FEWEST_IN_HEAP = 4
# Rows count as alike in what they had if their scales' logarithms are this close.
SCALE_REACH = 0.5

# [candidate, row]: held-out rows, their misses in scales, and odds that add up to one for a row.
Candidates = tuple[Ints, Floats, Floats]


@dataclass(frozen=True, eq=False)
class Misses:
    """Held-out rows' true values, with the estimate and the scale of error that each was given.

    `noise_share` is the part of their squared misses that a perfect fit would have made too.
    """

    column: Column
    truth: Floats
    estimates: Floats
    scales: Floats
    noise_share: float

    def added_to(self, estimates: Floats, scales: Floats, rng: np.random.Generator) -> Floats:
        """Offer each row a few candidates, and choose one.

        Heaps and the observed range move some candidates. The odds then lean the other way, so
        that the move leaves the expected value where it was.
        """
        choose = self._alike_in_estimate if self._heaped.any() else self._alike_in_scale
        donors, misses, odds = choose(estimates, scales, rng)
        free = estimates + scales * misses
        offered = np.clip(free, self.column.grid.low, self.column.grid.high)
        offered = np.where(self._heaped[donors], self.truth[donors], offered)
        apart = offered - (odds * offered).sum(axis=0)
        moved, variance = (odds * (offered - free)).sum(axis=0), (odds * apart**2).sum(axis=0)
        lean = moved / (variance + (1e-6 * self.column.std) ** 2)
        totals = (odds * np.maximum(1 - lean * apart, 0)).cumsum(axis=0)
        chosen = (totals < totals[-1] * rng.random(len(estimates))).sum(axis=0)
        return np.asarray(offered[chosen, np.arange(len(estimates))])

    def _alike_in_scale(self, _: Floats, scales: Floats, rng: np.random.Generator) -> Candidates:
        """Take only the misses' spread and shape: their mean would undo the estimate."""
        order, start, stop = _windows(np.log(self.scales), np.log(scales), SCALE_REACH)
        donors = order[_within(start, stop, rng)]
        sums = np.append(0, self._relative[order].cumsum())
        misses = self._relative[donors] - (sums[stop] - sums[start]) / (stop - start)
        return donors, misses * np.sqrt(self.noise_share), np.full((CANDIDATES, 1), 1 / CANDIDATES)

    def _alike_in_estimate(
        self, estimates: Floats, scales: Floats, rng: np.random.Generator
    ) -> Candidates:
        """Whether a row lands on a heap depends on where its estimate lies."""
        reach = np.maximum(self._relative.std() * scales, 1e-9 * self.column.std)
        order, start, stop = _windows(self.estimates, estimates, reach)
        donors = order[_within(start, stop, rng)]
        distances = ((self.estimates[donors] - estimates) / reach) ** 2
        distances += np.log(self.scales[donors] / scales) ** 2
        odds = np.exp(2 * (distances.min(axis=0) - distances))
        return donors, self._relative[donors], odds / odds.sum(axis=0)

    @cached_property
    def _heaped(self) -> Bools:
        _, which, counts = np.unique(self.truth, return_inverse=True, return_counts=True)
        common = counts[which] >= max(FEWEST_IN_HEAP, HEAP_SHARE * len(self.truth))
        return np.asarray(common | self.column.is_categorical)

    @cached_property
    def _relative(self) -> Floats:
        return np.asarray((self.truth - self.estimates) / self.scales)


def _windows(keys: Floats, wanted: Floats, reach: Floats | float) -> tuple[Ints, Ints, Ints]:
    """Sort the keys, and bound those around each wanted one: the nearest few, and `reach` beyond.

    Holding a row out moves its estimate away from its value, so the nearest alone, or any that
    are told apart by a hair, are no fair sample.
    """
    order, fewest = np.argsort(keys), min(len(keys), FEWEST_DONORS)
    keys = keys[order]
    firsts, lasts = keys[: len(keys) - fewest + 1], keys[fewest - 1 :]
    run = np.searchsorted((firsts + lasts) / 2, wanted)
    runs = np.clip([run - 1, run], 0, len(firsts) - 1)
    radius = reach + np.maximum(wanted - firsts[runs], lasts[runs] - wanted).min(axis=0)
    return order, keys.searchsorted(wanted - radius), keys.searchsorted(wanted + radius, "right")


def _within(start: Ints, stop: Ints, rng: np.random.Generator) -> Ints:
    # `integers` would use up more or less of the stream with the bounds, and so tie rows together.
    shares = rng.random((CANDIDATES, len(start)))
    return np.asarray(start + (shares * (stop - start)).astype(np.intp))
