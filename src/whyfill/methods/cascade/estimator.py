"""The associations that estimate a number or a date, and their 90% intervals."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats
from whyfill.columns import Column
from whyfill.methods.cascade.link import Link

TAIL = 0.05
# A level's own spread is believed as far as its rows outweigh this many of the whole column's.
PRIOR_ROWS = 10.0


@dataclass(frozen=True, eq=False)
class Spread:
    """How far the truth lay `below` and `above` held-out estimates, in `scales` for each level."""

    below: float
    above: float
    scales: Floats | None = None

    def reach(self, inputs: Sequence[Floats]) -> tuple[Floats, Floats]:
        """Return each row's distances from its estimate to the ends of its interval."""
        levels = inputs[0]
        scale = np.ones(len(levels)) if self.scales is None else self.scales[levels.astype(np.intp)]
        return self.below * scale, self.above * scale


@dataclass(frozen=True, eq=False)
class Estimator(Link):
    spread: Spread

    @abstractmethod
    def estimate(self, inputs: Sequence[Floats]) -> Floats:
        """Estimate the target from sources that are all present; NaN for an unlearned level."""

    @abstractmethod
    def tell(self, columns: Sequence[Column], inputs: Sequence[float]) -> str:
        """Say how one row's estimate came about."""


def spread_of(misses: Floats) -> Spread:
    ordered = np.sort(misses)
    # On average i / (n + 1) of new misses fall below the i-th of n.
    place = max(0, round(TAIL * (len(ordered) + 1)) - 1)
    return Spread(max(0.0, -float(ordered[place])), max(0.0, float(ordered[-1 - place])))


def spread_by_level(misses: Floats, levels: Floats, level_count: int) -> Spread:
    codes, sizes = levels.astype(np.intp), np.abs(misses)
    usual = float(sizes.mean()) or 1.0
    totals = np.bincount(codes, sizes, level_count) + PRIOR_ROWS * usual
    counts = np.bincount(codes, minlength=level_count) + PRIOR_ROWS
    held_out = np.maximum(totals[codes] - sizes, PRIOR_ROWS * usual) / (counts[codes] - 1)
    overall = spread_of(misses / held_out)
    return Spread(overall.below, overall.above, totals / counts)
