"""TIME: what puts a table's rows in order, and which rows belong to one series."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints
from whyfill.columns import Column, Table
from whyfill.columns.dates import DAY, Dates
from whyfill.columns.oddities import words_of

CALENDAR_WORDS = {
    **dict.fromkeys(("year", "yr"), "year"),
    **dict.fromkeys(("quarter", "qtr"), "quarter"),
    **dict.fromkeys(("month", "mon", "mnth"), "month"),
    "day": "day",
    **dict.fromkeys(("hour", "hr"), "hour"),
    "minute": "minute",
}
CALENDAR_RANGES = {
    "year": (1, 9999),
    "quarter": (1, 4),
    "month": (1, 12),
    "day": (1, 31),
    "hour": (0, 24),
    "minute": (0, 59),
}


@dataclass(frozen=True, eq=False)
class Timeline:
    """Each row's moment and series. A row whose moment is NaN has no place in time."""

    moments: Floats
    series: Ints

    @cached_property
    def order(self) -> Ints:
        """The placed rows, by series and then by time."""
        placed = np.flatnonzero(~np.isnan(self.moments))
        return placed[np.lexsort((self.moments[placed], self.series[placed]))]

    def around(self, values: Floats, rows: Ints, skip: Ints | None = None) -> Ints:
        """Return [2, row]: the previous and next row of its series with a value, or -1.

        `skip`, also [2, row], passes over that many readings, as if they were missing too.
        """
        has = ~np.isnan(values[self.order])
        readings = np.append(self.order[has], -1)
        before = np.full(len(values), -1)
        before[self.order] = np.cumsum(has) - has
        at = np.array([before[rows] - 1, before[rows] + ~np.isnan(values[rows])])
        if skip is not None:
            at += skip * [[-1], [1]]
        found = readings[np.where((at >= 0) & (at < len(readings)), at, -1)]
        related = (before[rows] >= 0) & (self.series[found] == self.series[rows])
        return np.where(related, found, -1)


# Fitting, filling and every toggle ask for the same table's timeline.
_timelines: WeakKeyDictionary[Table, dict[TimeOrder, Timeline]] = WeakKeyDictionary()


@dataclass(frozen=True)
class TimeOrder:
    """Columns that give the time, most significant first, and columns that name the series.

    With no `order_by`, the time is in the frame's index, whose other levels name the series too.
    """

    order_by: tuple[int, ...]
    group_by: tuple[int, ...] = ()

    @property
    def sources(self) -> tuple[int, ...]:
        return self.order_by + self.group_by

    def timeline(self, columns: Sequence[Column], table: Table) -> Timeline:
        made = _timelines.setdefault(table, {})
        if self not in made:
            made[self] = self.place(columns, table)
        return made[self]

    def place(self, columns: Sequence[Column], table: Table) -> Timeline:
        """As `timeline`, without keeping it."""
        keys = [table.values[at] for at in self.group_by]
        if self.order_by:
            moments = _moments(
                [columns[at] for at in self.order_by], table.values[list(self.order_by)]
            )
        else:
            moments, index_keys = index_moments(table.index)
            keys += index_keys
        series = np.zeros(len(table), dtype=np.int64)
        for key in keys:
            codes, distinct = pd.factorize(key)
            moments = np.where(codes < 0, np.nan, moments)
            series = pd.factorize(series * (len(distinct) + 1) + codes + 1)[0]
        return Timeline(moments, series)


def index_moments(index: pd.Index) -> tuple[Floats, list[Floats]]:
    """Return the seconds in an index's first level of times, and its other levels' codes."""
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    for level in levels:
        if isinstance(level, pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex):
            times = level + pd.Timestamp(0) if isinstance(level, pd.TimedeltaIndex) else level
            others = [
                pd.factorize(other)[0].astype(float) for other in levels if other is not level
            ]
            return Dates().encode(pd.Series(times)), others
    return np.full(len(index), np.nan), []


def calendar_part(column: Column) -> str | None:
    """Return "year", "month" and so on, if the column is so named and its values fit."""
    words = words_of(column.name)
    part = CALENDAR_WORDS.get(words[-1]) if 0 < len(words) <= 2 and words[0] != "per" else None
    if part is None or column.is_label or column.is_date or column.grid.unit < 1:
        return None
    low, high = CALENDAR_RANGES[part]
    return part if low <= column.grid.low and column.grid.high <= high else None


def _moments(columns: Sequence[Column], values: Floats) -> Floats:
    if len(columns) == 1 and not columns[0].is_label:
        return np.asarray(values[0])
    names = ["date" if column.is_date else calendar_part(column) for column in columns]
    if None not in names and len(set(names)) == len(names):
        return _from_calendar(
            dict(zip(map(str, names), np.nan_to_num(values), strict=True)), values
        )
    moments = np.zeros(values.shape[1])
    for column, digits in zip(columns, values, strict=True):
        if column.is_label:
            moments = moments * column.level_count + digits
        else:
            grid = column.grid
            step = grid.step or (grid.high - grid.low) / max(1, column.count) or 1.0
            moments = moments * ((grid.high - grid.low) / step + 1) + (digits - grid.low) / step
    return moments


def _from_calendar(parts: dict[str, Floats], values: Floats) -> Floats:
    # A table without years is read as a common year, whose months are all but February's length.
    month = parts["month"] - 1 if "month" in parts else 3 * (parts.get("quarter", 1) - 1)
    months = np.asarray(12 * (parts.get("year", 1970) - 1970) + month).astype(np.int64)
    days = (
        months.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
        + parts.get("day", 1)
        - 1
    )
    seconds = (
        parts.get("date", days * DAY) + 3600 * parts.get("hour", 0) + 60 * parts.get("minute", 0)
    )
    return np.where(np.isnan(values).any(axis=0), np.nan, seconds)
