"""All that a model has learned, and the order of the steps that fill a table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfill import progress
from whyfill.arrays import Ints
from whyfill.associations import Association
from whyfill.associations.time_order import Timeline, TimeOrder
from whyfill.associations.toggles import Switches
from whyfill.columns import DataType, Schema, Table
from whyfill.columns.table import IGNORED
from whyfill.filling import Worksheet
from whyfill.filling.derive import Derivation, derive
from whyfill.filling.fills import Fills, collect
from whyfill.filling.limits import Constraint, settle
from whyfill.gaps.not_applicable.gate import Gate, KeepsGateOpen
from whyfill.gaps.rules import Rule
from whyfill.gaps.rules.rulebook import Rulebook
from whyfill.gaps.rules.settings import Settings
from whyfill.methods.exact import Exact
from whyfill.methods.method import Method
from whyfill.methods.pickling import PicklesFieldsOnly
from whyfill.methods.reconcile import reconcile
from whyfill.threads import one_blas_thread

CELLS_PER_SHEET = 2_000_000

Guesser = Callable[[Worksheet], None]


@dataclass(frozen=True, eq=False)
class Plan(PicklesFieldsOnly):
    """`wanted` holds the columns to fill, or is None for all of them."""

    schema: Schema
    wanted: frozenset[int] | None
    fill_all: bool
    time_order: TimeOrder | None
    exact: Exact
    method: Method
    gates: tuple[Gate, ...] = ()
    rules: tuple[Rule, ...] = ()

    def associations(self, target: int) -> Sequence[Association]:
        """List the associations into `target`. A date order or exclusion shares a pair's record."""
        with one_blas_thread():
            found = {a.id: a for a in self._exact_into.get(target, ())}
            found.update((a.id, a) for a in self.method.associations(target))
        return list(found.values())

    def timeline(self, table: Table) -> Timeline | None:
        return self.time_order.timeline(self.schema.columns, table) if self.time_order else None

    def fill(
        self,
        table: Table,
        switches: Switches,
        timeline: Timeline | None,
        guess: Guesser | None = None,
    ) -> Fills:
        """Fill the rows that have gaps, a sheet at a time. `guess` replaces the method's own."""
        gappy = np.flatnonzero(table.missing.any(axis=0))

        def sheets() -> Iterator[Worksheet]:
            for part, rows in enumerate(progress.track(self.parts(gappy), "Filling")):
                sheet = Worksheet(
                    self.schema.columns,
                    table,
                    rows,
                    switches,
                    timeline,
                    part=part,
                )
                yield self._work(sheet, guess or self.method.fill)

        return collect(sheets())

    def parts(self, rows: Ints) -> list[Ints]:
        """Split rows into as many as one sheet should hold."""
        size = max(10_000, CELLS_PER_SHEET // max(1, len(self.schema.columns)))
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    def explain(
        self, table: Table, row: int, switches: Switches, timeline: Timeline | None
    ) -> Worksheet:
        """Fill one row again, keeping notes."""
        sheet = Worksheet(
            self.schema.columns, table, np.array([row]), switches, timeline, explain=True
        )
        return self._work(sheet, self.method.fill)

    def _work(self, sheet: Worksheet, guess: Guesser) -> Worksheet:
        book = self.rulebook
        fillable = [setting for setting in book.settings if self._is_wanted(setting.target)]
        settings = Settings(sheet, fillable, book.constraints)
        with one_blas_thread():
            self._work_exactly(sheet, settings)
            sheet.guessing = True
            guess(sheet)
            sheet.guessing = False
            for gate, rows in settings.gates():
                limits = [*book.constraints.get(gate, ()), *self._constraints.get(gate, ())]
                settle(sheet, gate, rows, limits)
                settings.apply()
                self._derive(sheet, settings, self._derivations)
            reconcile(sheet, self._derivations, book.constraints, self._constraints)
            for skipped in self._skip_logic:
                skipped.leave(sheet, filled=True)
            book.trim_intervals(sheet)
        return sheet

    def _work_exactly(self, sheet: Worksheet, settings: Settings) -> None:
        """Settle the cells that need no guess: by the user's rules, then by what was learned."""
        gappy = np.flatnonzero(sheet.missing.any(axis=1)).tolist()
        for target in (at for at in gappy if not self._is_wanted(at)):
            sheet.leave(target, sheet.open_rows(target), self.why_not_filled(target) or "")
        settings.apply()
        self._derive(sheet, settings, self.rulebook.derivations)
        for target in gappy:
            if reason := self.why_not_filled(target):
                sheet.leave(target, sheet.open_rows(target), reason)
        for gate in (gate for gate in self.gates if gate.outranks_formulas):
            gate.leave(sheet)
        self._derive(sheet, settings, self._derivations)
        for gate in (gate for gate in self.gates if not gate.outranks_formulas):
            gate.leave(sheet)

    def _derive(
        self, sheet: Worksheet, settings: Settings, derivations: Sequence[Derivation]
    ) -> None:
        derive(sheet, derivations, self.rulebook.constraints)
        while settings.apply():
            derive(sheet, derivations, self.rulebook.constraints)

    def _is_wanted(self, target: int) -> bool:
        listed = self.wanted is None or target in self.wanted
        return listed and self.schema.columns[target].unusable != IGNORED

    def why_not_filled(self, target: int) -> str | None:
        """Say why a whole column is left, if it is. A rule may still fill a wanted one."""
        column = self.schema.columns[target]
        if self.wanted is not None and target not in self.wanted:
            return "it is not among the columns to fill"
        hopeless = (
            column.datatype is DataType.EMPTY or column.count == 0 or column.unusable == IGNORED
        )
        return column.unusable if hopeless or not self.fill_all else None

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.rules, self.schema)

    @cached_property
    def _skip_logic(self) -> list[Gate]:
        return [gate for gate in self.gates if gate.clauses]

    @cached_property
    def _exact_into(self) -> dict[int, list[Association]]:
        into: dict[int, list[Association]] = {}
        for association in [*(gate.association for gate in self.gates), *self.exact.associations()]:
            into.setdefault(association.target, []).append(association)
        return into

    @cached_property
    def _derivations(self) -> list[Derivation]:
        return [*self.rulebook.derivations, *self.exact.derivations()]

    @cached_property
    def _constraints(self) -> dict[int, list[Constraint]]:
        return by_target([*map(KeepsGateOpen, self._skip_logic), *self.exact.constraints()])


def by_target(constraints: Iterable[Constraint]) -> dict[int, list[Constraint]]:
    grouped: dict[int, list[Constraint]] = {}
    for constraint in constraints:
        for target in constraint.targets:
            grouped.setdefault(target, []).append(constraint)
    return grouped
