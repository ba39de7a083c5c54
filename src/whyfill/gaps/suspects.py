"""Values that look like gaps in disguise. They are named, and never converted unasked."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats
from whyfill.columns import Column
from whyfill.columns.codec import factorize, is_marker
from whyfill.columns.table import IGNORED

MOST_SUSPECTS = 10
# Among labels these are usually answers: no garage, a rating of "-".
ANSWERS = frozenset({"none", "nil", "not applicable"})
NON_ANSWERS = frozenset(
    {"declined", "no answer", "not answered", "not stated", "not reported", "not recorded", "unk"}
    | {"not known", "prefer not to say", "prefer not to answer", "dont know", "do not know"}
    | {"unspecified", "not specified", "(missing)", "no response", "-999", "-9999", "-99"}
)
PLACEHOLDER_DATES = np.array(["1899-12-30", "1900-01-01", "1970-01-01"], "datetime64[s]").astype(
    float
)
# Zeros stand for gaps if the other values' median and least are this many deviations from zero.
ZERO_DEVIATIONS, CLEARANCE = 3.0, 1.5
YEAR = 365 * 86_400.0


def find_suspects(column: Column, series: pd.Series, values: Floats, gaps: Bools) -> list[Any]:
    """Return them as the frame holds them, commonest first."""
    if column.unusable == IGNORED or column.count == 0:
        return []
    if column.is_label:
        distinct = factorize(series[~gaps])[1] if not pd.api.types.is_numeric_dtype(series) else ()
        return [label for label in distinct if _is_non_answer(label)][:MOST_SUSPECTS]
    odd = np.isnan(values) & ~gaps
    for code in _far_codes(column, values[~np.isnan(values)]):
        odd |= values == code
    codes, distinct = factorize(series[odd])
    commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:MOST_SUSPECTS]
    return [_plain(cell) for cell in distinct[commonest]]


def _is_non_answer(label: object) -> bool:
    if not isinstance(label, str):
        return False
    word = label.strip().lower()
    return word in NON_ANSWERS or (is_marker(label) and word not in ANSWERS)


def _far_codes(column: Column, values: Floats) -> list[float]:
    """Find the lowest value, if it is repeated and stands apart as no measurement would."""
    lowest = float(values.min())
    rest = values[values > lowest]
    if column.is_date:
        apart = len(rest) and rest.min() - lowest > max(5 * YEAR, np.ptp(rest))
        return [lowest] if apart and lowest in PLACEHOLDER_DATES else []
    if not 2 <= len(values) - len(rest) <= len(rest) or len(rest) < 20:
        return []
    if lowest == 0:
        low, middle = np.quantile(rest, [0.16, 0.5])
        apart = middle > ZERO_DEVIATIONS * (middle - low) and rest.min() > CLEARANCE * (
            middle - low
        )
        return [lowest] if apart and len(np.unique(rest)) >= 10 else []
    coded = lowest in (-1, -9, -88, -98) and rest.min() >= 0
    return [lowest] if coded and (lowest < -1 or len(np.unique(rest)) >= 4) else []


def _plain(cell: Any) -> Any:
    cell = cell.item() if isinstance(cell, np.number) else cell
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
