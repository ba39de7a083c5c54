"""Parquet files, which keep their schema and metadata."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from whyfill.cli.formats.text import as_text
from whyfill.columns.writing import written
from whyfill.frames import exact_dtypes


class ParquetFile:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            try:
                self._table = pq.ParquetFile(file).read()
            except (pa.ArrowException, OSError) as error:
                raise ValueError(f"it is damaged, or is not Parquet ({error})") from error
        self.cells = self._table.to_pandas(types_mapper=exact_dtypes(), date_as_object=False)
        self.notes: list[str] = []

    def write(self, file: BinaryIO, fills: Mapping[Any, pd.Series]) -> None:
        """Write the table with `fills`, indexed by position in `cells`, in their columns."""
        table = self._table
        in_index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        places = [at for at, name in enumerate(table.column_names) if name not in in_index]
        for name, values in fills.items():
            at = places[self.cells.columns.get_loc(name)]
            filled = written(self.cells[name], values.index.to_numpy(), values.array)
            column, field = pa.array(pd.Series(filled), from_pandas=True), table.field(at)
            # A column of nothing but nulls takes the type of its fills.
            retyped = table.column(at).null_count == len(table) and (
                pa.types.is_null(field.type) or filled.dtype.kind != self.cells[name].dtype.kind
            )
            field = field.with_type(column.type) if retyped else field
            table = table.set_column(at, field, column.cast(field.type))
        pq.write_table(table, file)


def write_parquet(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Write any frame as a new file. A column that mixes types becomes text."""
    mixed = {
        name: as_text(column)
        for name, column in frame.items()
        if column.dtype == np.dtype(object)
        and pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer")
    }
    pq.write_table(pa.Table.from_pandas(frame.assign(**mixed), preserve_index=False), file)
