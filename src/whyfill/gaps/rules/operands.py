"""What the sides of a comparison can be, and how each kind is put on a number line."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from whyfill.columns import Column
from whyfill.columns.dates import Durations
from whyfill.columns.numbers import Numbers
from whyfill.gaps.rules.quantities import Cell, Number, Quantity, Rising, Sum

Unit = Literal["number", "date", "duration"]


@dataclass(frozen=True)
class Measure:
    """Dates and durations are in seconds. `like` is a column that shows how to read a date."""

    node: ast.expr
    quantity: Quantity
    unit: Unit = "number"
    like: Column | None = None


@dataclass(frozen=True)
class Label:
    node: ast.expr
    column: int


@dataclass(frozen=True)
class Typed:
    """A value typed into the rule. What it means depends on what it stands beside."""

    node: ast.expr
    value: Any


Operand = Measure | Label | Typed

SUMS: dict[tuple[Unit, bool, Unit], Unit] = {
    ("number", False, "number"): "number",
    ("number", True, "number"): "number",
    ("duration", False, "duration"): "duration",
    ("duration", True, "duration"): "duration",
    ("date", False, "duration"): "date",
    ("date", True, "duration"): "date",
    ("duration", False, "date"): "date",
    ("date", True, "date"): "duration",
}
EXAMPLES = {"number": "12.5", "date": "'2024-01-31'", "duration": "'30 days'"}


def operand_of(node: ast.expr, at: int, column: Column) -> Operand:
    """Return a column as its owner sees it: a clock as 1345, not as minutes."""
    codec, cell = column.codec, Cell(at)
    if column.is_label:
        return Label(node, at)
    if not isinstance(codec, Numbers):
        return Measure(node, cell, "duration" if isinstance(codec, Durations) else "date", column)
    if codec.clock:
        return Measure(node, Rising(cell, _as_clock, _as_minutes))
    return Measure(node, Sum(cell, Number(float(codec.origin))) if codec.origin else cell)


def _as_clock(minutes: Any) -> Any:
    return minutes + 40 * np.floor(minutes / 60)


def _as_minutes(clock: Any) -> Any:
    minutes = 60 * (clock // 100) + np.minimum(clock % 100, 59.5)
    return np.where(np.isfinite(clock), minutes, clock)
