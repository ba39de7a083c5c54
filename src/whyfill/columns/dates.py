"""Columns of dates and of durations, worked on in seconds."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from whyfill.arrays import Floats
from whyfill.columns.codec import Codec, by_distinct_value, holds_only_text
from whyfill.columns.date_spelling import (
    DateSpelling,
    microseconds_of,
    seconds_of,
)
from whyfill.columns.numbers import is_number
from whyfill.phrases import counted, without_midnight

DAY = 86_400.0
# In seconds. Beyond this a float no longer holds nanoseconds.
LONGEST_IN_NANOSECONDS = 1e6


@dataclass(frozen=True)
class Dates(Codec):
    """Seconds since 1970. Zoned midnights count by the `wall_clock`, so days stay whole.

    A "number" is a date such as 20240131, and a "time" is counted from the first midnight.
    """

    held_as: Literal["timestamp", "datetime", "date", "time", "period", "text", "number"] = (
        "timestamp"
    )
    zone: dt.tzinfo | None = None
    wall_clock: bool = False
    frequency: str | None = None
    spelling: DateSpelling | None = None

    def encode(self, series: pd.Series) -> Floats:
        if isinstance(series.dtype, pd.PeriodDtype):
            starts = series.array.asfreq("us", "start").asi8
            return np.where(series.array.isna(), np.nan, starts / 1e6)
        if series.dtype.kind == "M":
            return self._read_moments(pd.DatetimeIndex(series))
        return by_distinct_value(series, self._read_objects)

    def _read_moments(self, moments: pd.DatetimeIndex) -> Floats:
        if moments.tz is None and self.zone and not self.wall_clock:
            moments = self._in_zone(moments)
        elif moments.tz is not None and self.wall_clock:
            moments = moments.tz_convert(self.zone).tz_localize(None)
        return seconds_of(moments)

    def _read_objects(self, cells: pd.Series) -> Floats:
        if self.held_as == "time":
            return np.array([_since_midnight(cell) for cell in cells], dtype=float)
        if self.held_as == "number":
            cells = cells.map(lambda cell: f"{cell:.0f}" if is_number(cell) else cell)
        values = self.spelling.read(cells) if self.spelling else np.full(len(cells), np.nan)
        unread = np.isnan(values)
        if unread.any():
            rest = pd.Series([_as_moment(cell) for cell in cells[unread]], dtype=object)
            moments = pd.DatetimeIndex(
                pd.to_datetime(rest, errors="coerce", format="ISO8601", utc=True)
            )
            zoned = any(pd.Timestamp(cell).tz is not None for cell in rest[moments.notna()][:1])
            values[unread] = self._read_moments(moments if zoned else moments.tz_localize(None))
        return values

    def _in_zone(self, wall: pd.DatetimeIndex) -> pd.DatetimeIndex:
        summer = np.ones(len(wall), dtype=bool)
        return wall.tz_localize(self.zone, ambiguous=summer, nonexistent="shift_forward")

    def moments(self, values: Floats) -> pd.DatetimeIndex:
        naive = pd.DatetimeIndex(microseconds_of(values).astype("datetime64[us]"))
        if self.zone is None:
            return naive
        if self.wall_clock:
            return self._in_zone(naive)
        return naive.tz_localize("UTC").tz_convert(self.zone)

    def decode(self, values: Floats) -> Any:
        if self.spelling and self.held_as in ("text", "number"):
            distinct, inverse = np.unique(values, return_inverse=True)
            texts = self.spelling.write(self.moments(distinct))
            return (texts if self.held_as == "text" else texts.astype(np.int64))[inverse]
        moments = self.moments(values)
        if self.held_as == "period":
            return moments.to_period(self.frequency).array
        if self.held_as == "datetime":
            return moments.to_pydatetime()
        if self.held_as == "time":
            return moments.time
        return moments.date if self.held_as == "date" else moments.array

    def suited_to(self, dtype: Any) -> Dates:
        if dtype.kind == "M" and self.held_as in ("text", "number", "period"):
            return replace(self, held_as="timestamp")
        if holds_only_text(dtype):
            iso = {"date": "%Y-%m-%d", "time": "%H:%M:%S"}.get(self.held_as, "%Y-%m-%d %H:%M:%S")
            return replace(self, held_as="text", spelling=self.spelling or DateSpelling(iso))
        return self

    def quantity(self, value: float) -> Any:
        return self.moments(np.array([value]))[0]

    def amount(self, difference: float) -> float:
        return difference / DAY

    def show(self, value: float) -> str:
        return without_midnight(super().show(value))


@dataclass(frozen=True)
class Durations(Codec):
    """Lengths of time, in seconds."""

    held_as: Literal["pandas", "python"] = "pandas"

    def encode(self, series: pd.Series) -> Floats:
        if series.dtype.kind != "m":
            cells = series.astype(object)
            series = cells.where(
                [isinstance(c, dt.timedelta | np.timedelta64 | str) for c in cells]
            )
        spans = pd.TimedeltaIndex(pd.to_timedelta(series, errors="coerce"))
        return np.asarray(spans.to_numpy() / np.timedelta64(1, "s"))

    def decode(self, values: Floats) -> Any:
        spans = _spans(values)
        return spans.to_pytimedelta() if self.held_as == "python" else spans.array

    def quantity(self, value: float) -> Any:
        return _spans(np.array([value]))[0]


def spell_duration(seconds: float) -> str:
    """Spell "3 days", "02:30:00" or "3 days 02:30:00"."""
    days, rest = divmod(seconds, DAY)
    if rest:
        return str(Durations().quantity(seconds)).removeprefix("0 days ")
    return counted(int(days), "day")


def zoned_dates(series: pd.Series, held_as: Literal["timestamp", "datetime"]) -> Dates:
    """Return the codec for timestamps, with their zone if they have one."""
    zone = getattr(series.array[series.array.isna().argmin()], "tzinfo", None)
    if zone is None:
        return Dates(held_as)
    by_wall = Dates(held_as, zone, wall_clock=True)
    return by_wall if np.ptp(by_wall.encode(series.dropna()) % DAY) == 0 else Dates(held_as, zone)


def _spans(seconds: Floats) -> pd.TimedeltaIndex:
    if np.abs(seconds).max(initial=0) < LONGEST_IN_NANOSECONDS:
        return pd.TimedeltaIndex(np.rint(seconds * 1e9).astype("timedelta64[ns]"))
    return pd.TimedeltaIndex(microseconds_of(seconds).astype("timedelta64[us]"))


def _as_moment(cell: object) -> object:
    if isinstance(cell, pd.Period):
        return cell.start_time
    # pandas would read "2024" or "today" as a date too.
    written = isinstance(cell, str) and "-" in cell[1:] and cell.strip()[:4].isdigit()
    return cell if written or isinstance(cell, dt.date | np.datetime64) else None


def _since_midnight(cell: object) -> float:
    if isinstance(cell, str):
        cell = pd.to_datetime(f"1970-01-01 {cell}", errors="coerce", format="ISO8601")
    if not isinstance(cell, dt.time | dt.datetime):
        return np.nan
    return 3600 * cell.hour + 60 * cell.minute + cell.second + cell.microsecond / 1e6
