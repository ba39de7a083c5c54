"""A frame as the engine sees it: a schema of columns, and a matrix of floats."""

from __future__ import annotations

import difflib
import hashlib
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats
from whyfill.columns.column import Column, DataType
from whyfill.columns.inference import learn_column
from whyfill.columns.labels import Labels
from whyfill.columns.na_values import find_gaps

MOST_COLUMNS = 2000
IGNORED = "it is ignored"


@dataclass(frozen=True, eq=False)
class Table:
    """Encoded cells, indexed [column, row].

    A value is NaN where the cell is `missing`, and also where it is present but unusable: an
    unseen label, a marker among numbers, or a column that the frame lacks.
    """

    values: Floats
    missing: Bools
    index: pd.Index
    absent: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha1(np.ascontiguousarray(self.values).data, usedforsecurity=False).digest()


@dataclass(frozen=True, eq=False)
class Schema:
    """The columns that a model knows, and the cells of each to treat as missing."""

    columns: tuple[Column, ...]
    na_values: Mapping[int, tuple[Any, ...]] = field(default_factory=dict)

    @cached_property
    def positions(self) -> dict[Hashable, int]:
        return {column.name: at for at, column in enumerate(self.columns)}

    def position(self, name: Hashable, role: str = "column") -> int:
        return find_column(self.positions, name, role)

    def encode(self, frame: pd.DataFrame) -> Table:
        """Encode any frame with the frozen constraints."""
        found, given = column_positions(frame), every_series(frame)
        values = np.full((len(self.columns), len(frame)), np.nan)
        missing = np.zeros(values.shape, dtype=bool)
        for at, column in enumerate(self.columns):
            if column.name in found:
                series = given[found[column.name]]
                missing[at] = find_gaps(series, self.na_values.get(at, ()))
                if column.datatype is not DataType.EMPTY:
                    values[at] = column.codec.encode(series)
                if at in self.na_values:
                    values[at, missing[at]] = np.nan
        absent = frozenset(at for name, at in self.positions.items() if name not in found)
        if self.columns and len(absent) == len(self.columns):
            raise ValueError(
                f"The frame has none of the model's columns, such as {self.columns[0].name!r}. "
                "Rename its columns, or fit a model on this frame."
            )
        return Table(values, missing, frame.index, absent)


def learn_schema(
    frame: pd.DataFrame,
    *,
    ignore: Iterable[Hashable] = (),
    types: Mapping[Hashable, str] | None = None,
    na_values: Mapping[Hashable, tuple[Any, ...]] | None = None,
) -> tuple[Schema, Table]:
    """Learn every column's constraints, and encode the frame on the way."""
    found = column_positions(frame)
    if len(found) > MOST_COLUMNS:
        raise ValueError(
            f"The frame has {len(found):,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Select the columns that you need, or check that the frame is not transposed."
        )
    ignored = {find_column(found, name, "ignore") for name in ignore}
    wanted = {find_column(found, n, "types"): read_datatype(n, t) for n, t in (types or {}).items()}
    markers = {find_column(found, n, "na_values"): v for n, v in (na_values or {}).items()}
    spellings = Counter(str(name) for name in found)
    values = np.empty((len(found), len(frame)))
    missing = np.empty(values.shape, dtype=bool)
    columns = []
    for (name, at), series in zip(found.items(), every_series(frame), strict=True):
        label = str(name) if spellings[str(name)] == 1 else repr(name)
        missing[at] = find_gaps(series, markers.get(at, ()))
        if at in ignored:
            column = Column(name, label, DataType.TEXT, Labels(()), unusable=IGNORED)
            learned, _ = learn_column(name, label, series.iloc[:1000], wanted.get(at))
            column, values[at] = replace(column, datatype=learned.datatype), np.nan
        elif at in markers:
            values[at] = np.nan
            present = ~missing[at]
            column, values[at, present] = learn_column(name, label, series[present], wanted.get(at))
        else:
            column, values[at] = learn_column(name, label, series, wanted.get(at))
        columns.append(column)
    return Schema(tuple(columns), markers), Table(values, missing, frame.index)


def series_at(frame: pd.DataFrame, position: int) -> pd.Series:
    return frame.iloc[:, position]


def every_series(frame: pd.DataFrame) -> list[pd.Series]:
    """A column at a time, `series_at` takes several times as long."""
    return [series for _, series in frame.items()]


def column_positions(frame: pd.DataFrame) -> dict[Hashable, int]:
    """Map each column's name to its position, refusing names that are repeated."""
    names = frame.columns.tolist()
    found = {name: at for at, name in enumerate(names)}
    if len(found) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise ValueError(
            f"Column names must be unique, but {', '.join(map(repr, repeated))} is repeated. "
            "Rename or drop the duplicates."
        )
    return found


def find_column(positions: Mapping[Hashable, int], name: Any, role: str = "column") -> int:
    """Return a column's position, or raise a ValueError that suggests the nearest name."""
    if pd.api.types.is_hashable(name) and name in positions:
        return positions[name]
    spelled = {str(known): known for known in positions}
    close = difflib.get_close_matches(str(name), spelled, n=1)
    listed = ", ".join(repr(known) for known in list(positions)[:12])
    remedy = (
        f"Did you mean {spelled[close[0]]!r}?"
        if close
        else f"The columns are {listed}{', ...' if len(positions) > 12 else '.'}"
    )
    raise UnknownName(
        f"Unknown column {name!r}{'' if role == 'column' else f' in {role}'}. {remedy}"
    )


class UnknownName(KeyError, ValueError):
    """A column, row or association that does not exist. Catch it as either base class."""

    def __str__(self) -> str:
        return str(self.args[0])


def read_datatype(name: Hashable, spelled: object) -> DataType:
    if str(spelled).upper() not in DataType.__members__:
        raise ValueError(
            f"Unknown type {spelled!r} for {name!r}. The types are {', '.join(DataType)}."
        )
    return DataType(str(spelled).upper())
