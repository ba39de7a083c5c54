"""The table: its shape, which rows are listed, and the few cells in view."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Ints
from whyfill.columns import DataType
from whyfill.explorer.outcome import Outcome
from whyfill.explorer.views.text import spell, usual_decimals

SAMPLED_ROWS = 60


class TableView:
    """Spells a frame's cells: as given until there is an outcome, then as filled."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame
        spread = np.linspace(0, len(frame) - 1, min(len(frame), SAMPLED_ROWS)).astype(int)
        self._sample = frame.iloc[spread]
        self._decimals = [usual_decimals(series) for _, series in self._sample.items()]
        self._listed: tuple[Any, Ints] | None = None

    def shape(self, name: str | None) -> dict[str, Any]:
        columns = [
            {"name": str(label), "longest": _longest(series.array, decimals)}
            for (label, series), decimals in zip(self._sample.items(), self._decimals, strict=True)
        ]
        return {
            "name": name,
            "rows": len(self._frame),
            "longest_label": _longest(self._sample.index),
            "columns": columns,
            "types": [str(datatype) for datatype in DataType if datatype is not DataType.EMPTY],
        }

    def window(
        self, outcome: Outcome | None, listing: dict[str, Any], rows: list[int], columns: list[int]
    ) -> dict[str, Any]:
        listed = self._listing(outcome, listing)
        return {
            "total": len(listed),
            "start": rows[0],
            "first_column": columns[0],
            "rows": self.rows(outcome, listed[slice(*rows)].tolist(), range(*columns)),
        }

    def rank(self, outcome: Outcome | None, listing: dict[str, Any], row: int) -> int | None:
        """Return where a row is listed, if it is."""
        found = np.flatnonzero(self._listing(outcome, listing) == row)
        return int(found[0]) if len(found) else None

    def rows(
        self, outcome: Outcome | None, positions: Sequence[int], columns: Sequence[int]
    ) -> list[dict[str, Any]]:
        at = np.array(positions, dtype=np.intp)
        cells = [self._cells(outcome, at, column) for column in columns]
        return [
            {"position": position, "label": spell(label), "cells": own}
            for position, label, *own in zip(positions, self._frame.index[at], *cells, strict=True)
        ]

    def _cells(self, outcome: Outcome | None, rows: Ints, column: int) -> list[dict[str, Any]]:
        values = (outcome.data if outcome else self._frame).iloc[:, column].array[rows]
        if outcome:
            marks, changed = outcome.marks(rows, column), outcome.changed[rows, column].tolist()
        else:
            marks = np.where(values.isna(), "pending", "observed").tolist()
            changed = [False] * len(rows)
        return [
            {"text": spell(value, self._decimals[column]), "mark": mark, "changed": moved}
            for value, mark, moved in zip(values, marks, changed, strict=True)
        ]

    def _listing(self, outcome: Outcome | None, listing: dict[str, Any]) -> Ints:
        kept = self._listed
        key = (outcome, outcome and id(outcome.flags), listing)
        if kept is None or kept[0] != key:
            rows = _list_rows(outcome, **listing) if outcome else np.arange(len(self._frame))
            self._listed = kept = (key, rows)
        return kept[1]


def _longest(values: Iterable[Any], decimals: int | None = None) -> str:
    return max((spell(value, decimals) for value in values), key=len, default="")


def _list_rows(outcome: Outcome, keep: str, column: int | None, uncertain_first: bool) -> Ints:
    if keep == "all":
        rows = np.arange(len(outcome.data))
    elif keep == "flagged":
        rows = np.array(sorted(set().union(*outcome.flags.values())), dtype=np.intp)
    else:
        cells = outcome.missing if keep == "gaps" else outcome.missing & ~outcome.filled
        rows = np.flatnonzero(cells.any(axis=1) if column is None else cells[:, column])
    if not uncertain_first:
        return rows
    fills = outcome.result.cells
    if column is not None:
        fills = fills[fills["column"].isin([outcome.data.columns[column]])]
    least = np.full(len(outcome.data), np.inf)
    np.fmin.at(least, fills["position"].to_numpy(np.intp), fills["certainty"].to_numpy(float))
    ordered: Ints = rows[np.argsort(least[rows], kind="stable")]
    return ordered
