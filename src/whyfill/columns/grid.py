"""The values that a column of numbers or dates could hold, and snapping to them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints, quantiles
from whyfill.columns.dates import DAY, LONGEST_IN_NANOSECONDS

FEW_VALUES = 12
DOMINANT_SHARE = 0.95
MOST_DECIMALS = 8
PROBED_VALUES = 200
# A step is believed if chance alone would put the values on it less often than this.
CHANCE = 1e-4
# Zeros in this share of the cells, then nothing over this share of the range, make a hole.
HEAP_SHARE = 0.05
HOLE_SHARE = 1 / 3
FEWEST_BESIDE_HOLE = 20
ROUND_MULTIPLES = np.array([m * 10.0**power for power in range(7) for m in (1, 2, 5, 25)])
TIME_STEPS = np.array([1e-9, 1e-6, 1e-3, 1, 60, 300, 900, 1800, 3600, DAY])


@dataclass(frozen=True, eq=False)
class Grid:
    """The observed range, and either a list of valid `values` or a `step` from an `offset`.

    `unit` is the last place that the column writes: 0.01 for cents, 0 if it is not rounded.
    `hole` is an empty stretch between a heap of zeros and the other values, as a detection
    limit leaves.
    """

    low: float
    high: float
    decimals: int
    unit: float = 0.0
    step: float = 0.0
    offset: float = 0.0
    values: Floats | None = None
    hole: tuple[float, float] | None = None

    def snap(self, estimates: Floats) -> Floats:
        """Move each estimate to the nearest valid value within the observed range."""
        return self.within_range(self.nearest(self.within_range(estimates)))

    def within_range(self, values: Floats) -> Floats:
        return np.minimum(np.maximum(values, self.low), self.high)

    def nearest(self, estimates: Floats) -> Floats:
        """Move each estimate to the nearest valid value, which may lie outside the range."""
        if self.values is not None:
            midpoints = (self.values[1:] + self.values[:-1]) / 2
            return self.values[np.searchsorted(midpoints, estimates)]
        if self.step:
            estimates = self.offset + self.step * np.rint((estimates - self.offset) / self.step)
        estimates = self.rounded(estimates)
        if self.hole is None:
            return estimates
        start, stop = self.hole
        sides = np.where(estimates < (start + stop) / 2, start, stop)
        return np.where((start < estimates) & (estimates < stop), sides, estimates)

    def rounded(self, exact: Floats) -> Floats:
        """Round to the column's last place only: for values that a formula dictates."""
        if self.unit > 1:
            exact = self.offset + self.unit * np.rint((exact - self.offset) / self.unit)
        return np.round(exact, self.decimals) + 0.0

    def snap_within(self, estimates: Floats, low: Floats, high: Floats) -> Floats:
        """Return the valid value nearest each estimate between its bounds; NaN if there is none.

        The observed range and the usual step give way where the bounds leave no room on them.
        """
        target = np.clip(estimates, low, high)
        if self.values is not None:
            above = np.searchsorted(self.values, target)
            beside = [self.values[np.clip(above + by, 0, len(self.values) - 1)] for by in (0, -1)]
        else:
            beside = [self.nearest(target + by * self.step) for by in (1, -1)]
        last_place = self.unit or 10.0**-self.decimals
        finest = [self.rounded(target + by * last_place) for by in (0, 1, -1)]
        chosen = np.full(len(target), np.nan)
        for candidate in reversed([self.nearest(target), *beside, *finest]):
            chosen = np.where((candidate >= low) & (candidate <= high), candidate, chosen)
        return chosen


def number_grid(distinct: Floats, counts: Ints, precision: float) -> Grid:
    """Learn a grid from a column's sorted distinct values, stored to a relative `precision`."""
    grid = _stepped_grid(distinct, counts, precision)
    heaped = distinct[0] == 0 and counts[0] >= HEAP_SHARE * counts.sum()
    if heaped and len(distinct) > FEWEST_BESIDE_HOLE and distinct[1] >= HOLE_SHARE * distinct[-1]:
        return replace(grid, hole=(0.0, float(distinct[1])))
    return grid


def _stepped_grid(distinct: Floats, counts: Ints, precision: float) -> Grid:
    low, high = float(distinct[0]), float(distinct[-1])
    probes = _probes(distinct)
    scaled = probes * 10.0 ** np.arange(MOST_DECIMALS + 1)[:, None]
    slack = 4 * precision * np.abs(scaled)
    fits = (np.abs(scaled - np.rint(scaled)) <= slack) & (slack < 0.01)
    fits[0] = probes == np.rint(probes)
    fits[1:] &= (scaled[1:] != 0) == (probes != 0)
    shares = fits.mean(axis=1)
    few = has_few_values(counts)
    if shares.max() < DOMINANT_SHARE:
        # Nine digits of the range are kept, so that batching cannot show in a fill's last bits.
        # A column that spans many powers of ten still keeps four digits of its small values.
        small = float(quantiles(np.sort(np.abs(probes[probes != 0])), 0.05))
        width = min((high - low) or abs(high), 1e6 * small)
        decimals = int(np.clip(9 - np.floor(np.log10(width)), -290, 290))
        return _with_lattice(Grid(low, high, decimals, values=distinct if few else None), distinct)
    decimals = int(np.argmax(shares >= shares.max()))
    unit = 10.0**-decimals
    if few:
        return Grid(low, high, decimals, unit, unit, values=distinct)
    step = _dominant_step(distinct, counts, unit)
    return _with_lattice(Grid(low, high, decimals, unit, step), distinct)


