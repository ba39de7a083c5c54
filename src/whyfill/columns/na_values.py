"""Finding a column's gaps, among them the cells that a user's `na_values` name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools
from whyfill.columns.codec import by_distinct_value
from whyfill.columns.dates import Dates, Durations
from whyfill.columns.number_spelling import Spelling
from whyfill.columns.numbers import is_number


def find_gaps(series: pd.Series, markers: Sequence[Any]) -> Bools:
    """Mark the missing cells. As for `read_csv`, -999 and "-999" name the same cells."""
    gaps: Bools = np.asarray(series.array.isna(), dtype=bool)
    return gaps | _marked(series, markers) if markers else gaps


def _marked(series: pd.Series, markers: Sequence[Any]) -> Bools:
    dtype, given = series.dtype, pd.Series(list(markers), dtype=object)
    if dtype.kind in "Mm":
        zone = getattr(series.dt, "tz", None)
        codec = Dates(zone=zone) if dtype.kind == "M" else Durations()
        return np.isin(codec.encode(series), codec.encode(given))
    spelled = [str(marker) for marker in markers if is_number(marker)]
    texts = given[[isinstance(marker, str) for marker in markers]]
    numbers = [*filter(is_number, markers), *Spelling().read(texts).tolist()]
    if dtype.kind == "f":
        # In a narrow float, -999.9 is not quite -999.9.
        stored = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))
        with np.errstate(over="ignore"):
            rounded = np.array(numbers, dtype=float).astype(stored)
        return np.isin(series.to_numpy(dtype=float, na_value=np.nan), rounded)
    # True equals 1, but neither names the other.
    wanted = {(isinstance(m, bool | np.bool_), m) for m in (*markers, *spelled, *numbers)}

    def named(cells: pd.Series) -> list[bool]:
        return [(isinstance(cell, bool | np.bool_), cell) in wanted for cell in cells]

    return np.asarray(by_distinct_value(series, named) == 1)
