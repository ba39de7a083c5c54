"""Dates written as text: finding a column's way of writing them, reading it and following it."""

from __future__ import annotations

import datetime as dt
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from whyfill.arrays import Floats

TIMES = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
SHORT_DATES = (
    *(mark.join(order) for mark in "/.-" for order in (("%m", "%d", "%y"), ("%d", "%m", "%y"))),
    *("%y-%m-%d", "%y/%m/%d"),
    *(mark.join(("%d", "%b", year)) for mark in ("-", " ", "") for year in ("%y", "%Y")),
)
# pandas guesses no format with a two-digit year, without a day, or with the month in capitals.
UNGUESSED_FORMATS = (
    *SHORT_DATES,
    *("%b %Y", "%B %Y", "%b-%Y", "%b-%y", "%m/%Y", *TIMES),
    *(f"{date} {time}" for date in SHORT_DATES for time in TIMES),
)
DATE_LIKE = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d|\d{4}-\d\d$|\d\d/\d{4}$|\d:\d\d|[A-Za-z]{3}.*\d\d"
)
# Too like a version number to be read as a date.
VERSION = re.compile(r"\d\.\d\d?\.\d\d|\d\d\.\d\.\d\d")
ZONE_SUFFIX = re.compile(r"(Z|[-+]\d\d:?\d\d)$")
PADDED_CODES = ("%d", "%m", "%H", "%I")
GUESSED_FROM = 4


@dataclass(frozen=True)
class DateSpelling:
    """How a column writes its dates as text.

    `unpadded` lists the codes written with no leading zero. The spelling is `ambiguous` if day
    and month could be swapped in every cell.
    """

    format: str
    unpadded: tuple[str, ...] = ()
    capitals: bool = False
    fraction_digits: int = 6
    zone_suffix: str = ""
    ambiguous: bool = False

    def read(self, texts: pd.Series) -> Floats:
        trimmed = texts.astype(str).str.strip()
        # Whatever the format, pandas reads these two words as the present moment.
        trimmed = trimmed.mask(trimmed.isin(["now", "today"]))
        return seconds_of(pd.to_datetime(trimmed, format=self.format, errors="coerce", utc=True))

    def write(self, moments: pd.DatetimeIndex) -> Any:
        if self.zone_suffix:
            moments = moments + pd.Timestamp(f"2000-01-01T00:00{self.zone_suffix}").utcoffset()
        # strftime's own way of dropping zeros differs by platform, so they are marked instead.
        pattern = self.format.replace("%z", self.zone_suffix)
        for code in self.unpadded:
            pattern = pattern.replace(code, f"~{code}")
        texts = moments.strftime(pattern)
        if "%f" in self.format:
            fraction = rf"(:\d\d\.\d{{{self.fraction_digits}}})\d*"
            texts = texts.str.replace(fraction, r"\1", regex=True)
        if self.unpadded:
            texts = texts.str.replace("~0?", "", regex=True)
        return np.asarray(texts.str.upper() if self.capitals else texts, dtype=object)


def seconds_of(moments: Any) -> Floats:
    """Count seconds from 1970, in UTC if the moments have a zone."""
    index = pd.DatetimeIndex(moments)
    naive = (index if index.tz is None else index.tz_convert(None)).to_numpy()
    return np.asarray((naive - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def microseconds_of(seconds: Floats) -> Any:
    whole = np.floor(seconds)
    return whole.astype(np.int64) * 10**6 + np.rint((seconds - whole) * 1e6).astype(np.int64)


def guess_date_spelling(texts: pd.Series) -> DateSpelling | None:
    """Find the date format that most of these texts follow, if there is one.

    Where day and month could be swapped throughout, the reading that spans less time is taken.
    """
    alike = [text.strip() for text in texts if len(text) <= 40 and DATE_LIKE.search(text)]
    if 2 * len(alike) <= len(texts) or any(map(VERSION.fullmatch, alike)):
        return None
    readings = {f: DateSpelling(f).read(texts) for f in _likely_formats(alike[:GUESSED_FROM])}
    counts = {f: int(np.isfinite(seconds).sum()) for f, seconds in readings.items()}
    if 2 * max(counts.values(), default=0) <= len(texts):
        return None
    tied = [f for f in readings if counts[f] == max(counts.values())]
    best = min(tied, key=lambda f: float(np.nanmax(readings[f]) - np.nanmin(readings[f])))
    read = np.isfinite(readings[best])
    spelling = _styled(best, [text.strip() for text in texts[read]], readings[best][read])
    # Nearly every date with a two-digit year could be read backwards, but few are written so.
    rivals = [readings[f] for f in tied if not f.startswith("%y")]
    ambiguous = any(not np.array_equal(rival, readings[best], True) for rival in rivals)
    return replace(spelling, ambiguous=ambiguous)


def _likely_formats(texts: Sequence[str]) -> list[str]:
    with warnings.catch_warnings(action="ignore"):
        guesses = [
            (text, guess_datetime_format(text, dayfirst=day_first))
            for text in texts
            for day_first in (False, True)
        ]
    formats = [
        # A named zone is kept as it is written: pandas knows only those that mean UTC.
        guess.replace("%Z", text.split()[-1])
        for text, guess in guesses
        if guess and _is_plausible(guess)
    ]
    if not formats or not texts[0][:4].isdigit():
        formats += _unguessed_formats(texts[0]) or _unguessed_formats(texts[-1])
    return list(dict.fromkeys(formats))


def _is_plausible(date_format: str) -> bool:
    has_month = any(code in date_format for code in ("%m", "%b", "%B"))
    return "%Y" in date_format and has_month and not re.match(r"%Y.%d", date_format)


def _unguessed_formats(text: str) -> list[str]:
    punctuation = re.sub(r"\w", "", text)
    return [
        date_format
        for date_format in UNGUESSED_FORMATS
        if re.sub(r"%\w", "", date_format) == punctuation and _follows(text, date_format)
    ]


def _follows(text: str, date_format: str) -> bool:
    try:
        dt.datetime.strptime(text, date_format)
    except ValueError:
        return False
    return True


def _styled(date_format: str, texts: Sequence[str], seconds: Floats) -> DateSpelling:
    """Adopt each habit of writing that reproduces more of the texts."""
    fraction, zone = re.search(r":\d\d\.(\d+)", texts[0]), ZONE_SUFFIX.search(texts[0])
    best = DateSpelling(
        date_format,
        capitals=all(map(str.isupper, texts)),
        fraction_digits=min(6, len(fraction[1])) if fraction else 6,
        zone_suffix=zone[0] if zone and "%z" in date_format else "",
    )
    moments = pd.DatetimeIndex(microseconds_of(seconds).astype("datetime64[us]"))

    def misspelled(spelling: DateSpelling) -> int:
        pairs = zip(spelling.write(moments), texts, strict=True)
        return sum(abs(len(written) - len(text)) for written, text in pairs)

    if not any(re.search(r"(?<!\d)\d(?!\d)", text) for text in texts):
        return best
    for code in (code for code in PADDED_CODES if code in date_format):
        # On a tie no cell shows the code's habit, and it is taken to follow the others'.
        best = min(replace(best, unpadded=(*best.unpadded, code)), best, key=misspelled)
    return best
