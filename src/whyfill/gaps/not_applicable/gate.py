"""A gate: the rows in which a column does not apply, and leaving its cells there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations import Association
from whyfill.associations.time_order import Timeline
from whyfill.columns import Table
from whyfill.filling import Step, Worksheet
from whyfill.filling.limits import Limit


class Cause(StrEnum):
    SKIP_LOGIC = "skip logic"
    NOT_MEASURED = "not measured at the time"
    NOTHING_HAPPENED = "nothing happened"
    BLANK_MEANS_NONE = "blank means none"
    NO_CODE = "no code"


@dataclass(frozen=True, eq=False)
class Clause:
    """A column is one of `values`, or else lies below `low` or above `high`.

    With an infinite `low`, it only has to have a value.
    """

    column: int
    values: Floats | None = None
    low: float = -np.inf
    high: float = np.inf

    def holds(self, cells: Floats) -> Bools:
        if self.values is not None:
            return np.isin(cells, self.values)
        return (cells < self.low) | (cells > self.high)


@dataclass(frozen=True, eq=False)
class Spans:
    """When each series went unmeasured: before its `first` moment, and after `last` until `end`.

    A series is named by its values in `keys`, and by the levels of the index that are not times.
    """

    keys: tuple[int, ...]
    by_index: bool
    names: tuple[tuple[Any, ...], ...]
    first: Floats
    last: Floats
    end: Floats

    @cached_property
    def _places(self) -> dict[tuple[Any, ...], int]:
        return {name: at for at, name in enumerate(self.names)}

    def holds(self, table: Table, timeline: Timeline, rows: Ints) -> Bools:
        _, examples, which = np.unique(
            timeline.series[rows], return_index=True, return_inverse=True
        )
        names = series_names(table, rows[examples], self.keys, self.by_index)
        at = np.array([self._places.get(name, -1) for name in names], dtype=np.intp)[which]
        moments = timeline.moments[rows]
        ended = (moments > self.last[at]) & (moments <= self.end[at])
        return np.asarray((at >= 0) & ((moments < self.first[at]) | ended))


def series_names(
    table: Table, rows: Ints, keys: Sequence[int], by_index: bool
) -> list[tuple[Any, ...]]:
    index, times = table.index[rows], pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex
    levels = map(index.get_level_values, range(index.nlevels if by_index else 0))
    parts = [table.values[key, rows] for key in keys]
    parts += [level for level in levels if not isinstance(level, times)]
    return list(zip(*(part.tolist() for part in parts), strict=True)) or [()] * len(rows)


@dataclass(frozen=True, eq=False)
class Gate:
    """It is shut in the rows that meet all the `clauses`, lack all of `lacking` and lie in `spans`.

    With none of those, it is shut in every row.
    """

    association: Association
    cause: Cause
    reason: str
    clauses: tuple[Clause, ...] = ()
    lacking: tuple[int, ...] = ()
    spans: Spans | None = None

    @property
    def outranks_formulas(self) -> bool:
        """A living person has no age at death, but an unrecorded total may still be added up."""
        return self.cause in (Cause.SKIP_LOGIC, Cause.NOTHING_HAPPENED)

    def shut(
        self, table: Table, timeline: Timeline | None, rows: Ints, cells: Sequence[Floats]
    ) -> Bools:
        """Test some rows of a table, given the `cells` of each clause's column in them."""
        shut = np.ones(len(rows), dtype=bool)
        for clause, values in zip(self.clauses, cells, strict=True):
            shut &= clause.holds(values)
        for column in self.lacking:
            shut &= table.missing[column, rows]
        if self.spans:
            shut &= timeline is not None and self.spans.holds(table, timeline, rows)
        return shut

    def shut_gaps(self, table: Table, timeline: Timeline | None) -> Ints:
        """Return the rows whose observed cells show that the target's gap is to be left."""
        rows = np.flatnonzero(table.missing[self.association.target])
        cells = [table.values[clause.column, rows] for clause in self.clauses]
        return rows[self.shut(table, timeline, rows, cells)]

    def leave(self, sheet: Worksheet, *, filled: bool = False) -> None:
        """Leave the open cells that it shuts, or else those `filled` before its columns were."""
        target = self.association.target
        if not filled:
            rows = sheet.open_rows(target)
        else:
            late = sheet.missing[[clause.column for clause in self.clauses]].any(axis=0)
            rows = np.flatnonzero(late & (sheet.step[target] > Step.RULE))
        if len(rows) == 0:
            return
        if not sheet.switches.is_on(self.association):
            sheet.consult(self.association, rows)
            return
        if self.spans:
            sheet.consult(self.association, rows)
        cells = [sheet.read(clause.column, target, rows) for clause in self.clauses]
        shut = self.shut(sheet.table, sheet.timeline, sheet.rows[rows], cells)
        reason = f"{self.reason}, as this row is estimated to be" if filled else self.reason
        sheet.leave(target, rows[shut], reason, self.association.id)


@dataclass(frozen=True)
class KeepsGateOpen:
    """Someone who says how much they smoke is not guessed to be a non-smoker."""

    gate: Gate

    @property
    def targets(self) -> Sequence[int]:
        return [clause.column for clause in self.gate.clauses]

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        association = self.gate.association
        gated = association.target
        own = next(clause for clause in self.gate.clauses if clause.column == target)
        if (
            own.low == np.inf
            or not sheet.switches.is_on(association)
            or gated in sheet.switches.blocked(target)
        ):
            return
        sheet.read(gated, target, rows)
        binds = ~sheet.missing[gated, rows] & (gated not in sheet.table.absent)
        for other in (clause for clause in self.gate.clauses if clause.column != target):
            binds &= other.holds(sheet.read(other.column, target, rows))
        yield Limit(
            f"{sheet.columns[gated].label} having a value",
            association.id,
            np.where(binds, own.low, np.nan),
            np.where(binds, own.high, np.nan),
            lambda which, values: ~(binds[which, None] & own.holds(values)),
        )
