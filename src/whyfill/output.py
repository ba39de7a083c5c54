"""Putting fills back into a frame, and listing them cell by cell."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Floats
from whyfill.columns import Column, Schema
from whyfill.columns.table import column_positions, every_series
from whyfill.columns.writing import blanked, decoded_for, rebuilt, written
from whyfill.filling import Step
from whyfill.filling.fills import ColumnFills, Fills

CELL_TYPES = {
    "position": np.int64,
    **dict.fromkeys(("row", "column", "value", "step", "reason"), object),
    **dict.fromkeys(("low", "high", "probability", "certainty"), float),
}
STEP_NAMES = np.array([step.name.lower() for step in Step], dtype=object)
# The width of a normal distribution's 90% interval, in deviations.
NORMAL_WIDTH = 3.29


def filled_frame(schema: Schema, frame: pd.DataFrame, fills: Fills) -> pd.DataFrame:
    """Return a copy of the frame with its fills. Left cells that held a marker are blanked."""
    places, given, replaced = column_positions(frame), every_series(frame), {}
    for at, cells in fills.columns.items():
        column, filled = schema.columns[at], cells.step != Step.LEFT
        series = given[places[column.name]]
        if at in schema.na_values and not filled.all():
            series = blanked(series, cells.rows[~filled])
            replaced[places[column.name]] = series.array
        if filled.any():
            values = decoded_for(column, series, cells.values[filled])
            replaced[places[column.name]] = written(series, cells.rows[filled], values)
    return rebuilt(frame, replaced)


def cell_frame(
    schema: Schema, index: pd.Index, fills: Fills, written_values: Mapping[int, Any]
) -> pd.DataFrame:
    """Return a row per missing cell, by position and then by column."""
    parts = [
        _cells_of(schema.columns[at], cells, written_values[at])
        for at, cells in fills.columns.items()
    ]
    if not parts:
        empty = pd.DataFrame(columns=list(CELL_TYPES)).astype(CELL_TYPES)
        return empty.astype({"row": index.dtype})
    joined = {field: np.concatenate([part[field] for part in parts]) for field in parts[0]}
    order = np.argsort(joined["position"], kind="stable")
    listed: dict[str, Any] = {field: values[order] for field, values in joined.items()}
    names = np.fromiter(
        (schema.columns[at].name for at in fills.columns), dtype=object, count=len(parts)
    )
    listed["column"] = names.repeat([len(part["position"]) for part in parts])[order]
    listed["row"] = index.to_flat_index().take(listed["position"]).array
    listed["step"] = STEP_NAMES[listed["step"]]
    listed["reason"] = np.array(fills.reasons, dtype=object)[listed["reason"]]
    # Naming each dtype stops pandas from scanning the objects for strings and dates.
    fields = {f: pd.Series(listed[f], dtype=listed[f].dtype, copy=False) for f in CELL_TYPES}
    return pd.DataFrame(fields, copy=False)


def _cells_of(column: Column, cells: ColumnFills, values: Any) -> dict[str, Any]:
    certainty = cells.probability
    if not column.is_label:
        certainty = np.clip(
            1 - (cells.high - cells.low) / (NORMAL_WIDTH * (column.std or 1.0)), 0, 1
        )
    plain = isinstance(values, pd.arrays.NumpyExtensionArray) and values.dtype.name == "float64"
    return {
        "position": cells.rows,
        "value": np.asarray(values if plain else values.astype(object)),
        "step": cells.step,
        "reason": cells.reason,
        "low": _ends(column, cells.low),
        "high": _ends(column, cells.high),
        "probability": cells.probability,
        "certainty": np.where(cells.step == Step.OVERRIDE, 1.0, certainty),
    }


def _ends(column: Column, ends: Floats) -> Any:
    """Decode the ends of intervals, keeping NaN where there is none."""
    has = ~np.isnan(ends)
    if not has.any():
        return ends
    decoded = column.codec.decode(ends[has])
    spread = np.full(len(ends), np.nan, dtype=float if decoded.dtype == np.float64 else object)
    spread[has] = np.asarray(decoded.astype(spread.dtype))
    return spread
