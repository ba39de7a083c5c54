"""90% intervals from held-out misses, scaled by what each row had."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints, quantiles
from whyfill.columns import Column

COVERAGE = 0.9
# Snapping the ends to valid values changes coverage, so the level is chosen after snapping.
TRIED_LEVELS = np.array([0.5, 0.6, 0.7, 0.76, 0.82, 0.85, 0.875, 0.9, 0.92, 0.95])
PRIOR_ROWS = 30.0
FEWEST_ROWS_IN_BAND = 12


@dataclass(frozen=True, eq=False)
class Spread:
    """A row's scale is a product of powers of its clues; intervals are multiples of the scale.

    `by_band` rescales rows that have neighbouring readings in time; its last entry is for the rest.
    """

    powers: Floats
    below: float
    above: float
    by_band: Floats

    def scale(self, clues: Floats, bands: Ints | None = None) -> Floats:
        scale = np.exp(np.log(clues) @ self.powers)
        return np.asarray(scale if bands is None else scale * self.by_band[bands])

    def interval(self, column: Column, estimates: Floats, scale: Floats) -> tuple[Floats, Floats]:
        grid = column.grid
        estimates = grid.within_range(estimates)
        return grid.snap(estimates + self.below * scale), grid.snap(estimates + self.above * scale)


def fit_spread(
    column: Column, truth: Floats, estimates: Floats, clues: Floats, usual: Floats
) -> Spread:
    """Fit the powers, starting from the `usual` ones, and then the interval's two ends."""
    estimates = column.grid.within_range(estimates)
    misses = truth - estimates
    logs = np.log(clues)
    relative = np.abs(misses) / np.exp(logs @ usual)
    sizes = np.log(relative + 0.3 * relative.mean() + 1e-300)
    centred = logs - logs.mean(axis=0)
    gram = centred.T @ centred + 0.1 * PRIOR_ROWS * np.eye(len(usual))
    powers = usual + np.linalg.solve(gram, centred.T @ sizes)
    scale = np.exp(logs @ powers)
    ordered = np.sort(misses / scale)
    count = len(ordered)
    # The i-th of n sorted misses has, on average, i / (n + 1) of new ones below it.
    tails = np.clip(((1 - TRIED_LEVELS) / 2 * (count + 1) - 1) / max(1, count - 1), 0, 1)
    below, above = quantiles(ordered, tails), quantiles(ordered, 1 - tails)
    low = column.grid.snap(estimates + below[:, None] * scale)
    high = column.grid.snap(estimates + above[:, None] * scale)
    covered = ((low <= truth) & (truth <= high)).sum(axis=1) / (count + 2)
    best = int(np.abs(covered - COVERAGE).argmin())
    return Spread(powers, float(below[best]), float(above[best]), np.ones(1))


def band_factors(misses: Floats, plain_misses: Floats, bands: Ints, count: int) -> Floats:
    """How much the scaled misses shrink in each band, beside those without time order."""
    plain = max(float(np.quantile(np.abs(plain_misses), COVERAGE)), 1e-300)
    factors = np.ones(count + 1)
    for band in np.flatnonzero(np.bincount(bands) >= FEWEST_ROWS_IN_BAND):
        factors[band] = quantiles(np.sort(np.abs(misses[bands == band])), COVERAGE) / plain
    return factors
