"""Tests of a cell on its own."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from whyfill.checking.breach import Breach, Test
from whyfill.columns import Column, DataType, Table

# New rows may pass the fitted range by this share of its width.
RANGE_ALLOWANCE = 0.5
# Labels are a closed set if fewer than this share of the fitted cells held one of a kind.
MOST_NOVELTY = 0.002


def check_column(at: int, column: Column, table: Table) -> Iterator[Breach]:
    if column.unusable or at in table.absent:
        return
    values = table.values[at]
    unread = np.flatnonzero(np.isnan(values) & ~table.missing[at])
    if column.is_label:
        assert column.frequencies is not None
        closed = (column.frequencies == 1).sum() <= MOST_NOVELTY * column.count
        if closed or column.datatype is DataType.CAT_TEXT:
            yield Breach(Test.LABEL, at, unread, "this label was in none of the fitted rows")
        return
    kind = "date" if column.is_date else "number"
    reason = f"expected a {kind}; if this stands for a gap, list it in na_values"
    yield Breach(Test.UNREADABLE, at, unread, reason)
    grid = column.grid
    beyond = np.maximum(grid.low - values, values - grid.high)
    wild = (values < column.fences[0]) | (values > column.fences[1])
    # Later rows have later dates.
    strays = beyond > RANGE_ALLOWANCE * (grid.high - grid.low)
    strays |= (values < 0) & (grid.low >= 0)
    strays &= ~wild & (not column.is_date and column.informative)
    usual = f"expected {column.show(grid.low)} to {column.show(grid.high)}"
    for test, rows, reason in (
        (
            Test.OUTLIER,
            np.flatnonzero(wild),
            f"{usual}; this is a wild outlier, which no fill relies on",
        ),
        (Test.RANGE, np.flatnonzero(strays), f"{usual}, as in the fitted rows"),
    ):
        yield Breach(test, at, rows, reason, beyond[rows] / (column.std or 1.0))
