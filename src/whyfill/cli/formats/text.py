"""Values as text, and text that a spreadsheet will not run."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whyfill.arrays import Bools
from whyfill.phrases import without_midnight

TEXT = pd.StringDtype("pyarrow")
FORMULA_START = r"^\s*[=+\-@]"
SIGNED_NUMBER = r"^\s*[-+](?:[\d.,'\s%$€£¥₹]*(?:\d[eE][-+]?\d+)?|inf)$"


def as_text(values: pd.Series) -> pd.Series:
    if values.dtype.kind == "f":
        # Arrow writes 3750 where pandas would write 3750.0.
        texts = pa.array(values, from_pandas=True).cast(pa.large_string())
        return pd.Series(pd.array(texts, dtype=TEXT), values.index)
    if values.dtype == np.dtype(object) and pd.api.types.infer_dtype(values) != "string":
        return values.map(_spelled, na_action="ignore").astype(TEXT)
    return values.astype(TEXT)


def as_arrow(texts: pd.Series) -> Any:
    """Return a column of text as one Arrow array, however pandas has it in chunks."""
    array = pa.array(texts, from_pandas=True).cast(pa.large_string())
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def defused(texts: pd.Series) -> pd.Series:
    """Put an apostrophe before any text that a spreadsheet would open as a formula."""
    risky = matching(texts, FORMULA_START)
    risky[risky] = ~matching(texts[risky], SIGNED_NUMBER)
    return texts.mask(risky, "'" + texts) if risky.any() else texts


def matching(texts: pd.Series, pattern: str) -> Bools:
    """Search with Arrow: for some patterns pandas would loop over the cells in Python."""
    found = pc.match_substring_regex(as_arrow(texts), pattern)
    return np.array(found.fill_null(False), dtype=bool)


def _spelled(value: Any) -> str:
    if isinstance(value, str):
        return value
    return str(value).removesuffix(".0") if isinstance(value, float) else without_midnight(value)
