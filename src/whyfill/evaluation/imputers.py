"""The imputers to compare, and reading whatever one of them returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from whyfill.api import impute
from whyfill.arrays import Bools, Floats
from whyfill.columns import Schema, Table
from whyfill.columns.table import series_at
from whyfill.columns.writing import rebuilt, written
from whyfill.evaluation.scores import Recovery
from whyfill.frames import to_pandas
from whyfill.options import METHODS
from whyfill.result import Result

Imputer = Callable[[pd.DataFrame], Any]

BASELINE = "mean or mode"
# An unseen label is an answer, and a wrong one, unlike a cell that was left.
UNSEEN = np.inf


def gather_imputers(schema: Schema, options: Mapping[str, Any], own: Any) -> dict[str, Imputer]:
    """Name whyfill's methods, the baseline and the caller's `own`, in the order of the report."""
    methods = [options["method"]] if "method" in options else METHODS
    # Hidden cells are known to have had a value, however much they look like cells to leave.
    imputers: dict[str, Imputer] = {
        method: partial(impute, **{"fill_all": True, **options, "method": method})
        for method in methods
    }
    imputers[BASELINE] = partial(mean_or_mode, schema)
    if not isinstance(own, Mapping):
        listed = own if isinstance(own, list | tuple) else [own]
        own = [(getattr(one, "__name__", type(one).__name__), one) for one in listed]
    for name, imputer in own.items() if isinstance(own, Mapping) else own:
        if not callable(imputer):
            raise TypeError(
                f"The imputer {name!r} is not a function from a table to a filled table. "
                "For a scikit-learn imputer, pass its fit_transform."
            )
        if name in imputers:
            raise ValueError(f"Two imputers are named {name!r}. Name them: imputers={{'mine': f}}.")
        imputers[name] = imputer
    return imputers


def mean_or_mode(schema: Schema, holed: pd.DataFrame) -> pd.DataFrame:
    """Fill a label with its mode, and a number with the valid value nearest its mean."""
    table, replaced = schema.encode(holed), {}
    for at, column in enumerate(schema.columns):
        seen, gaps = table.values[at][~np.isnan(table.values[at])], table.missing[at].nonzero()[0]
        if column.informative and len(seen) and len(gaps):
            if column.is_label:
                levels, counts = np.unique(seen, return_counts=True)
                typical = levels[[counts.argmax()]]
            else:
                typical = column.grid.snap(seen.mean(keepdims=True))
            values = column.codec.decode(typical.repeat(len(gaps)))
            replaced[at] = written(series_at(holed, at), gaps, values)
    return rebuilt(holed, replaced)


def recoveries(
    name: str, output: Any, schema: Schema, truth: Table, hidden: Bools
) -> dict[int, Recovery]:
    """Read the [column, row] `hidden` cells out of what the imputer called `name` returned."""
    filled, found = _as_frame(name, output, schema, len(truth)), {}
    for at in np.flatnonzero(hidden.any(axis=1)).tolist():
        column, right = schema.columns[at], truth.values[at]
        if column.name not in filled:
            raise ValueError(f"The imputer {name!r} returned no column {column.name!r}.")
        series = filled[column.name]
        values = column.codec.encode(series)
        shown = ~hidden[at] & ~np.isnan(right)
        slack = 0 if column.is_label else 0.01 * column.std
        if 2 * np.count_nonzero(np.abs(values - right)[shown] <= slack) < shown.sum():
            raise ValueError(
                f"The imputer {name!r} changed the known cells of {column.name!r}. "
                "It must return the rows in their order, and the values in their units."
            )
        guesses, rows = values[hidden[at]], np.flatnonzero(hidden[at])
        if column.is_label:
            guesses[np.isnan(guesses) & series.notna().to_numpy()[rows]] = UNSEEN
        covered = np.full(len(rows), np.nan)
        if isinstance(output, Result) and not column.is_label:
            low, high = _intervals(output, schema, at)[:, rows]
            covered = np.where(low <= high, (low <= right[rows]) & (right[rows] <= high), np.nan)
        found[at] = Recovery(right[rows], guesses, covered)
    return found


def _as_frame(name: str, output: Any, schema: Schema, rows: int) -> pd.DataFrame:
    if isinstance(output, np.ndarray) and output.shape == (rows, len(schema.columns)):
        names = pd.Index([column.name for column in schema.columns], tupleize_cols=False)
        return pd.DataFrame(output, columns=names).infer_objects()
    table = output.data if isinstance(output, Result) else output
    if not hasattr(table, "columns") or len(table) != rows:
        shape = f" of shape {table.shape}" if hasattr(table, "shape") else ""
        raise ValueError(
            f"The imputer {name!r} must return the filled table, of {rows:,} rows and "
            f"{len(schema.columns):,} columns, but returned {type(table).__name__}{shape}."
        )
    return to_pandas(table)


def _intervals(result: Result, schema: Schema, at: int) -> Floats:
    """Return [end, row] for one column, NaN where a row has no interval."""
    column, cells = schema.columns[at], result.cells
    cells = cells[cells["column"].isin([column.name])]
    ends = np.full((2, len(result.data)), np.nan)
    for end, field in zip(ends, ("low", "high"), strict=True):
        end[cells["position"]] = column.codec.encode(cells[field].infer_objects())
    return ends
