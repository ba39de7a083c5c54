"""Turning a number's estimate into a draw, with the misses made on held-out rows."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column

CANDIDATES = 20
# A value that this share of the rows hold, such as zero, is drawn as it is.
HEAP_SHARE = 0.05
FEWEST_IN_HEAP = 4
# Where there are heaps, candidates come from this share of the rows, those estimated most alike.
NEARBY_SHARE = 0.25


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
        donors, odds = self._donors(estimates, scales, rng)
        free = estimates + scales * self._relative[donors]
        offered = np.clip(free, self.column.grid.low, self.column.grid.high)
        offered = np.where(self._heaped[donors], self.truth[donors], offered)
        apart = offered - (odds * offered).sum(axis=0)
        moved, variance = (odds * (offered - free)).sum(axis=0), (odds * apart**2).sum(axis=0)
        lean = np.divide(moved, variance, out=np.zeros(len(moved)), where=variance > 0)
        totals = (odds * np.maximum(1 - lean * apart, 0)).cumsum(axis=0)
        chosen = (totals < totals[-1] * rng.random(len(estimates))).sum(axis=0)
        return np.asarray(offered[chosen, np.arange(len(estimates))])

    def _donors(
        self, estimates: Floats, scales: Floats, rng: np.random.Generator
    ) -> tuple[Ints, Floats]:
        """Return [candidate, row] held-out rows, and odds that add up to one for each row."""
        count, shape = len(self.truth), (CANDIDATES, len(estimates))
        if not self._heaped.any():
            return rng.integers(count, size=shape), np.full((CANDIDATES, 1), 1 / CANDIDATES)
        order = np.argsort(self.estimates)
        width = min(count, max(CANDIDATES, int(NEARBY_SHARE * count)))
        first = np.searchsorted(self.estimates[order], estimates) - width // 2
        donors = order[np.clip(first, 0, count - width) + rng.integers(width, size=shape)]
        reach = np.maximum(self._relative.std() * scales, 1e-9 * self.column.std)
        distances = ((self.estimates[donors] - estimates) / reach) ** 2
        distances += np.log(self.scales[donors] / scales) ** 2
        odds = np.exp(2 * (distances.min(axis=0) - distances))
        return donors, odds / odds.sum(axis=0)

    @cached_property
    def _heaped(self) -> Bools:
        _, which, counts = np.unique(self.truth, return_inverse=True, return_counts=True)
        common = counts[which] >= max(FEWEST_IN_HEAP, HEAP_SHARE * len(self.truth))
        return np.asarray(common | self.column.is_categorical)

    @cached_property
    def _relative(self) -> Floats:
        misses = (self.truth - self.estimates) / self.scales
        if self._heaped.any():
            return np.asarray(misses)
        return np.asarray((misses - misses.mean()) * np.sqrt(self.noise_share))
