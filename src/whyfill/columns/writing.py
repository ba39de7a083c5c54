"""Writing values into a copy of a column without changing its dtype."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints
from whyfill.columns.codec import holds_only_text
from whyfill.columns.column import Column

# What pandas must infer of some values for each kind of dtype to take them as they are.
HELD_BY_KIND = {
    **dict.fromkeys("iuf", ("floating", "integer", "mixed-integer-float", "decimal")),
    "b": ("boolean",),
    "M": ("datetime64", "datetime", "date"),
    "m": ("timedelta64", "timedelta"),
}


def written(series: pd.Series, positions: Ints, values: Any) -> Any:
    """Return the column's array with `values` at `positions`.

    The dtype changes only where it must: a category is added, or a column of nothing but gaps,
    which pandas makes float, takes the type of its fills.
    """
    dtype = series.dtype
    if isinstance(dtype, pd.SparseDtype):
        dense = written(series.sparse.to_dense(), positions, values)
        return pd.arrays.SparseArray(dense, dtype=dtype)
    array = series.array.copy()
    if isinstance(dtype, pd.CategoricalDtype):
        new = [value for value in pd.unique(values) if value not in dtype.categories]
        array = array.add_categories(new) if new else array
    elif pd.api.types.is_object_dtype(dtype):
        array = series.to_numpy(copy=True)
        values = np.asarray(values.astype(object))
    elif _cannot_hold(series, values):
        filled = written(series.astype(object), positions, values)
        return pd.Series(filled, dtype=object).infer_objects().array
    else:
        values = _cast(values, dtype)
    array[positions] = values
    return array


def decoded_for(column: Column, series: pd.Series, points: Floats) -> Any:
    """Decode fills for this series, which may hold as text what the model saw as numbers."""
    return column.codec.suited_to(series.dtype).decode(points)


def blanked(series: pd.Series, positions: Ints) -> pd.Series:
    """Return the column with gaps at `positions`, if its dtype can hold a gap."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iub":
        return series
    mask = np.zeros(len(series), dtype=bool)
    mask[positions] = True
    return series.mask(mask)


def holdable(column: Column, series: pd.Series, value: object) -> Any:
    """Return a person's value, perhaps typed as text, as an array that the column can hold."""
    dtype, point = series.dtype, column.codec.parse(value)
    problem = f"it is not {'a date' if column.is_date else 'a value'} of that column's kind"
    if not np.isnan(point):
        values = decoded_for(column, series, np.array([point]))
        if dtype.kind not in "iu" or column.is_label or column.is_date:
            return values
        limits = np.iinfo(getattr(dtype, "numpy_dtype", dtype))
        if point % 1 == 0 and limits.min <= values[0] <= limits.max:
            return values
        problem = f"the column holds whole numbers from {limits.min} to {limits.max}"
    elif column.is_label:
        if dtype.kind in "iuf":
            value = pd.to_numeric(value, errors="coerce") if column.level_count else value
        values = np.fromiter([value], dtype=object, count=1)
        if isinstance(dtype, pd.CategoricalDtype):
            if value in dtype.categories:
                return values
            problem = "it is not one of the column's categories"
        elif (
            dtype.kind != "b"
            and not pd.isna(values).any()
            and (not column.count or not _cannot_hold(series, values))
        ):
            return values
    raise ValueError(f"Cannot put {value!r} in column {column.name!r}: {problem}.")


def _cannot_hold(series: pd.Series, values: Any) -> bool:
    dtype = series.dtype
    holds = ("string",) if holds_only_text(dtype) else HELD_BY_KIND.get(dtype.kind)
    return holds is not None and pd.api.types.infer_dtype(values) not in holds


def _cast(values: Any, dtype: Any) -> Any:
    stored: Any = getattr(dtype, "numpy_dtype", dtype)
    if dtype.kind in "iu" and values.dtype.kind == "f":
        limits = np.iinfo(stored)
        return np.clip(np.rint(values), limits.min, limits.max).astype(stored)
    if dtype.kind in "iufb":
        return np.asarray(values).astype(stored)
    if holds_only_text(dtype):
        return pd.array(values, dtype=dtype)
    cells = pd.Series(values)
    if dtype.kind == "M":
        zone = getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None)
        cells = (
            pd.to_datetime(cells, utc=True) if zone else pd.to_datetime(cells).dt.tz_localize(None)
        )
    return cells.astype(dtype).array


def rebuilt(frame: pd.DataFrame, replaced: Mapping[int, Any]) -> pd.DataFrame:
    """Return a new frame, with the given arrays in place of the columns at those positions."""
    rows = pd.RangeIndex(len(frame))
    arrays = (
        replaced[at] if at in replaced else frame.iloc[:, at].array.copy()
        for at in range(frame.shape[1])
    )
    # Naming the dtype stops pandas from turning a column of objects into strings or dates.
    columns = {
        at: pd.Series(array, rows, dtype=object if _holds_objects(array) else None, copy=False)
        for at, array in enumerate(arrays)
    }
    result = pd.DataFrame(columns, rows, copy=False)
    result.index, result.columns, result.attrs = frame.index, frame.columns, dict(frame.attrs)
    return result


def _holds_objects(array: Any) -> bool:
    plain = type(array) in (np.ndarray, pd.arrays.NumpyExtensionArray)
    return plain and np.asarray(array).dtype.kind == "O"
