"""Putting a table's cells into a box of intervals, and narrowing it under several conditions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.columns import Column, Table
from whyfill.filling import Step, Worksheet
from whyfill.gaps.rules.comparing import last_place
from whyfill.gaps.rules.conditions import Condition
from whyfill.gaps.rules.quantities import ANYTHING, UNSEEN, Box, Interval, known_or


def observed_box(columns: Sequence[Column], table: Table, wanted: Iterable[int]) -> Box:
    """Return the table's observed cells."""
    box = Box({}, {at: table.missing[at] for at in wanted if at not in table.absent})
    for at in wanted:
        box.cells[at] = known_or(_with_unseen(columns[at], table.values[at], box.gaps.get(at)))
    return box


def box_of(
    sheet: Worksheet, target: int, rows: Ints, wanted: Sequence[int], *, usual: bool = False
) -> Box:
    """Return the firm cells as `target` sees them; it is itself unknown.

    With `usual`, other cells still to be filled are taken to stay within their observed range.
    """
    gaps = {at: sheet.missing[at, rows] for at in wanted if at not in sheet.table.absent}
    places = {at: _lattice(sheet.columns[at]) for at in wanted}
    box = Box({target: ANYTHING}, gaps, places)
    for at in (at for at in wanted if at != target):
        column = sheet.columns[at]
        values = sheet.read(at, target, rows, by_rule=True)
        loose = usual & (sheet.step[at, rows] != Step.LEFT) & sheet.missing[at, rows]
        room = np.where(loose, column.grid.low, -np.inf), np.where(loose, column.grid.high, np.inf)
        box.cells[at] = known_or(_with_unseen(column, values, gaps.get(at)), room)
    return box


def picked(box: Box, which: Ints, target: int, bounds: Interval) -> Box:
    """Return some rows of a box, each against [row, candidate] bounds on `target`."""
    cells = {
        at: (low[which, None], high[which, None])
        for at, (low, high) in box.cells.items()
        if at != target
    }
    gaps = {at: missing[which, None] for at, missing in box.gaps.items()}
    return replace(box, cells={**cells, target: bounds}, gaps=gaps)


def contracted(box: Box, conditions: Sequence[Condition]) -> Box:
    """Sweep to and fro, which carries bounds both ways along a chain such as a <= b <= c."""
    box = box.branch()
    with np.errstate(all="ignore"):
        for condition in [*conditions[:0:-1], *conditions, *conditions[-2::-1]]:
            condition.enforce(box)
    return box


def _lattice(column: Column) -> tuple[float, float]:
    return last_place(column), column.grid.offset if column.grid.unit > 1 else 0.0


def _with_unseen(column: Column, values: Floats, gaps: np.ndarray | None) -> Floats:
    if gaps is None or not column.is_label or not column.count:
        return values
    return np.where(np.isnan(values) & ~gaps, UNSEEN, values)
