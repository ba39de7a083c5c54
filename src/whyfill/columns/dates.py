"""Columns of dates and of durations, worked on in seconds."""

from __future__ import annotations

import datetime as dt
import re
import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from whyfill.arrays import Floats
from whyfill.columns.codec import Codec, by_distinct_value

DAY = 86_400.0
# pandas guesses no format with a two-digit year or without a day.
UNGUESSED_FORMATS = [
    *(f"{a}{mark}{b}{mark}%y" for mark in "/.-" for a, b in [("%m", "%d"), ("%d", "%m")]),
    *("%d-%b-%y", "%d %b %y", "%b %Y", "%B %Y", "%m/%Y", "%H:%M", "%H:%M:%S", "%I:%M %p"),
]
DATE_LIKE = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d|\d{4}-\d\d$|\d\d/\d{4}$|\d:\d\d|[A-Za-z]{3}.*\d\d"
)
ZONE_SUFFIX = re.compile(r"(Z|[-+]\d\d:?\d\d)$")


@dataclass(frozen=True)
class DateSpelling:
    """How a column writes its dates as text.

    It is `ambiguous` if day and month could be swapped in every cell.
    """

    format: str
    padded: bool = True
    fraction_digits: int = 6
    zone_suffix: str = ""
    ambiguous: bool = False

    def read(self, texts: pd.Series) -> Floats:
        trimmed = texts.astype(str).str.strip()
        return _seconds(pd.to_datetime(trimmed, format=self.format, errors="coerce", utc=True))

    def write(self, moments: pd.DatetimeIndex) -> Any:
        if self.zone_suffix:
            moments = moments + pd.Timestamp(f"2000-01-01T00:00{self.zone_suffix}").utcoffset()
        texts = moments.strftime(self.format.replace("%z", self.zone_suffix))
        if "%f" in self.format:
            texts = texts.str.replace(rf"(\.\d{{{self.fraction_digits}}})\d*", r"\1", regex=True)
        if not self.padded:
            texts = texts.str.replace(r"(?<![\d:])0(\d)", r"\1", regex=True)
        return np.asarray(texts, dtype=object)


@dataclass(frozen=True)
class Dates(Codec):
    """Seconds since 1970. Zoned midnights count by the `wall_clock`, so days stay whole."""

    held_as: Literal["timestamp", "datetime", "date", "period", "text"] = "timestamp"
    zone: dt.tzinfo | None = None
    wall_clock: bool = False
    frequency: str | None = None
    spelling: DateSpelling | None = None

    def encode(self, series: pd.Series) -> Floats:
        if isinstance(series.dtype, pd.PeriodDtype):
            return _seconds(series.dt.start_time)
        if series.dtype.kind == "M":
            return self._read_moments(pd.DatetimeIndex(series))
        return by_distinct_value(series, self._read_objects)

    def _read_moments(self, moments: pd.DatetimeIndex) -> Floats:
        if moments.tz is None and self.zone and not self.wall_clock:
            moments = self._in_zone(moments)
        elif moments.tz is not None and self.wall_clock:
            moments = moments.tz_convert(self.zone).tz_localize(None)
        return _seconds(moments)

    def _read_objects(self, cells: pd.Series) -> Floats:
        values = self.spelling.read(cells) if self.spelling else np.full(len(cells), np.nan)
        unread = np.isnan(values)
        rest = cells[unread].map(lambda v: v.start_time if isinstance(v, pd.Period) else v)
        rest = rest.where(rest.map(lambda v: isinstance(v, dt.date | np.datetime64 | str)))
        moments = pd.DatetimeIndex(
            pd.to_datetime(rest, errors="coerce", format="ISO8601", utc=True)
        )
        zoned = any(pd.Timestamp(v).tz is not None for v in rest[moments.notna()][:1])
        values[unread] = self._read_moments(moments if zoned else moments.tz_localize(None))
        return values

    def _in_zone(self, wall: pd.DatetimeIndex) -> pd.DatetimeIndex:
        summer = np.ones(len(wall), dtype=bool)
        return wall.tz_localize(self.zone, ambiguous=summer, nonexistent="shift_forward")

    def moments(self, values: Floats) -> pd.DatetimeIndex:
        naive = pd.DatetimeIndex(_microseconds(values).astype("datetime64[us]"))
        if self.zone is None:
            return naive
        return (
            self._in_zone(naive)
            if self.wall_clock
            else naive.tz_localize("UTC").tz_convert(self.zone)
        )

    def decode(self, values: Floats) -> Any:
        moments = self.moments(values)
        if self.spelling:
            return self.spelling.write(moments)
        if self.held_as == "period":
            return moments.to_period(self.frequency).array
        if self.held_as == "datetime":
            return moments.to_pydatetime()
        return moments.date if self.held_as == "date" else moments.array

    def quantity(self, value: float) -> Any:
        return self.moments(np.array([value]))[0]

    def amount(self, difference: float) -> float:
        return difference / DAY

    def show(self, value: float) -> str:
        return super().show(value).removesuffix(" 00:00:00")


