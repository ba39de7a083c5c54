"""Numbers that are not measurements: row numbers, codes, sentinels and wild outliers."""

from __future__ import annotations

import re
from collections.abc import Hashable

import numpy as np

from whyfill.arrays import Floats, Ints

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
ALL_NINES = frozenset(sign * (10.0**digits - 1) for digits in range(2, 10) for sign in (1, -1))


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
    rising = bool((np.diff(present) > 0).all())
    return rising and float(np.corrcoef(positions, present)[0, 1]) > EVEN_RISE


def find_sentinels(distinct: Floats) -> tuple[float, ...]:
    """Return the all-nines values at either end that lie far beyond all the others."""
    inner = distinct[int(distinct[0] in ALL_NINES) : len(distinct) - int(distinct[-1] in ALL_NINES)]
    if len(inner) < 2 or len(inner) == len(distinct):
        return ()
    reach = (SENTINEL_LEAP - 1) * (inner[-1] - inner[0])
    low, high = float(distinct[0]), float(distinct[-1])
    below = low < inner[0] - reach or low < 0 <= inner[0]
    return (*([low] if below else []), *([high] if high > inner[-1] + reach else []))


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
