"""The outcome of filling, kept as arrays over each column's missing cells."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.filling.worksheet import Step, Worksheet


@dataclass(frozen=True, eq=False)
class ColumnFills:
    """One entry per missing cell, by rising row. `reason` is a position in `Fills.reasons`."""

    rows: Ints
    values: Floats
    step: Ints
    reason: Ints
    low: Floats
    high: Floats
    probability: Floats


@dataclass(frozen=True, eq=False)
class Fills:
    columns: dict[int, ColumnFills]
    reasons: tuple[str, ...]

    def with_cell(self, column: int, place: int, step: Step, reason: str) -> Fills:
        """Return the fills with one cell put down to a person's choice, with no estimate."""
        cells = copy.deepcopy(self.columns[column])
        reasons = tuple(dict.fromkeys([*self.reasons, reason]))
        cells.step[place], cells.reason[place] = step, reasons.index(reason)
        cells.values[place] = cells.low[place] = cells.high[place] = cells.probability[place] = (
            np.nan
        )
        return Fills({**self.columns, column: cells}, reasons)


def collect(sheets: Iterable[Worksheet]) -> Fills:
    """Keep the missing cells of finished worksheets, letting go of each sheet in turn."""
    reasons: dict[str, int] = {}
    parts: dict[int, list[ColumnFills]] = {}
    for sheet in sheets:
        for text in sorted(sheet.reasons):
            reasons.setdefault(text, len(reasons))
        renumbered = np.array([reasons[text] for text in sheet.reasons], np.int32)
        for at in np.flatnonzero(sheet.missing.any(axis=1)).tolist():
            gaps = np.flatnonzero(sheet.missing[at])
            values = sheet.values[at][gaps]
            part = ColumnFills(
                sheet.rows[gaps],
                values,
                sheet.step[at][gaps],
                renumbered[sheet.reason[at][gaps]],
                np.minimum(sheet.low[at][gaps], values),
                np.maximum(sheet.high[at][gaps], values),
                sheet.probability[at][gaps],
            )
            parts.setdefault(at, []).append(part)
        del sheet
    return Fills({at: _joined(parts.pop(at)) for at in sorted(parts)}, tuple(reasons))


def _joined(parts: list[ColumnFills]) -> ColumnFills:
    if len(parts) == 1:
        return parts[0]
    names = [field.name for field in fields(ColumnFills)]
    return ColumnFills(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
