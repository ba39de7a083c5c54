"""The limits that each kind of exact association puts on a guess."""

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
from whyfill.associations.number_order import NumberOrder
from whyfill.filling import Worksheet
from whyfill.filling.limits import Limit

MOST_TRIED_VALUES = 400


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
class KeepsNumberOrder:
    """The bound never takes a fill outside its column's observed range."""

    order: NumberOrder

    @property
    def targets(self) -> Sequence[int]:
        return [self.order.association.target]

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        association, grid = self.order.association, sheet.columns[target].grid
        if sheet.switches.is_on(association):
            source = association.sources[0]
            other = sheet.columns[source].tamed(sheet.read(source, target, rows))
            bound = np.clip(other, grid.low, grid.high)
            end = np.where(np.isnan(bound), np.nan, grid.high if self.order.above else grid.low)
            low, high = (bound, end) if self.order.above else (end, bound)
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
    """A guessed key must give the row's value. If that is a guess too, it is a preference."""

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
        count = sheet.columns[target].value_count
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
