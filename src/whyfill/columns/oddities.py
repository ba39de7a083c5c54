"""Numbers that are not measurements: ids, clock times, packed dates, sentinels and outliers."""

from __future__ import annotations

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints
from whyfill.columns.date_spelling import DateSpelling

CODE_WORDS = frozenset(
    {"id", "zip", "zipcode", "postcode", "postal", "fips", "phone", "rownames", "unnamed", "sku"}
    | {"uuid", "isbn", "ssn", "rowid", "rownum"}
)
YEAR_WORDS = frozenset({"year", "yr", "years"})
FEWEST_ROW_NUMBERS = 20
# Ids rise evenly down the table; amounts that were sorted rise along a curve.
EVEN_RISE = 0.995
# A value is wild if it is this many times as far from the median as the next one in.
WILD_LEAP = 8.0
SENTINEL_LEAP = 3.0
MOST_WILD_SHARE = 0.02
ALL_NINES = re.compile(r"-9|-?9{2,}(\.9+)?")
MOST_SENTINELS = 4
# A clock needs either many different hours, or fewer hours and many different times.
CLOCK_HOURS_AND_TIMES = ((12, 12), (4, 36))
# Each format, what its year is multiplied by, and the distinct values that rule out chance.
PACKED_DATES = (("%Y%m%d", 10_000, 5), ("%Y%m", 100, 13))


def words_of(name: Hashable) -> list[str]:
    """Split a column's name at punctuation and at capitals: "customerID" gives customer, id."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", str(name))]


def is_named_as_code(name: Hashable) -> bool:
    words = words_of(name)
    return bool(words) and (
        words[-1] in CODE_WORDS or words[-2:] in (["zip", "code"], ["postal", "code"])
    )


def is_row_number(name: Hashable, values: Floats) -> bool:
    """Whether these unique whole numbers just count the rows. Years count something more."""
    positions = np.flatnonzero(~np.isnan(values))
    present = values[positions]
    if len(present) < FEWEST_ROW_NUMBERS or YEAR_WORDS.intersection(words_of(name)):
        return False
    steps = np.diff(present) / np.diff(positions)
    if steps.min() <= 0:
        return False
    # Ids are seldom missing, so a column with gaps must rise by one and the same step.
    if len(present) < len(values):
        return bool(np.median(steps) == steps.min())
    return float(np.corrcoef(positions, present)[0, 1]) > EVEN_RISE


def looks_like_clock(distinct: Floats) -> bool:
    """Whether these whole numbers are times such as 1345: they never end in 60 to 99."""
    if len(distinct) < 24 or distinct[0] < 0 or distinct[-1] > 2400:
        return False
    hours, minutes = np.divmod(distinct, 100)
    # Round amounts (150, 1200, 1250) also never end in 60 to 99, but they miss the quarter hours.
    varied, hour_count = np.count_nonzero(minutes % 50), len(np.unique(hours))
    enough = any(hour_count >= h and varied >= v for h, v in CLOCK_HOURS_AND_TIMES)
    return enough and bool(minutes.max() < 60)


def packed_date_format(distinct: Floats, *, insist: bool) -> str | None:
    """Return the format of whole numbers that are all dates, as 20240131 and 202401 are."""
    for date_format, scale, fewest in PACKED_DATES:
        within = 1800 * scale <= distinct[0] and distinct[-1] < 2200 * scale
        if within and (insist or len(distinct) >= fewest):
            digits = pd.Series(distinct.astype(np.int64))
            if not np.isnan(DateSpelling(date_format).read(digits)).any():
                return date_format
    return None


def find_sentinels(distinct: Floats) -> tuple[float, ...]:
    """Return the all-nines values at either end that lie far beyond all the others.

    Codes just under one, such as 97 and 98 beside 99, go with it.
    """
    below = _count_codes(distinct[:MOST_SENTINELS].tolist())
    above = _count_codes(distinct[::-1][:MOST_SENTINELS].tolist())
    inner = distinct[below : len(distinct) - above]
    # Among prices such as 199 and 299, 999 is one more price.
    if len(inner) < 2 or not (below or above) or np.mean(np.abs(inner) % 10 >= 9) >= 0.5:
        return ()
    reach = (SENTINEL_LEAP - 1) * (inner[-1] - inner[0])
    lows = [v for v in distinct[:below].tolist() if v < inner[0] - reach or v < 0 <= inner[0]]
    highs = [v for v in distinct[len(distinct) - above :].tolist() if v > inner[-1] + reach]
    return (*lows, *highs)


def _count_codes(outermost_first: list[float]) -> int:
    nines = 0.0
    for count, value in enumerate(outermost_first):
        if ALL_NINES.fullmatch(f"{value:.7g}" if value % 1 else f"{value:.0f}"):
            nines = value
        elif not (abs(nines) >= 99 and abs(nines) - abs(value) in (1, 2)):
            return count
    return len(outermost_first)


def find_fences(distinct: Floats, counts: Ints) -> tuple[float, float]:
    """Return the bounds past which a value is too wild to learn from or to fill from."""
    total = int(counts.sum())
    if total < 20 or len(distinct) < 5:
        return -np.inf, np.inf
    below = np.cumsum(counts)
    median = float(distinct[np.searchsorted(below, total / 2)])
    most = max(2, int(MOST_WILD_SHARE * total))
    first, last = np.searchsorted(below, [most + 1, total - most])
    if last - first < 3:
        return -np.inf, np.inf
    body = float(distinct[last] - distinct[first]) / 2
    return (
        median - _reach(median - distinct[first::-1], body),
        median + _reach(distinct[last:] - median, body),
    )


def _reach(distances: Floats, body: float) -> float:
    """How far values may lie: up to the first leap in these rising distances from the median."""
    limits = WILD_LEAP * np.maximum(distances, body)
    leaps = np.flatnonzero(distances[1:] > limits[:-1])
    return float(limits[leaps[0] if len(leaps) else -1])
