"""`require` rules as ways to compute a cell, and as limits on a guess."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column
from whyfill.filling import Step, Worksheet
from whyfill.filling.derive import Derivation
from whyfill.filling.limits import Limit
from whyfill.gaps.rules.boxes import box_of, contracted, picked
from whyfill.gaps.rules.comparing import last_place
from whyfill.gaps.rules.conditions import AllOf, Among, AnyOf, Condition, Equal, Restated
from whyfill.gaps.rules.quantities import ANYTHING, Box, Interval, columns_in, known_or
from whyfill.gaps.rules.rule import Require

MOST_OFFERED = 200


@dataclass(frozen=True, eq=False)
class Clause:
    """One of the parts of a rule that must all hold. It binds only the columns in it."""

    rule: Require
    body: Condition
    where: Condition | None
    mentions: tuple[int, ...]

    @cached_property
    def condition(self) -> Condition:
        return self.body if self.where is None else AnyOf((self.where.negated(), self.body))

    @cached_property
    def columns(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(columns_in((self.body, self.where))))

    @property
    def named(self) -> list[int]:
        """Its columns in the order in which the rule's text names them, those of `where` last."""
        return sorted(self.columns, key=self.mentions.index)

    def derivations(self, columns: Sequence[Column]) -> Iterator[Derivation]:
        body = self.body.condition if isinstance(self.body, Restated) else self.body
        fixes = isinstance(body, Among) and body.wanted and len(body.values) == 1
        for target in dict.fromkeys(columns_in(body)) if fixes or isinstance(body, Equal) else ():
            sources = tuple(at for at in self.columns if at != target)
            solve = partial(self._solve, target, sources, columns[target])
            yield Derivation(target, sources, solve, Step.RULE, self.rule.name)

    def _solve(
        self, target: int, sources: Sequence[int], column: Column, inputs: Sequence[Floats]
    ) -> Floats:
        given = dict(zip(sources, map(known_or, inputs), strict=True))
        solved: Floats = np.array(np.nan)
        # Of two roots, the one with the column's usual sign is meant.
        for start in ((0.0, np.inf) if column.grid.high > 0 else (-np.inf, 0.0), ANYTHING):
            box = contracted(Box({**given, target: start}, exact=True), [self.condition])
            low, high = box.cells[target]
            single = np.isfinite(low) & np.isclose(low, high, rtol=1e-9, atol=0)
            solved = np.where(np.isnan(solved) & single, low, solved)
        return solved


def clauses_of(
    rule: Require, body: Condition, where: Condition | None, mentions: tuple[int, ...]
) -> Iterator[Clause]:
    if isinstance(body, AllOf):
        for part in body.parts:
            yield from clauses_of(rule, part, where, mentions)
    else:
        yield Clause(rule, body, where, mentions)


@dataclass(frozen=True, eq=False)
class Requirements:
    """The clauses that name one column, and all those `linked` to them through shared columns."""

    target: int
    own: tuple[Clause, ...]
    linked: tuple[Clause, ...]

    @property
    def targets(self) -> Sequence[int]:
        return [self.target]

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        """The column's own clauses bind. Beyond that, it leaves room for the cells still loose."""
        column = sheet.columns[target]
        firm = box_of(sheet, target, rows, _columns_of(self.own))
        offered = None if column.is_label else self._offered(column)
        for clause in self.own:
            allows = partial(_possible, clause.condition, firm, target)
            yield Limit(clause.rule.name, allows=allows, candidates=offered, binding=True)
        outlooks = [(firm, self.own)]
        others = [at for at in _columns_of(self.linked) if at != target]
        if (~sheet.firm[others][:, rows] & (sheet.step[others][:, rows] != Step.LEFT)).any():
            ahead = [box_of(sheet, target, rows, [target, *others], usual=u) for u in (False, True)]
            outlooks[:0] = [(box, self.linked) for box in ahead]
        names = " and ".join(dict.fromkeys(clause.rule.name for clause in self.own))
        description = f"leaving room for {names}"
        for box, clauses in outlooks:
            conditions = [clause.condition for clause in clauses]
            if not column.is_label:
                stretch = _nearest_stretch(
                    box, conditions, target, sheet.values[target, rows], column
                )
                yield Limit(description, None, *stretch)
            if box is not firm:
                yield Limit(description, allows=partial(_leaves_room, conditions, box, target))

    def span(self, sheet: Worksheet, rows: Ints) -> Interval:
        """Return the widest bounds that the finished rows allow the column."""
        box = box_of(sheet, self.target, rows, _columns_of(self.own))
        box = contracted(box, [clause.condition for clause in self.own])
        low, high = (np.where(box.failed, np.nan, end) for end in box.cells[self.target])
        return low, high

    def _offered(self, column: Column) -> Floats:
        """Values to fall back on where bounds cannot say what is allowed, as with x % 5 == 0."""
        grid = column.grid
        listed = [c.body.values for c in self.own if isinstance(c.body, Among) and c.body.wanted]
        spread = np.linspace(grid.low, grid.high, MOST_OFFERED) if column.count else np.empty(0)
        usual = np.empty(0) if column.percentiles is None else column.percentiles
        return np.concatenate([grid.nearest(spread), usual, *map(grid.rounded, listed)])


def requirements(clauses: Sequence[Clause]) -> dict[int, Requirements]:
    groups: list[tuple[set[int], list[Clause]]] = []
    for clause in clauses:
        joined = [group for group in groups if not group[0].isdisjoint(clause.columns)]
        groups = [group for group in groups if group[0].isdisjoint(clause.columns)]
        members = [*(member for group in joined for member in group[1]), clause]
        groups.append((set(clause.columns).union(*(group[0] for group in joined)), members))
    return {
        at: Requirements(at, tuple(c for c in members if at in c.columns), tuple(members))
        for columns, members in groups
        for at in columns
    }


def _columns_of(clauses: Sequence[Clause]) -> list[int]:
    return list(dict.fromkeys(at for clause in clauses for at in clause.columns))


def _possible(condition: Condition, box: Box, target: int, which: Ints, values: Floats) -> Bools:
    with np.errstate(all="ignore"):
        return np.broadcast_to(condition.possible(picked(box, which, target, values)), values.shape)


def _leaves_room(
    conditions: Sequence[Condition], box: Box, target: int, which: Ints, values: Floats
) -> Bools:
    tried = contracted(picked(box, which, target, values), conditions)
    return np.broadcast_to(~tried.failed, values.shape)


def _nearest_stretch(
    box: Box, conditions: Sequence[Condition], target: int, current: Floats, column: Column
) -> Interval:
    """Return the allowed stretch above or below each guess, whichever is nearer; NaN if none."""
    grid, found = column.grid, []
    margin = last_place(column) / 4
    for start in ((current - margin, np.inf), (-np.inf, current + margin)):
        side = box.branch()
        side.cells[target] = start
        side = contracted(side, conditions)
        low, high = (grid.rounded(np.where(side.failed, np.nan, end)) for end in side.cells[target])
        nearest = np.clip(current, low, high)
        outside = np.abs(nearest - np.clip(nearest, grid.low, grid.high))
        found.append(
            (low, high, np.nan_to_num(np.abs(nearest - current) + 1e3 * outside, nan=np.inf))
        )
    (up_low, up_high, up), (down_low, down_high, down) = found
    return np.where(up < down, up_low, down_low), np.where(up <= down, up_high, down_high)
