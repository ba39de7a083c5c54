"""Values that stand for a gap, as text that tells the number -999 from the label "-999"."""

from __future__ import annotations

import ast
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import pandas as pd

from whyfill.phrases import without_midnight


def spell_marker(value: Any) -> str:
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real | Decimal):
        # Through text, a 32-bit 99.9 stays 99.9.
        number = float(str(value))
        return str(int(number) if number.is_integer() else number)
    return repr(without_midnight(value))


def read_marker(text: str, dtype: Any) -> Any:
    """Undo `spell_marker`, for a column of this dtype."""
    marker = float(text) if text in ("inf", "-inf", "nan") else ast.literal_eval(text)
    return pd.Timestamp(marker) if dtype.kind == "M" and isinstance(marker, str) else marker