@dataclass(frozen=True)
class Durations(Codec):
    """Lengths of time, in seconds."""

    held_as: Literal["pandas", "python"] = "pandas"

    def encode(self, series: pd.Series) -> Floats:
        spans = pd.TimedeltaIndex(pd.to_timedelta(series, errors="coerce"))
        return np.asarray(spans.to_numpy() / np.timedelta64(1, "s"))

    def decode(self, values: Floats) -> Any:
        spans = pd.TimedeltaIndex(_microseconds(values).astype("timedelta64[us]"))
        return spans.to_pytimedelta() if self.held_as == "python" else spans.array

    def quantity(self, value: float) -> Any:
        return pd.Timedelta(np.timedelta64(round(value * 1e6), "us"))


def spell_duration(seconds: float) -> str:
    """Spell "3 days", "02:30:00" or "3 days 02:30:00"."""
    days, rest = divmod(seconds, DAY)
    if rest:
        return str(Durations().quantity(seconds)).removeprefix("0 days ")
    return f"{days:,.0f} day{'' if days == 1 else 's'}"


def _seconds(moments: Any) -> Floats:
    index = pd.DatetimeIndex(moments)
    naive = (index if index.tz is None else index.tz_convert(None)).to_numpy()
    return np.asarray((naive - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def _microseconds(seconds: Floats) -> Any:
    whole = np.floor(seconds)
    return whole.astype(np.int64) * 10**6 + np.rint((seconds - whole) * 1e6).astype(np.int64)


def zoned_dates(series: pd.Series, held_as: Literal["timestamp", "datetime"]) -> Dates:
    """Return the codec for timestamps, with their zone if they have one."""
    present = series.dropna()
    zone = getattr(present.iloc[0], "tzinfo", None)
    if zone is None:
        return Dates(held_as)
    by_wall = Dates(held_as, zone, wall_clock=True)
    return by_wall if np.ptp(by_wall.encode(present) % DAY) == 0 else Dates(held_as, zone)


def guess_date_spelling(texts: pd.Series) -> DateSpelling | None:
    """Find the date format that most of these texts follow, if there is one.

    Where day and month could be swapped throughout, the reading that spans less time is taken.
    """
    alike = [text.strip() for text in texts if len(text) <= 40 and DATE_LIKE.search(text)]
    if 2 * len(alike) <= len(texts):
        return None
    with warnings.catch_warnings(action="ignore"):
        guesses = [
            guess_datetime_format(text, dayfirst=day_first)
            for text in alike[:4]
            for day_first in (False, True)
        ]
    formats = [f for f in dict.fromkeys(guesses) if f and _is_plausible(f)]
    formats += [f for f in UNGUESSED_FORMATS if _follows(alike[0], f) and f not in formats]
    readings = {f: DateSpelling(f).read(texts) for f in formats}
    counts = {f: int(np.isfinite(seconds).sum()) for f, seconds in readings.items()}
    if 2 * max(counts.values(), default=0) <= len(texts):
        return None
    tied = [f for f in formats if counts[f] == max(counts.values())]
    best = min(tied, key=lambda f: float(np.nanmax(readings[f]) - np.nanmin(readings[f])))
    read = [text.strip() for text in texts[np.isfinite(readings[best])]]
    fraction, zone = re.search(r":\d\d\.(\d+)", read[0]), ZONE_SUFFIX.search(read[0])
    return DateSpelling(
        best,
        padded=not any(re.search(r"(?<![\d.])\d(?!\d)|\.\d\.", text) for text in read),
        fraction_digits=min(6, len(fraction[1])) if fraction else 6,
        zone_suffix=zone[0] if zone and "%z" in best else "",
        ambiguous=any(not np.array_equal(readings[f], readings[best], True) for f in tied),
    )


def _is_plausible(date_format: str) -> bool:
    has_month = any(code in date_format for code in ("%m", "%b", "%B"))
    return "%Y" in date_format and has_month and not re.match(r"%Y.%d", date_format)


def _follows(text: str, date_format: str) -> bool:
    try:
        dt.datetime.strptime(text, date_format)
    except ValueError:
        return False
    return True
