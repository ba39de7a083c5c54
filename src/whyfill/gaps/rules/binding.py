"""Turning a rule's syntax tree into a condition on a table's columns."""

from __future__ import annotations

import ast
from itertools import pairwise

import numpy as np

from whyfill.gaps.rules import comparing
from whyfill.gaps.rules import quantities as q
from whyfill.gaps.rules.arithmetic import ArithmeticBinder
from whyfill.gaps.rules.conditions import AllOf, Among, AnyOf, Condition, WasMissing
from whyfill.gaps.rules.operands import (
    Label,
    Measure,
    Operand,
    Typed,
)

GAP_TESTS = {"isna": True, "isnull": True, "notna": False, "notnull": False}


class Binder(ArithmeticBinder):
    """Adds comparisons and logic to the arithmetic."""

    def bind(self) -> Condition:
        condition = self._condition(self.source.tree, 0)
        if not self.mentions:
            raise self.source.error(
                self.source.tree, "It names no column. Names go bare or in backticks."
            )
        return condition

    def _condition(self, node: ast.expr, depth: int) -> Condition:
        depth = self._deeper(node, depth)
        match node:
            case ast.BoolOp(op, values):
                parts = tuple(self._condition(value, depth) for value in values)
                return AllOf(parts) if isinstance(op, ast.And) else AnyOf(parts)
            case ast.UnaryOp(ast.Not() | ast.Invert(), inner):
                return self._condition(inner, depth).negated()
            case ast.Compare(first, ops, rest):
                links = zip(ops, pairwise([first, *rest]), strict=True)
                return AllOf(tuple(self._compare(a, op, b, depth) for op, (a, b) in links))
            case ast.Call(ast.Attribute(ast.Name() as name, test), [], []) if test in GAP_TESTS:
                return WasMissing(self._position(name), GAP_TESTS[test])
            case ast.Call(ast.Attribute(inner, "isin"), [listed], []):
                return self._compare(inner, ast.In(), listed, depth)
            case ast.Call(ast.Attribute(inner, "between"), [low, high], []):
                pairs = (low, inner), (inner, high)
                return AllOf(tuple(self._compare(a, ast.LtE(), b, depth) for a, b in pairs))
        operand = self._operand(node, depth)
        if isinstance(operand, Label) and set(self._levels(operand)) <= {True, False}:
            return self._among(operand, [Typed(node, True)])
        raise self.source.error(
            node, "This is not a condition. Compare it with something, as in x > 0."
        )

    def _compare(
        self, one: ast.expr, op: ast.cmpop, other: ast.expr, depth: int, *, rounded: bool = True
    ) -> Condition:
        if isinstance(op, ast.NotEq | ast.NotIn):
            positive = ast.Eq() if isinstance(op, ast.NotEq) else ast.In()
            return self._compare(one, positive, other, depth, rounded=False).negated()
        if isinstance(op, ast.Is | ast.IsNot):
            raise self.source.error(other, "Write == to compare, or x.isna() to test for a gap.")
        left = self._operand(one, depth)
        if isinstance(other, ast.List | ast.Tuple | ast.Set) and isinstance(op, ast.Eq | ast.In):
            return self._among(left, [self._operand(item, depth) for item in other.elts])
        if isinstance(op, ast.In):
            raise self.source.error(other, "A list must follow in, as in x in [1, 2].")
        right = self._operand(other, depth)
        if isinstance(op, ast.Gt | ast.GtE) or (isinstance(op, ast.Eq) and isinstance(left, Typed)):
            left, right = right, left
        if isinstance(op, ast.Eq) and isinstance(left, Label) and isinstance(right, Typed):
            return self._among(left, [right])
        sides = self._on_one_line(left, right)
        if isinstance(op, ast.Eq):
            return comparing.equal(*sides, self.columns, rounded=rounded)
        return comparing.below(*sides, self.columns, strict=isinstance(op, ast.Lt | ast.Gt))

    def _among(self, operand: Operand, items: list[Operand]) -> Condition:
        values = []
        for item in items:
            if not isinstance(item, Typed):
                raise self.source.error(item.node, "A list may hold only numbers and quoted text.")
            if isinstance(operand, Label):
                values.append(self._code(operand.column, item))
            else:
                values.append(self._on_one_line(operand, item)[1].bounds(q.Box({}))[0])
        listed = np.unique(np.array(values, dtype=float))
        side = (
            q.Cell(operand.column)
            if isinstance(operand, Label)
            else self._measure(operand).quantity
        )
        return Among(side, listed[~np.isnan(listed)])

    def _code(self, at: int, typed: Typed) -> float:
        code = self.columns[at].codec.parse(typed.value)
        if np.isnan(code):
            self.needs.labels.append((at, typed.value, self.source, typed.node))
        return code

    def _on_one_line(self, left: Operand, right: Operand) -> tuple[q.Quantity, q.Quantity]:
        pair = left, right
        texts = [side for side in pair if isinstance(side, Label) and self._holds_text(side)]
        if texts and not any(isinstance(side, Measure) for side in pair):
            return self._ranked(pair, texts[0])
        beside = next((side for side in pair if isinstance(side, Measure)), None)
        one, other = (self._measure(side, beside) for side in pair)
        if one.unit != other.unit:
            raise self.source.error(
                other.node, f"A {one.unit} cannot be compared with a {other.unit}."
            )
        return one.quantity, other.quantity

    def _ranked(self, pair: tuple[Operand, Operand], text: Label) -> tuple[q.Quantity, q.Quantity]:
        """Number labels in a categorical's own order, or else alphabetically."""
        spelled = [
            [str(v) for v in (self._levels(side) if isinstance(side, Label) else [side.value])]
            for side in pair
            if not isinstance(side, Measure)
        ]
        ordered = getattr(self.columns[text.column].codec, "ordered", False)
        order = [*map(str, self._levels(text))] if ordered else []
        ranks = {
            v: at for at, v in enumerate(dict.fromkeys(order + sorted(spelled[0] + spelled[1])))
        }
        sides: list[q.Quantity] = []
        for side, values in zip(pair, spelled, strict=True):
            if isinstance(side, Label):
                sides.append(q.Coded(side.column, np.array([ranks[v] for v in values], float)))
            elif ordered and values[0] not in order:
                raise self.source.error(
                    side.node, f"This is not among the levels {', '.join(order)}."
                )
            else:
                sides.append(q.Number(ranks[values[0]]))
        return sides[0], sides[1]
