"""Making a row's guesses agree with each other and with its observed cells.

Guesses are made firm one column at a time. Each is first moved to within the limits that the
firm cells set, and whatever then follows exactly replaces the guesses that remain.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations import Association
from whyfill.associations.date_order import DateOrder
from whyfill.associations.exclusion import Exclusion
from whyfill.associations.formula import Equation, Formula
from whyfill.associations.lookup import Lookup
from whyfill.columns import Column
from whyfill.filling import Step, Worksheet
from whyfill.filling.derive import Derivation, derive
from whyfill.filling.limits import Constraint, Limit, settle

MOST_TRIED_VALUES = 400


def reconcile(
    sheet: Worksheet,
    derivations: Sequence[Derivation],
    rules: Mapping[int, Sequence[Constraint]],
    learned: Mapping[int, Sequence[Constraint]],
) -> None:
    for target in _settling_order(sheet, derivations):
        rows = sheet.loose_rows(target)
        if len(rows):
            settle(sheet, target, rows, [*rules.get(target, ()), *learned.get(target, ())])
            derive(sheet, derivations, rules, changed=target)


def _settling_order(sheet: Worksheet, derivations: Sequence[Derivation]) -> list[int]:
    """Keys before what they give, and coarse columns before the fine ones that can absorb them."""
    live = [d for d in derivations if d.association is None or sheet.switches.is_on(d.association)]
    keys = {d.sources[0] for d in live if d.step is Step.LOOKUP}
    derivable = {d.target for d in live}

    def rank(at: int) -> tuple[bool, bool, float, str]:
        size = _value_count(sheet.columns[at])
        return (
            at not in keys,
            at not in keys and at in derivable,
            -size if at in keys else size,
            sheet.columns[at].label,
        )

    return sorted(np.flatnonzero(~sheet.firm.all(axis=1)).tolist(), key=rank)


def _value_count(column: Column) -> float:
    grid = column.grid
    if column.is_label or grid.values is not None:
        return column.level_count if grid.values is None else len(grid.values)
    return (grid.high - grid.low) / (grid.step or 1e-12) + 1


@dataclass(frozen=True)
class KeepsDateOrder:
    order: DateOrder

    @property
    def targets(self) -> Sequence[int]:
        return [self.order.association.target]

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        association = self.order.association
        if sheet.switches.is_on(association):
            other = sheet.read(association.sources[0], target, rows)
            low, high = (
                (other + self.order.gap, None)
                if self.order.later
                else (None, other - self.order.gap)
            )
            yield Limit(f"keeping to “{association.description}”", association.id, low, high)


@dataclass(frozen=True)
class AvoidsContradiction:
    exclusion: Exclusion

    @property
    def targets(self) -> Sequence[int]:
        return [self.exclusion.association.target]

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        association, barred = self.exclusion.association, self.exclusion.barred
        if not sheet.switches.is_on(association):
            return
        source = sheet.columns[association.sources[0]]
        levels = source.level_codes(sheet.read(association.sources[0], target, rows))

        def allows(which: Ints, values: Floats) -> Bools:
            given, tried = levels[which, None], sheet.columns[target].level_codes(values)
            unknown = np.isnan(given + tried)
            at = np.where(unknown, 0, given * barred.shape[1] + tried).astype(np.intp)
            return np.asarray(unknown | ~barred.take(at))

        yield Limit(
            f"avoiding a value never seen with this {source.label}", association.id, allows=allows
        )


@dataclass(frozen=True)
class KeyFitsLookup:
    """A guessed key must be one that gives the row's value; the value's own guess is a preference."""

    lookup: Lookup

    @property
    def targets(self) -> Sequence[int]:
        return self.lookup.association.sources

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        association = self.lookup.association
        if not sheet.switches.is_on(association):
            return
        for guesses in [False, True] if sheet.columns[association.target].is_label else [False]:
            given = sheet.read(association.target, target, rows, guesses=guesses)

            def allows(which: Ints, values: Floats, given: Floats = given) -> Bools:
                alike = len(values) > 1 and values.strides[0] == 0
                gives = self.lookup.solve([values[:1] if alike else values])
                return np.asarray((gives == given[which, None]) | np.isnan(given[which, None]))

            def nearest(which: Ints, fills: Floats, given: Floats = given) -> Floats:
                return self.lookup.keys_near(fills, given[which])

            description = f"agreeing with “{association.description}”"
            yield Limit(description, association.id, allows=allows, nearest=nearest)


@dataclass(frozen=True)
class LeavesRoomInFormula:
    """A guessed member must let the members still to be derived fall on valid values."""

    association: Association
    equation: Equation
    siblings: Mapping[int, Formula]

    @property
    def targets(self) -> Sequence[int]:
        return [self.association.target]

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        association, equation = self.association, self.equation
        if not sheet.switches.is_on(association):
            return
        description = f"leaving room for “{association.description}”"
        inputs = [sheet.read(source, target, rows) for source in association.sources]
        grids = [sheet.columns[source].grid for source in association.sources]
        if not equation.product or all(grid.low >= 0 for grid in grids):
            weights, _ = equation.solved_for(target)
            ends = [
                equation.solve(
                    target,
                    [
                        np.where(
                            np.isnan(values), grid.high if (weight > 0) == up else grid.low, values
                        )
                        for values, grid, weight in zip(inputs, grids, weights, strict=True)
                    ],
                )
                for up in (False, True)
            ]
            low, high = ends[::-1] if equation.product and equation.constant < 0 else ends
            own = sheet.columns[target].grid
            yield Limit(
                description, association.id, np.minimum(low, own.high), np.maximum(high, own.low)
            )
        result = equation.members[0]
        if equation.product and result != target and result in self.siblings:
            yield from self._divides_evenly(sheet, target, inputs, description)

    def _divides_evenly(
        self, sheet: Worksheet, target: int, inputs: list[Floats], description: str
    ) -> Iterator[Limit]:
        """Prefer a quantity at which the price that follows is in whole cents."""
        equation, grid = self.equation, sheet.columns[target].grid
        count = _value_count(sheet.columns[target])
        if count > MOST_TRIED_VALUES:
            return
        result = self.siblings[equation.members[0]]

        def allows(which: Ints, values: Floats) -> Bools:
            row = {s: v[which, None] for s, v in zip(self.association.sources, inputs, strict=True)}
            row[target] = values
            for member in equation.members[1:]:
                solved = equation.solve(member, [row[other] for other in equation.others(member)])
                row[member] = np.where(
                    np.isnan(row[member]), sheet.columns[member].grid.rounded(solved), row[member]
                )
            observed = row[equation.members[0]]
            miss = np.abs(result.solve([row[member] for member in equation.members[1:]]) - observed)
            return np.asarray(~(miss > result.tolerance + 1e-9 * np.abs(observed)))

        every = grid.nearest(np.linspace(grid.low, grid.high, round(count)))
        yield Limit(description, self.association.id, allows=allows, candidates=every)