def time_grid(distinct: Floats, counts: Ints, *, calendar: bool) -> Grid:
    """Learn a grid for seconds: whole minutes or days, or with `calendar` months and weekdays."""
    low, high = float(distinct[0]), float(distinct[-1])
    steps = (_probes(distinct) - low) / TIME_STEPS[:, None]
    finest = 1e-6 if calendar or max(-low, high) >= LONGEST_IN_NANOSECONDS else 1e-9
    fits = (np.abs(steps - np.rint(steps)) * TIME_STEPS[:, None] < 0.6 * finest).all(axis=1)
    unit = float(TIME_STEPS[fits].max(initial=finest))
    decimals = max(0, -round(np.log10(unit if low % 1 == 0 else finest)))
    values = _calendar_days(distinct) if calendar and unit == DAY else None
    if values is None and has_few_values(counts):
        values = distinct
    return _with_lattice(Grid(low, high, decimals, unit, unit, low, values), distinct)


def has_few_values(counts: Ints) -> bool:
    """Whether so few values occur, each so often, that they are all the column can hold."""
    return len(counts) == 1 or (len(counts) <= FEW_VALUES and counts.sum() >= 2 * len(counts))


def _probes(distinct: Floats) -> Floats:
    if len(distinct) <= PROBED_VALUES:
        return distinct
    return quantiles(distinct, np.arange(PROBED_VALUES) / (PROBED_VALUES - 1))


def _dominant_step(distinct: Floats, counts: Ints, unit: float) -> float:
    """Return the widest round step that nearly all cells are on, the commonest value aside."""
    others = counts.copy()
    others[counts.argmax()] = 0
    ranks = np.cumsum(others)
    spaced = (np.arange(PROBED_VALUES) + 0.5) * (ranks[-1] / PROBED_VALUES)
    places, weights = np.unique(np.searchsorted(ranks, spaced), return_counts=True)
    steps = unit * ROUND_MULTIPLES
    multiples = distinct[places] / steps[:, None]
    on_step = np.abs(multiples - np.rint(multiples)) * steps[:, None] < unit / 4
    dominant = on_step @ weights >= DOMINANT_SHARE * PROBED_VALUES
    unlikely = on_step.sum(axis=1) * np.log(ROUND_MULTIPLES) > -np.log(CHANCE)
    return float(steps[dominant & unlikely].max(initial=unit))


def _with_lattice(grid: Grid, distinct: Floats) -> Grid:
    """Widen the step where all values sit on a lattice, as after a change of units."""
    if grid.values is not None or len(distinct) < 6:
        return grid
    gaps = np.diff(distinct)
    smallest, width = float(gaps.min()), grid.high - grid.low
    if smallest <= 1.5 * grid.step or width > 1e4 * smallest:
        return grid
    step = width / np.rint(gaps / smallest).sum()
    places = (distinct - grid.low) / step
    if np.abs(places - np.rint(places)).max() > 1e-3:
        return grid
    return Grid(grid.low, grid.high, grid.decimals, grid.unit, float(step), grid.low)


def _calendar_days(distinct: Floats) -> Floats | None:
    """List the valid days around dates that keep to month starts or ends, or to weekdays."""
    if len(distinct) < 2:
        return None
    days = (distinct // DAY).astype("datetime64[D]")
    seen = pd.DatetimeIndex(days)
    at_month_end = bool(seen.is_month_end.all())
    if at_month_end or (seen.day.nunique() == 1 and seen.day[0] <= 28):
        months = days.astype("datetime64[M]").astype(np.int64)
        stride = int(np.gcd.reduce(np.diff(months)))
        every = np.arange(months[0] - 24 * stride, months[-1] + 25 * stride, stride)
        starts = (every + at_month_end).astype("datetime64[M]").astype("datetime64[D]")
        valid = starts + np.timedelta64(-1 if at_month_end else int(seen.day[0]) - 1, "D")
    elif (
        (5 / 7) ** len(days) < CHANCE
        and seen.day_of_week.nunique() > 1
        and np.is_busday(days).all()
    ):
        first, last = days[[0, -1]].astype(np.int64)
        every_day = np.arange(first - 90, last + 90).astype("datetime64[D]")
        valid = every_day[np.is_busday(every_day)]
    else:
        return None
    seconds: Floats = valid.astype(np.int64) * DAY + distinct[0] % DAY
    return seconds
