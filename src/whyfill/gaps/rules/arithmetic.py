"""Turning the sides of a rule's comparisons into quantities of a table's columns."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from whyfill.columns import Column
from whyfill.columns.table import IGNORED, UnknownName, find_column
from whyfill.gaps.rules import quantities as q
from whyfill.gaps.rules.operands import (
    EXAMPLES,
    SUMS,
    Label,
    Measure,
    Operand,
    Typed,
    Unit,
    operand_of,
)
from whyfill.gaps.rules.syntax import MOST_NESTING, Source

FUNCTIONS: dict[str, Callable[[q.Quantity], q.Quantity]] = {
    "abs": q.Size,
    "sqrt": lambda inner: q.power(inner, q.Number(0.5)),
    "exp": lambda inner: q.Rising(inner, np.exp, np.log),
    "log": lambda inner: q.Rising(inner, np.log, np.exp, 0.0),
    "log10": lambda inner: q.Rising(inner, np.log10, lambda y: 10.0**y, 0.0),
}
UNSUPPORTED = (
    "Rules do not support this. They may use columns, numbers, quoted text, comparisons, in, "
    f"and, or, not, + - * / ** // %, {', '.join(FUNCTIONS)}, and the methods isna, notna, isin "
    "and between."
)


@dataclass
class Needs:
    """What rules ask of columns beyond what was learned: further labels, or to hold numbers."""

    labels: list[tuple[int, Any, Source, ast.expr]] = field(default_factory=list)
    numbers: set[int] = field(default_factory=set)


class ArithmeticBinder:
    """Walks a syntax tree. Whatever it does not know is refused, and nothing is run.

    `mentions` gathers the columns in the order in which the text names them.
    """

    def __init__(self, text: str, columns: Sequence[Column], needs: Needs | None = None) -> None:
        self.source, self.columns, self.needs = Source(text), columns, needs or Needs()
        self.mentions: list[int] = []

    def _deeper(self, node: ast.expr, depth: int) -> int:
        if depth >= MOST_NESTING:
            raise self.source.error(
                node, f"It is nested more than {MOST_NESTING} deep. Split it up."
            )
        return depth + 1

    def _operand(self, node: ast.expr, depth: int) -> Operand:
        depth = self._deeper(node, depth)
        match node:
            case ast.Name():
                at = self._position(node)
                return operand_of(node, at, self.columns[at])
            case ast.Constant(None):
                raise self.source.error(node, "Write x.isna() to test for a gap.")
            case ast.Constant(str() as text):
                return Typed(node, text)
            case ast.Constant(int() | float() as number):
                if not abs(number) < 1e300:
                    raise self.source.error(node, "This number is too large.")
                return Typed(node, number)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, inner):
                operand = self._operand(inner, depth)
                if isinstance(op, ast.UAdd):
                    return operand
                if isinstance(operand, Typed) and not isinstance(operand.value, str):
                    return Typed(node, -operand.value)
                size = self._size(operand)
                return Measure(node, q.negative(size.quantity), size.unit)
            case ast.BinOp(_, ast.Add() | ast.Sub(), _):
                return self._sum(node, depth)
            case ast.BinOp(left, operator, right):
                return self._product(
                    node,
                    operator,
                    *(self._size(self._operand(side, depth)) for side in (left, right)),
                )
            case ast.Call(ast.Name(name), [inner], []) | ast.Call(
                ast.Attribute(inner, "abs" as name), [], []
            ) if name in FUNCTIONS:
                size = self._size(self._operand(inner, depth))
                return Measure(node, FUNCTIONS[name](size.quantity), size.unit)
        raise self.source.error(node, UNSUPPORTED)

    def _position(self, node: ast.Name) -> int:
        names: dict[Hashable, int] = {c.label: at for at, c in enumerate(self.columns)}
        names |= {c.name: at for at, c in enumerate(self.columns) if isinstance(c.name, str)}
        try:
            at = find_column(names, self.source.name(node))
        except UnknownName as error:
            raise self.source.error(node, f"{error} Text goes in quotes.") from None
        if self.columns[at].unusable == IGNORED:
            raise self.source.error(
                node, "This column is ignored. Take it out of ignore, or the rule."
            )
        self.mentions.append(at)
        return at

    def _sum(self, node: ast.expr, depth: int) -> Measure:
        first, later = node, []
        while isinstance(first, ast.BinOp) and isinstance(first.op, ast.Add | ast.Sub):
            later.append((isinstance(first.op, ast.Sub), first.right))
            first = first.left
        start = self._size(self._operand(first, depth), dates=True)
        terms, unit, like = [start.quantity], start.unit, start.like
        for minus, part in reversed(later):
            operand = self._operand(part, depth)
            term = self._size(operand, dates=True, like=like if unit == "date" and minus else None)
            if (unit, minus, term.unit) not in SUMS:
                raise self.source.error(
                    part,
                    f"A {unit} and a {term.unit} cannot be combined like this. "
                    f"A length of time is written as {EXAMPLES['duration']}.",
                )
            unit, like = SUMS[unit, minus, term.unit], like or term.like
            terms.append(q.negative(term.quantity) if minus else term.quantity)
        return Measure(node, q.total(terms), unit, like)

    def _product(self, node: ast.expr, op: ast.operator, left: Measure, right: Measure) -> Measure:
        one, other = left.quantity, right.quantity
        unit: Unit = "number" if left.unit == right.unit else "duration"
        match op:
            case ast.Mult():
                return Measure(node, q.Product(one, other), unit)
            case ast.Div():
                return Measure(node, q.Product(one, q.Reciprocal(other)), unit)
            case ast.Pow():
                return Measure(node, q.power(one, other))
            case ast.FloorDiv():
                return Measure(node, q.Opaque(one, other, np.floor_divide), unit)
            case ast.Mod():
                return Measure(node, q.Opaque(one, other, np.mod), left.unit)
        raise self.source.error(node, UNSUPPORTED)

    def _size(
        self, operand: Operand, *, dates: bool = False, like: Column | None = None
    ) -> Measure:
        """Return an operand of arithmetic, in which quoted text is a length of time."""
        if isinstance(operand, Typed) and isinstance(operand.value, str):
            dated = like is not None and not np.isnan(like.codec.parse(operand.value))
            beside = Measure(operand.node, q.Number(0), "date" if dated else "duration", like)
            return self._measure(operand, beside)
        measure = self._measure(operand)
        if measure.unit == "date" and not dates:
            raise self.source.error(
                operand.node, "Dates can only be compared, shifted and subtracted."
            )
        return measure

    def _measure(self, operand: Operand, beside: Measure | None = None) -> Measure:
        if isinstance(operand, Measure):
            return operand
        if isinstance(operand, Label):
            if self._holds_text(operand):
                raise self.source.error(
                    operand.node, "This column holds labels, not numbers or dates."
                )
            self.needs.numbers.add(operand.column)
            numbers = np.array(self._levels(operand), dtype=float)
            return Measure(operand.node, q.Coded(operand.column, numbers))
        unit, value, point = beside.unit if beside else "number", operand.value, np.nan
        if not isinstance(value, str):
            point = (
                float(value) if unit == "number" or (unit == "duration" and not value) else point
            )
        elif unit == "date" and beside and beside.like:
            point = beside.like.codec.parse(value)
        elif unit == "duration" and not value.strip().isdigit():
            with suppress(ValueError, OverflowError):
                point = pd.Timedelta(value).total_seconds()
        if np.isnan(point):
            raise self.source.error(
                operand.node, f"A {unit} is needed here, such as {EXAMPLES[unit]}."
            )
        return Measure(operand.node, q.Number(point), unit)

    def _levels(self, label: Label) -> list[Any]:
        column = self.columns[label.column]
        return list(column.codec.decode(np.arange(column.level_count, dtype=float)))

    def _holds_text(self, label: Label) -> bool:
        return not all(
            isinstance(v, int | float | np.number | np.bool_) for v in self._levels(label)
        )
