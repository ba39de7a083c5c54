"""How one column becomes a block of centred features."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whyfill.arrays import Floats, quantiles
from whyfill.columns import Column
from whyfill.columns.dates import DAY

# Added to a feature's variance, as a multiple of 1 / rows.
LINE_RIDGE = 0.3
HINGE_RIDGE = 2.0
LEVEL_RIDGE = 0.5
LEAST_SKEW = 1.0
GREAT_SKEW = 2.0
FEWEST_VALUES_TO_LOG = 20
# New rows may reach this many deviations past the fitted range; further out they count as there.
REACH = 3.0


@dataclass(frozen=True)
class Scale:
    """A number standardised, or with a `shift` its logarithm after adding that."""

    centre: float
    spread: float
    shift: float | None = None

    def forward(self, values: Floats) -> Floats:
        if self.shift is not None:
            values = np.log(values + self.shift)
        return (values - self.centre) / self.spread

    def back(self, standard: Floats) -> Floats:
        values = standard * self.spread + self.centre
        return values if self.shift is None else np.exp(np.minimum(values, 700)) - self.shift


@dataclass(frozen=True, eq=False)
class NumberBlock:
    """A line for each scale, hinges along the first line, and waves for a date's calendar.

    `trend` holds each hinge's intercept and slope, which are taken out so that hinges only bend.
    """

    scales: tuple[Scale, ...]
    low: float
    high: float
    knots: Floats
    trend: Floats
    periods: tuple[float, ...] = ()

    @property
    def width(self) -> int:
        return len(self.scales) + len(self.knots) + 2 * len(self.periods)

    @property
    def ridge(self) -> Floats:
        lines = len(self.scales)
        waves = [LEVEL_RIDGE * 20] * 2 * len(self.periods)
        return np.array([LINE_RIDGE] * lines + [HINGE_RIDGE] * len(self.knots) + waves)

    def write(self, values: Floats, out: Floats) -> None:
        """Put the [feature, row] features of values without gaps into `out`."""
        bounded = np.minimum(np.maximum(values, self.low), self.high)
        for at, scale in enumerate(self.scales):
            out[at] = scale.forward(bounded)
        line, lines = out[0], len(self.scales)
        if len(self.knots):
            knots, intercepts, slopes = self._hinges.astype(out.dtype, copy=False)
            hinges = out[lines : lines + len(knots)]
            np.maximum(line, knots, out=hinges)
            hinges -= intercepts + slopes * line
        for at, period in enumerate(self.periods):
            angle = values % period * (2 * np.pi / period)
            out[-2 * at - 2], out[-2 * at - 1] = np.sin(angle), np.cos(angle)

    @cached_property
    def _hinges(self) -> Floats:
        """Each hinge is the greater of the line and its knot, less an intercept and a slope."""
        return np.array([self.knots, self.trend[0] + self.knots, self.trend[1]])[:, :, None]


@dataclass(frozen=True, eq=False)
class LevelBlock:
    """A [feature, level] table. For few levels it is centred one-hot coding, rotated to drop the
    redundant direction; for many it is each level's profile (see `profiles`)."""

    table: Floats
    one_hot: bool = True

    @property
    def width(self) -> int:
        return len(self.table)

    @property
    def ridge(self) -> Floats:
        return np.full(self.width, LEVEL_RIDGE)

    def write(self, values: Floats, out: Floats) -> None:
        table = self.table.astype(out.dtype, copy=False)
        table.take(values.astype(np.intp), axis=1, out=out, mode="wrap")


Block = NumberBlock | LevelBlock


def rotation(levels: int) -> Floats:
    """Return [levels - 1, level]: orthonormal contrasts that span the centred one-hot columns."""
    rank = np.arange(1.0, levels)[:, None]
    place = np.arange(levels)
    return np.asarray(((place < rank) - rank * (place == rank)) / np.sqrt(rank * (rank + 1)))


def one_hot_block(column: Column) -> LevelBlock:
    contrasts = rotation(column.level_count)
    return LevelBlock(contrasts - (contrasts @ column.shares)[:, None])


def number_block(column: Column, values: Floats, hinges: int) -> NumberBlock:
    """Fit a block to a sample of the column."""
    grid, seen = column.grid, np.sort(values[~np.isnan(values)])
    scales = [Scale(column.mean, column.std)]
    low, high = grid.low - REACH * column.std, grid.high + REACH * column.std
    if len(seen) < 10:
        return NumberBlock(tuple(scales), low, high, np.empty(0), np.empty((2, 0)))
    if not column.is_date and (logarithm := _logarithm(column, seen)):
        scales.insert(0, logarithm)
        low = grid.low
    line = scales[0].forward(seen)
    if grid.values is not None and len(grid.values) <= hinges + 2:
        knots = scales[0].forward(grid.values[1:-1])
    else:
        knots = np.unique(quantiles(line, (np.arange(hinges) + 1) / (hinges + 1)))
        knots = knots[(knots > line[0]) & (knots < line[-1])]
        if hinges and len(knots) == 0:
            inner = line[(line > line[0]) & (line < line[-1])]
            knots = np.unique(quantiles(inner, [0, 0.5])) if len(inner) else knots
    bent = np.maximum(line - knots[:, None], 0)
    centred = line - line.mean()
    slopes = bent @ centred / max(centred @ centred, 1e-12)
    block = NumberBlock(
        tuple(scales),
        low,
        high,
        knots,
        np.array([bent.mean(axis=1) - slopes * line.mean(), slopes]),
    )
    return replace(block, periods=_periods(column)) if column.is_date and hinges else block


def _logarithm(column: Column, seen: Floats) -> Scale | None:
    """Return a log scale if that halves a strong skew, or takes a lot off it.

    Zeros and negatives are shifted above 0.
    """
    skew = _skew(seen)
    if skew <= LEAST_SKEW or np.count_nonzero(np.diff(seen)) < FEWEST_VALUES_TO_LOG:
        return None
    floor = column.grid.low
    shifts = [0.0] if floor > 0 else []
    shifts.append(float(quantiles(seen[seen > floor], 0.2)) - 2 * floor)
    for shift in shifts:
        logs = np.log(seen + shift)
        if floor + shift > 0 and abs(_skew(logs)) < max(skew / 2, skew - GREAT_SKEW):
            return Scale(float(logs.mean()), float(logs.std()), shift)
    return None


def _skew(values: Floats) -> float:
    centred = values - values.mean()
    centred /= max(float(np.abs(centred).max()), 1e-300)
    squares = centred * centred
    return float(squares @ centred / len(values) / max(float(squares.mean()) ** 1.5, 1e-300))


def _periods(column: Column) -> tuple[float, ...]:
    """The daily, weekly and yearly cycles that the dates resolve and go round more than once."""
    grid = column.grid
    spacing = grid.step if grid.values is None else float(np.diff(grid.values).min(initial=np.inf))
    cycles = (DAY, 7 * DAY, 3.5 * DAY, 365.2425 * DAY)
    return tuple(p for p in cycles if 3 * spacing <= p <= (grid.high - grid.low) / 1.5)
