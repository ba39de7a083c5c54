"""Cells and figures as short text."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from whyfill.columns import Column

LONGEST_TEXT = 200
MOST_DECIMALS = 4


def usual_decimals(sample: pd.Series) -> int | None:
    """Return how many decimals a column of floats is written with, if that is a few."""
    if sample.dtype.kind != "f":
        return None
    values = [float(str(value)) for value in sample.dropna().array]
    fitting = (n for n in range(MOST_DECIMALS + 1) if all(round(v, n) == v for v in values))
    return next(fitting, None)


def spell(value: Any, decimals: int | None = None) -> str:
    """Return a cell's text, which is empty for a gap."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        # Through text, a 32-bit 39.1 stays 39.1.
        number = float(str(value))
        if decimals is not None and round(number, decimals) == number and abs(number) < 1e16:
            return f"{number:.{decimals}f}"
        return significant(number, 6)
    if isinstance(value, pd.Timestamp) and not (value.hour or value.minute or value.second):
        return str(value.date())
    return str(value)[:LONGEST_TEXT]


def significant(number: float, digits: int) -> str:
    """Round to some digits, but never into the whole part."""
    return f"{number:.0f}" if 10 ** (digits - 1) <= abs(number) < 1e16 else f"{number:.{digits}g}"


def spell_error(error: float, column: Column) -> str:
    """Return an error with its unit, or nothing if it is not known."""
    if not np.isfinite(error):
        return ""
    if column.is_label:
        return f"{100 * error:.{int(0 < error < 0.1)}f}%"
    return f"±{significant(error, 3)}{' days' if column.is_date else ''}"
