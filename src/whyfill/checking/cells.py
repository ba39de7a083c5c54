"""Tests of a cell on its own."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from whyfill.associations.time_order import TimeOrder, calendar_part
from whyfill.checking.breach import Breach, Test
from whyfill.columns import Column, Table

# Values are a closed set if fewer than this share of the fitted cells held one of a kind.
MOST_NOVELTY = 0.01
# A range is only known from so many cells, and each fewer widens it.
FEW_CELLS = 5


def check_column(
    at: int, column: Column, table: Table, order: TimeOrder | None
) -> Iterator[Breach]:
    if column.unusable or at in table.absent:
        return
    values = table.values[at]
    unread = np.isnan(values) & ~table.missing[at]
    # Later rows have later times, and may belong to new series.
    advances = column.is_date or calendar_part(column) or (order and at in order.sources)
    counts = column.frequencies
    if counts is not None and (counts == 1).sum() <= MOST_NOVELTY * column.count and not advances:
        unseen = (
            unread if column.is_label else np.isnan(column.level_codes(values)) & ~np.isnan(values)
        )
        reason = f"expected one of the {len(counts):,} values in the fitted rows"
        yield Breach(Test.UNSEEN, at, np.flatnonzero(unseen), reason)
    if column.is_label:
        return
    kind = "date" if column.is_date else "number"
    reason = f"this is not used as a {kind}; if it stands for a gap, list it in na_values"
    yield Breach(Test.UNREADABLE, at, np.flatnonzero(unread), reason)
    grid = column.grid
    usual = f"expected {column.show(grid.low)} to {column.show(grid.high)}"
    beyond = np.maximum(grid.low - values, values - grid.high) / (column.std or 1.0)
    wild = np.flatnonzero((values < column.fences[0]) | (values > column.fences[1]))
    reason = f"{usual}; this is a wild outlier, which no fill relies on"
    yield Breach(Test.OUTLIER, at, wild, reason, beyond[wild])
    if not advances:
        low, high = _plausible_range(column)
        strays = np.flatnonzero((values < low) | (values > high))
        yield Breach(Test.RANGE, at, strays, f"{usual}, as in the fitted rows", beyond[strays])


def _plausible_range(column: Column) -> tuple[float, float]:
    """New rows may pass each end by as much again as the last tenth of the fitted ones reach."""
    assert column.percentiles is not None
    grid, (lower, upper) = column.grid, column.percentiles[[10, -11]]
    doubt = (grid.high - grid.low) * FEW_CELLS / column.count + grid.step
    low = grid.low - (lower - grid.low) - doubt
    return max(low, 0.0) if grid.low >= 0 else low, grid.high + (grid.high - upper) + doubt
