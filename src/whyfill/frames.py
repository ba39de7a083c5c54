"""Taking a user's frame in as pandas, and giving it back as the kind that it was."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import pandas as pd

from whyfill.extras import needing_extra


def is_polars(frame: object) -> bool:
    return _is_a(frame, "polars", "DataFrame")


def is_dask(frame: object) -> bool:
    return _is_a(frame, "dask.dataframe", "DataFrame")


def to_pandas(frame: object) -> pd.DataFrame:
    """Return a pandas frame as it is, and a Polars frame converted without loss."""
    if isinstance(frame, pd.DataFrame):
        return frame
    if is_polars(frame):
        return _from_polars(frame)
    if is_dask(frame):
        raise TypeError(
            "Only fit, impute and Model.impute take a Dask frame. For this call, give rows that "
            "fit in memory: ddf.compute(), or ddf.sample(frac=0.01).compute()."
        )
    remedy = "pandas.DataFrame(data)"
    if isinstance(frame, pd.Series) or _is_a(frame, "polars", "Series"):
        remedy = "series.to_frame()"
    elif _is_a(frame, "polars", "LazyFrame"):
        remedy = "frame.collect()"
    elif _is_a(frame, "pyarrow", "Table"):
        remedy = "table.to_pandas()"
    raise TypeError(
        f"whyfill needs a DataFrame, not {type(frame).__name__}. Make one with {remedy}."
    )


def like(original: Any, filled: pd.DataFrame) -> Any:
    """Return `filled`, a copy of ``to_pandas(original)`` with fills in it, in `original`'s kind."""
    if not is_polars(original):
        return filled
    import polars as pl

    return original.with_columns(
        _to_polars(before, filled[before.name])
        for before in original
        if not (before.dtype.is_nested() or before.dtype == pl.Object)
    )


def _is_a(value: object, module: str, name: str) -> bool:
    """Check a type without importing its library: no value can have it until that is loaded."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def exact_dtypes() -> Callable[[Any], Any]:
    """Return Arrow's `types_mapper`. Without it integers with gaps would turn into floats."""
    with needing_extra("polars"):
        import pyarrow as pa

    whole = [f"{sign}Int{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64)]
    exact = {pa.type_for_alias(name.lower()): pd.api.types.pandas_dtype(name) for name in whole}
    return {**exact, pa.bool_(): pd.BooleanDtype()}.get


def _from_polars(frame: Any) -> pd.DataFrame:
    # Arrow has no 128-bit integers, so they cross as text.
    wide = [column.cast(str) for column in frame if str(column.dtype).endswith("Int128")]
    return frame.with_columns(wide).to_pandas(types_mapper=exact_dtypes())


def _to_polars(before: Any, filled: pd.Series) -> Any:
    """Keep the column's dtype, unless it is Null or an Enum that lacks a fill's label."""
    import polars as pl

    after, dtype = pl.from_pandas(filled), before.dtype
    if after.null_count() == len(after) == before.null_count():
        return before
    if isinstance(dtype, pl.Enum):
        dtype = pl.Enum(filled.cat.categories.tolist())
    elif dtype == pl.Null or (before.null_count() == len(before) and after.dtype == pl.String):
        dtype = dtype if dtype == pl.Categorical else after.dtype
    after = after.cast(dtype)
    if dtype.is_float() and before.dtype.is_float():
        # pandas has one mark for both null and NaN, so a cell that was left gets its own back.
        return before.zip_with(after.is_null() & before.is_nan().fill_null(False), after)
    return after
