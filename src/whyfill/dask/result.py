"""Filling a Dask frame lazily, a partition at a time."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from whyfill import progress
from whyfill.associations import Kind
from whyfill.columns.labels import Labels
from whyfill.columns.numbers import Numbers
from whyfill.result import MOST_REASONS_SHOWN

if TYPE_CHECKING:
    from whyfill.model import Model


class LazyResult:
    """What `impute` returns for a Dask frame. Each partition gets the fills it would in pandas."""

    def __init__(self, model: Model, ddf: Any) -> None:
        self.model = model.learned_in_full(keep_rows=True)
        listed = self.model.associations
        if (listed["enabled"] & (listed["kind"] == Kind.TIME)).any():
            raise ValueError(
                "This model fills from neighbouring readings in time, which may lie in another "
                "partition. Use model.disable(kind='TIME'), or fill each series in pandas."
            )
        self._empty = self.model.impute(dd.utils.make_meta(ddf))
        optimized = ddf.optimize()
        self._partitions = optimized.to_delayed(optimize_graph=False)
        self._divisions = optimized.divisions if optimized.known_divisions else None
        # As one node of the graph, the model reaches each worker once and not once per partition.
        self._shared = dask.delayed(self.model, traverse=False)

    @cached_property
    def data(self) -> Any:
        """The filled Dask frame: the same index, columns, dtypes and partitions."""
        empty = self._empty.data
        growing = [
            column.name
            for column in self.model.schema.columns
            if column.name in empty
            and isinstance(dtype := empty[column.name].dtype, pd.CategoricalDtype)
            and isinstance(column.codec, Labels)
            and not set(column.codec.levels) <= set(dtype.categories)
        ]
        empty = dd.utils.clear_known_categories(empty, growing, index=False)
        return _frame_of(self._each("data"), empty, self._divisions)

    @cached_property
    def filled(self) -> Any:
        """Which cells are filled, as a boolean Dask frame."""
        return _frame_of(self._each("filled"), self._empty.filled, self._divisions)

    @cached_property
    def cells(self) -> Any:
        """A Dask frame with a row per missing cell. `position` counts through all partitions."""
        parts, start, types = [], 0, self._cell_types()
        for partition, cells in zip(self._partitions, self._each("cells"), strict=True):
            parts.append(dask.delayed(_placed)(cells, start, types))
            start = start + dask.delayed(len)(partition)
        return _frame_of(parts, self._empty.cells.astype(types), None)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per column, as in pandas. Reading this fills every partition."""
        summaries = dask.compute(*self._each("summary"))
        counts = sum(summary.drop(columns="why") for summary in summaries)
        reasons = zip(*(summary["why"] for summary in summaries), strict=True)
        return pd.DataFrame(counts).assign(why=list(map(_merged_reasons, reasons)))

    def explain(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(
            "A Dask result cannot explain or override one cell. Fill its row in pandas, which "
            "gives the same value: result.model.impute(rows.compute())."
        )

    override = explain

    def __repr__(self) -> str:
        return f"<whyfill result over {len(self._partitions):,} partitions, not yet computed>"

    def _cell_types(self) -> dict[str, type]:
        """Settle the dtypes that in pandas depend on which columns happen to have gaps."""
        dtypes = self._empty.data.dtypes
        columns = [column for column in self.model.schema.columns if column.name in dtypes]
        plain_ends = all(
            c.is_label or (isinstance(c.codec, Numbers) and c.codec.held_as == "float")
            for c in columns
        )
        plain_values = plain_ends and all(
            isinstance(dtype := dtypes[c.name], np.dtype) and dtype.kind in "fiu" for c in columns
        )
        ends = float if plain_ends else object
        return {"value": float if plain_values else object, "low": ends, "high": ends}

    def _each(self, part: str) -> list[Any]:
        return [dask.delayed(_of)(partition, self._shared, part) for partition in self._partitions]


def _frame_of(parts: list[Any], empty: pd.DataFrame, divisions: Any) -> Any:
    # Dask would otherwise turn every column of objects into strings.
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_delayed(parts, empty, divisions, verify_meta=False)


def _of(partition: pd.DataFrame, model: Model, part: str) -> pd.DataFrame:
    with progress.reporting(lambda *_: None):
        return getattr(model.impute(partition), part)


def _placed(cells: pd.DataFrame, start: int, types: dict[str, type]) -> pd.DataFrame:
    return cells.assign(position=cells["position"] + start).astype(types)


def _merged_reasons(by_partition: tuple[str, ...]) -> str:
    reasons = dict.fromkeys(reason for why in by_partition if why for reason in why.split("; "))
    return "; ".join(list(reasons)[:MOST_REASONS_SHOWN])
