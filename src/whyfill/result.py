"""A filled frame, with an account of every cell that was missing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from whyfill.columns import Schema, Table
from whyfill.columns.table import (
    UnknownName,
    column_positions,
    every_series,
    find_column,
    series_at,
)
from whyfill.columns.writing import blanked, holdable, rebuilt, written
from whyfill.display import overviews
from whyfill.explaining import explain_cell
from whyfill.explanation import Explanation
from whyfill.filling import Step, Worksheet
from whyfill.filling.fills import Fills
from whyfill.frames import is_polars, like
from whyfill.listings import name_index
from whyfill.output import cell_frame, filled_frame

NOT_GIVEN: Any = object()
MOST_REASONS_SHOWN = 3


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `impute` returns: the filled frame as `data`, and reports on it as pandas frames."""

    _frame: pd.DataFrame
    _polars: Any
    _schema: Schema
    _table: Table
    _fills: Fills
    _columns: pd.Index
    _values: Mapping[int, Any]
    _fill_again: Callable[[int], Worksheet]

    @classmethod
    def of(
        cls,
        schema: Schema,
        df: Any,
        frame: pd.DataFrame,
        table: Table,
        fills: Fills,
        fill_again: Callable[[int], Worksheet],
    ) -> Result:
        """`df` is the frame as it was given, and `frame` the same in pandas."""
        data, places = filled_frame(schema, frame, fills), column_positions(frame)
        series = every_series(data)
        # The fills are kept apart from `data`, which its owner may go on to edit.
        values = {
            at: series[places[schema.columns[at].name]].array.take(cells.rows)
            for at, cells in fills.columns.items()
        }
        polars = df.clone() if is_polars(df) else None
        return cls(data, polars, schema, table, fills, frame.columns, values, fill_again)

    @cached_property
    def data(self) -> Any:
        """The filled frame: of the same kind, with the same index, columns and dtypes."""
        return like(self._polars, self._frame)

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {name: at for at, name in enumerate(self._columns)}

    @cached_property
    def missing(self) -> pd.DataFrame:
        """Which of the model's cells were missing, as a boolean frame."""
        return self._marks(left=True)

    @cached_property
    def filled(self) -> pd.DataFrame:
        """Which cells were filled, as a boolean frame."""
        return self._marks(left=False)

    def _marks(self, *, left: bool) -> pd.DataFrame:
        marks = np.zeros((len(self._columns), len(self._table)), dtype=bool)
        for at, cells in self._fills.columns.items():
            marks[self._places[self._schema.columns[at].name], cells.rows] = (
                left or cells.step != Step.LEFT
            )
        return pd.DataFrame(marks.T, self._table.index, self._columns, copy=False)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per column: how many cells were `missing`, `filled` and `left`, and `why` left."""
        known = [(at, c) for at, c in enumerate(self._schema.columns) if c.name in self._places]
        rows = []
        for at, _ in known:
            cells = self._fills.columns.get(at)
            left = cells.reason[cells.step == Step.LEFT] if cells else np.empty(0, dtype=np.intp)
            counts = np.bincount(left)
            common = [
                r for r in np.argsort(-counts, kind="stable")[:MOST_REASONS_SHOWN] if counts[r]
            ]
            missing = len(cells.rows) if cells else 0
            why = "; ".join(self._fills.reasons[r] for r in common)
            rows.append((missing, missing - len(left), len(left), why))
        return pd.DataFrame(
            rows, name_index([column for _, column in known]), ["missing", "filled", "left", "why"]
        )

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row per missing cell.

        `low` and `high` bound a 90% interval, `probability` is the label's, and `certainty` puts
        both on one scale from 0 to 1.
        """
        return cell_frame(self._schema, self._table.index, self._fills, self._values)

    def explain(
        self, row: Any = NOT_GIVEN, column: Any = NOT_GIVEN, *, position: int | None = None
    ) -> Explanation:
        """Say why a missing cell got its value, or was left. `row` is an index label."""
        at, place = self._locate(row, column, position)
        cells = self._fills.columns[at]
        sheet = (
            None if cells.step[place] == Step.OVERRIDE else self._fill_again(int(cells.rows[place]))
        )
        label = self._table.index[cells.rows[place]]
        return explain_cell(
            self._schema.columns, at, self._fills, place, label, self._values[at][place], sheet
        )

    def override(
        self,
        row: Any = NOT_GIVEN,
        column: Any = NOT_GIVEN,
        value: Any = NOT_GIVEN,
        *,
        position: int | None = None,
    ) -> Result:
        """Return a Result in which one missing cell holds `value`, or is empty if that is None.

        No other cell changes.
        """
        if value is NOT_GIVEN:
            raise TypeError("override needs a value: result.override(row, column, value).")
        at, place = self._locate(row, column, position)
        found, cells = self._schema.columns[at], self._fills.columns[at]
        series, rows = (
            series_at(self._frame, self._places[found.name]),
            cells.rows[place : place + 1],
        )
        empty = pd.api.types.is_scalar(value) and pd.isna(value)
        array = (
            blanked(series, rows).array
            if empty
            else written(series, rows, holdable(found, series, value))
        )
        data = rebuilt(self._frame, {self._places[found.name]: array})
        step, reason = (Step.LEFT, "you left it empty") if empty else (Step.OVERRIDE, "you set it")
        fills = self._fills.with_cell(at, place, step, reason)
        values = series_at(data, self._places[found.name]).array.take(cells.rows)
        return replace(self, _frame=data, _fills=fills, _values={**self._values, at: values})

    def _locate(self, row: Any, column: Any, position: int | None) -> tuple[int, int]:
        """Return the column's position in the schema, and the cell's among that column's gaps."""
        if column is NOT_GIVEN or (row is NOT_GIVEN) == (position is None):
            raise TypeError("Name the cell as (row, column), or as (position=..., column=...).")
        find_column(self._places, column)
        at = self._schema.position(column)
        position = self._position_of(row) if position is None else position
        rows = len(self._table)
        if not isinstance(position, int | np.integer) or not -rows <= position < rows:
            raise IndexError(
                f"position={position!r} is not a row of this frame, which has {rows:,}."
            )
        position %= rows
        if not self._table.missing[at, position]:
            raise ValueError(
                f"The cell in column {column!r} at row {self._table.index[position]} was observed, "
                "not missing. result.cells lists the missing ones."
            )
        return at, int(np.searchsorted(self._fills.columns[at].rows, position))

    def _position_of(self, row: Any) -> int:
        index = self._table.index
        try:
            found = index.get_loc(row)
        except (KeyError, TypeError, pd.errors.InvalidIndexError):
            raise UnknownName(
                f"No row is labelled {row!r}. Use a label from the index, or give position=."
            ) from None
        matches = [found] if isinstance(found, int | np.integer) else np.arange(len(index))[found]
        if len(matches) != 1:
            raise ValueError(
                f"The row label {row!r} is ambiguous: {len(matches)} rows have it. "
                f"Give position= instead, such as one of {[int(at) for at in matches[:5]]}."
            )
        return int(matches[0])

    def __repr__(self) -> str:
        return overviews.result_text(self.summary)

    def _repr_html_(self) -> str:
        return overviews.result_html(self.summary)
