"""What every kind of column must offer to cross between pandas and the engine's floats."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints

# Spellings of "no value" that people type among numbers and dates, in lower case.
MARKERS = frozenset(
    {"", "?", "??", "-", "--", "---", "–", "—", ".", "..", "*", "na", "n/a", "n.a.", "#n/a", "nan"}
    | {"nat", "null", "none", "nil", "missing", "unknown", "refused", "tbd", "not available"}
    | {"not applicable", "no data", "don't know", "#value!", "#div/0!", "#ref!", "<na>"}
)


class Codec(ABC):
    """Puts a column's values on a number line, and takes them back off it."""

    @abstractmethod
    def encode(self, series: pd.Series) -> Floats:
        """Return a float for each cell: NaN if it is missing or cannot be read."""

    @abstractmethod
    def decode(self, values: Floats) -> Any:
        """Return an array of values as the column spells them."""

    def suited_to(self, dtype: Any) -> Codec:
        """Return a codec that decodes for this dtype, which new rows need not share with old."""
        return self

    def parse(self, value: object) -> float:
        """Read one value, which may be text that a person typed; NaN if it does not fit."""
        return float(self.encode(pd.Series([value], dtype=object))[0])

    def quantity(self, value: float) -> Any:
        """Return the point in the column's own units, in a type that supports subtraction."""
        return value

    def amount(self, difference: float) -> float:
        """Return a distance on the number line in the units in which errors are reported."""
        return difference

    def show(self, value: float) -> str:
        """Spell one value for a sentence."""
        return str(self.decode(np.array([value]))[0])


def by_distinct_value(series: pd.Series, read: Callable[[pd.Series], Any]) -> Floats:
    """Apply a slow reader to each distinct value once."""
    codes, distinct = factorize(series)
    read_values = np.asarray(read(pd.Series(distinct, dtype=object)), dtype=float)
    return spread(read_values, codes)


def spread(values: Floats, codes: Ints) -> Floats:
    """Give each cell the value of its code, and NaN for the code -1."""
    return np.append(values, np.nan).take(codes)


def holds_only_text(dtype: Any) -> bool:
    return isinstance(dtype, pd.StringDtype) or dtype.kind == "U"


def factorize(series: pd.Series) -> tuple[Any, Any]:
    """Return codes (-1 for a gap) and an object array of the distinct values.

    Lists and dicts cannot be compared by hash, so they count as gaps.
    """
    try:
        codes, distinct = series.array.factorize()
    except (TypeError, NotImplementedError):
        cells = series.astype(object)
        codes, distinct = cells.where(cells.map(pd.api.types.is_hashable)).array.factorize()
    return codes, np.asarray(distinct.astype(object))


def is_marker(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in MARKERS
