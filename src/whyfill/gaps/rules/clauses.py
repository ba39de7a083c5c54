"""The parts of a `require` rule, and solving those that are equations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from whyfill.arrays import Floats, known
from whyfill.columns import Column
from whyfill.filling import Step
from whyfill.filling.derive import Derivation
from whyfill.gaps.rules.boxes import contracted
from whyfill.gaps.rules.conditions import AllOf, Among, AnyOf, Condition, Equal, Restated
from whyfill.gaps.rules.quantities import ANYTHING, Box, columns_in, known_or
from whyfill.gaps.rules.rule import Require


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

    @cached_property
    def _in_body(self) -> frozenset[int]:
        return frozenset(columns_in(self.body))

    @property
    def named(self) -> list[int]:
        """Its columns in the order in which the rule's text names them, those of `where` last."""
        return sorted(self.columns, key=self.mentions.index)

    def derivations(self, columns: Sequence[Column]) -> Iterator[Derivation]:
        body = self.body.condition if isinstance(self.body, Restated) else self.body
        fixes = isinstance(body, Among) and body.wanted and len(body.values) == 1
        if len(self.columns) == 1 or not (fixes or isinstance(body, Equal)):
            return
        for target in dict.fromkeys(columns_in(body)):
            sources = tuple(at for at in self.columns if at != target)
            solve = partial(self._solve, target, sources, columns[target])
            yield Derivation(target, sources, solve, Step.RULE, self.rule.name)

    def _solve(
        self, target: int, sources: Sequence[int], column: Column, inputs: Sequence[Floats]
    ) -> Floats:
        solved = np.full(len(inputs[0]), np.nan)
        needed = [v for at, v in zip(sources, inputs, strict=True) if at in self._in_body]
        rows = np.flatnonzero(known(np.zeros(len(solved)), *needed))
        if len(rows) == 0:
            return solved
        given = {at: known_or(values[rows]) for at, values in zip(sources, inputs, strict=True)}
        # Of two roots, the one with the column's usual sign is meant.
        for start in ((0.0, np.inf) if column.grid.high > 0 else (-np.inf, 0.0), ANYTHING):
            box = contracted(Box({**given, target: start}, exact=True), [self.condition])
            low, high = box.cells[target]
            single = np.isfinite(low) & np.isclose(low, high, rtol=1e-9, atol=0)
            solved[rows] = np.where(np.isnan(solved[rows]) & single, low, solved[rows])
        return solved


def clauses_of(
    rule: Require, body: Condition, where: Condition | None, mentions: tuple[int, ...]
) -> Iterator[Clause]:
    if isinstance(body, AllOf):
        for part in body.parts:
            yield from clauses_of(rule, part, where, mentions)
    else:
        yield Clause(rule, body, where, mentions)
