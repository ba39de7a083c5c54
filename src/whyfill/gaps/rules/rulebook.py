"""A model's rules, bound to its columns."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from whyfill.columns import Schema
from whyfill.filling import Step, Worksheet
from whyfill.filling.limits import Constraint
from whyfill.gaps.rules.arithmetic import Needs
from whyfill.gaps.rules.binding import Binder
from whyfill.gaps.rules.clauses import Clause, clauses_of
from whyfill.gaps.rules.requirements import Requirements
from whyfill.gaps.rules.rule import Constant, Require, Rule
from whyfill.gaps.rules.settings import Setting


class Rulebook:
    """Made afresh from the rules' text, which is all that a model stores."""

    def __init__(self, rules: Sequence[Rule], schema: Schema, needs: Needs | None = None) -> None:
        self.clauses: list[Clause] = []
        self.settings: list[Setting] = []
        for rule in rules:
            guard = None if rule.where is None else Binder(rule.where, schema.columns, needs)
            where = guard.bind() if guard else None
            if isinstance(rule, Require):
                binder = Binder(rule.condition, schema.columns, needs)
                body = binder.bind()
                mentions = (*binder.mentions, *(guard.mentions if guard else ()))
                self.clauses += clauses_of(rule, body, where, mentions)
                continue
            at = schema.position(rule.column, repr(rule))
            value = (
                schema.columns[at].codec.parse(rule.value) if isinstance(rule, Constant) else np.nan
            )
            self.settings.append(Setting(rule.name, at, value, where))
        self._requirements = {
            at: Requirements(at, self.clauses) for clause in self.clauses for at in clause.columns
        }
        self.constraints: dict[int, list[Constraint]] = {
            at: [found] for at, found in self._requirements.items()
        }
        self.derivations = [d for c in self.clauses for d in c.derivations(schema.columns)]

    def trim_intervals(self, sheet: Worksheet) -> None:
        """Keep the likely range of each guess within what the rules allow."""
        for at, found in self._requirements.items():
            rows, column = np.flatnonzero(sheet.step[at] >= Step.COMBINED), sheet.columns[at]
            if len(rows) and not column.is_label:
                low, high = map(column.grid.rounded, found.span(sheet, rows))
                for ends in (sheet.low, sheet.high):
                    kept = ends[at, rows]
                    ends[at, rows] = np.where(kept < low, low, np.where(kept > high, high, kept))
