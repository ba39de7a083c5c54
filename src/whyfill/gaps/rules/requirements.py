"""`require` rules as limits on a guess."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column
from whyfill.filling import Step, Worksheet
from whyfill.filling.limits import Limit
from whyfill.gaps.rules.boxes import box_of, contracted, picked
from whyfill.gaps.rules.clauses import Clause
from whyfill.gaps.rules.comparing import last_place, only_adds
from whyfill.gaps.rules.conditions import Among, Below, Condition, Equal, Restated, Unequal
from whyfill.gaps.rules.quantities import Box, Interval, Opaque, columns_in, nodes_in

MOST_OFFERED = 200
MOST_LOOKED_AHEAD = 16


@dataclass(frozen=True, eq=False)
class Requirements:
    """What all the `clauses` ask of one column."""

    target: int
    clauses: Sequence[Clause]

    @property
    def targets(self) -> Sequence[int]:
        return [self.target]

    @cached_property
    def _own(self) -> list[Clause]:
        return [clause for clause in self.clauses if self.target in clause.columns]

    @cached_property
    def _linked(self) -> list[Clause]:
        """Its own clauses, and the nearest of those that shared columns lead on to."""
        linked = list(self._own)
        while (room := len(self._own) + MOST_LOOKED_AHEAD - len(linked)) > 0:
            reached = set(_columns_of(linked))
            beyond = [
                c for c in self.clauses if c not in linked and reached.intersection(c.columns)
            ]
            if not beyond:
                break
            linked += beyond[:room]
        return linked

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        """The column's own clauses bind. Beyond that, it leaves room for the cells still loose."""
        column, current = sheet.columns[target], sheet.values[target, rows]
        firm = box_of(sheet, target, rows, _columns_of(self._own))
        offered = self._offered(column) if self._has_holes and not column.is_label else None
        for clause in self._own:
            allows = partial(_possible, clause.condition, firm, target)
            yield Limit(clause.rule.name, allows=allows, candidates=offered, binding=True)
        outlooks = [(firm, self._own, np.ones(len(rows), dtype=bool))]
        beside = [at for at in _columns_of(self._own) if at != target]
        loose = ~sheet.firm[beside][:, rows] & (sheet.step[beside][:, rows] != Step.LEFT)
        if loose.any():
            wanted = _columns_of(self._linked)
            outlooks[:0] = [
                (box_of(sheet, target, rows, wanted, usual=usual), self._linked, loose.any(axis=0))
                for usual in (False, True)
            ]
        description = (
            f"leaving room for {' and '.join(dict.fromkeys(c.rule.name for c in self._own))}"
        )
        for box, clauses, concerned in outlooks:
            outlook = _Outlook(box, [clause.condition for clause in clauses], target, concerned)
            if not column.is_label:
                yield Limit(description, None, *outlook.nearest_stretch(current, column))
            if box is not firm and (column.is_label or self._has_holes):
                yield Limit(description, allows=outlook.allows)
        # Where there is a choice, a fill on a bound should also pass the user's own float test.
        for clause in (clause for clause in self._own if isinstance(clause.body, Below)):
            allows = partial(_possible, clause.condition, replace(firm, exact=True), target)
            yield Limit(clause.rule.name, allows=allows)

    def span(self, sheet: Worksheet, rows: Ints) -> Interval:
        """Return the widest bounds that the finished rows allow the column."""
        box = box_of(sheet, self.target, rows, _columns_of(self._own))
        box = contracted(box, [clause.condition for clause in self._own])
        low, high = (
            np.where(box.failed | np.isinf(end), np.nan, end) for end in box.cells[self.target]
        )
        return low, high

    @cached_property
    def _has_holes(self) -> bool:
        """Whether bounds may fail to say what is allowed, as with x % 5 == 0."""
        conditions = tuple(clause.condition for clause in self._own)
        return any(columns_in(each).count(self.target) > 1 for each in conditions) or any(
            isinstance(node, Opaque | Among | Unequal | Restated)
            or (isinstance(node, Equal) and not (only_adds(node.left) and only_adds(node.right)))
            for node in nodes_in(conditions)
        )

    def _offered(self, column: Column) -> Floats:
        grid = column.grid
        listed = [c.body.values for c in self._own if isinstance(c.body, Among) and c.body.wanted]
        spread = np.linspace(grid.low, grid.high, MOST_OFFERED) if column.count else np.empty(0)
        return np.concatenate([grid.nearest(spread), *map(grid.rounded, listed)])


@dataclass(frozen=True, eq=False)
class _Outlook:
    """What some conditions leave open to the target, in the `concerned` rows of a box."""

    box: Box
    conditions: Sequence[Condition]
    target: int
    concerned: Bools

    def allows(self, which: Ints, values: Floats) -> Bools:
        allowed, asked = np.ones(values.shape, dtype=bool), self.concerned[which]
        tried = picked(self.box, which[asked], self.target, (values[asked], values[asked]))
        allowed[asked] = ~contracted(tried, self.conditions).failed
        return allowed

    def nearest_stretch(self, current: Floats, column: Column) -> Interval:
        """Return the allowed stretch above or below each guess, whichever is nearer; else NaN."""
        grid, rows = column.grid, np.flatnonzero(self.concerned)
        guess, margin, upwards = (
            current[rows, None],
            last_place(column) / 4,
            np.array([True, False]),
        )
        sides = (
            np.where(upwards, guess - margin, -np.inf),
            np.where(upwards, np.inf, guess + margin),
        )
        box = contracted(picked(self.box, rows, self.target, sides), self.conditions)
        low, high = (
            grid.rounded(np.where(box.failed, np.nan, end)) for end in box.cells[self.target]
        )
        nearest = np.clip(guess, low, high)
        outside = np.abs(nearest - np.clip(nearest, grid.low, grid.high))
        up, down = np.nan_to_num(np.abs(nearest - guess) + 1e3 * outside, nan=np.inf).T
        stretch = np.full((2, len(current)), np.nan)
        rises, stays = up < down, (up == 0) & (down == 0)
        stretch[:, rows] = np.where(rises, *low.T), np.where(rises | stays, *high.T)
        return stretch[0], stretch[1]


def _columns_of(clauses: Sequence[Clause]) -> list[int]:
    return list(dict.fromkeys(at for clause in clauses for at in clause.columns))


def _possible(condition: Condition, box: Box, target: int, which: Ints, values: Floats) -> Bools:
    with np.errstate(all="ignore"):
        possible = condition.possible(picked(box, which, target, (values, values)))
    return np.asarray(possible & np.isfinite(values))
