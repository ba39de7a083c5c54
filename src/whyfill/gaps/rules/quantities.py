"""Arithmetic on intervals, forwards and backwards.

A known cell is an interval of no width, and an unknown one is unbounded. Going forwards gives
what an expression could come to. Going backwards narrows the cells to those values that could
bring it within given bounds, which both solves equations and looks ahead to cells not yet filled.
NaN bounds mean that the expression is undefined, as 0 / 0 is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from functools import reduce
from typing import Any, Protocol

import numpy as np

from whyfill.arrays import Floats

Interval = tuple[Any, Any]
ANYTHING: Interval = (-np.inf, np.inf)
# The code of a label that is present, but is none of the column's levels.
UNSEEN = -1.0


@dataclass
class Box:
    """What each column could be, in arrays that broadcast together.

    Attributes:
        gaps: Which cells were missing in the frame, where that is known.
        places: Each column's last place and its offset, to which bounds are rounded inwards.
        exact: Allow nothing for rounding, or for the noise of binary fractions.
        failed: Where nothing is left.
    """

    cells: dict[int, Interval]
    gaps: Mapping[int, Any] = field(default_factory=dict)
    places: Mapping[int, tuple[float, float]] = field(default_factory=dict)
    exact: bool = False
    failed: Any = np.False_

    def branch(self) -> Box:
        return replace(self, cells=dict(self.cells))

    def narrow(self, column: int, low: Any, high: Any) -> None:
        if column in self.places:
            place, offset = self.places[column]
            low = offset + place * np.ceil((low - offset) / place)
            high = offset + place * np.floor((high - offset) / place)
        was_low, was_high = self.cells[column]
        known = was_low == was_high
        low = np.where(known, was_low, np.fmax(was_low, low))
        high = np.where(known, was_high, np.fmin(was_high, high))
        self.cells[column] = low, high
        self.failed = self.failed | (low > high)


def known_or(values: Floats, otherwise: Interval = ANYTHING) -> Interval:
    unknown = np.isnan(values)
    return np.where(unknown, otherwise[0], values), np.where(unknown, otherwise[1], values)


class Quantity(Protocol):
    def bounds(self, box: Box) -> Interval: ...

    def narrow(self, box: Box, low: Any, high: Any) -> None: ...


@dataclass(frozen=True)
class Number:
    value: float

    def bounds(self, box: Box) -> Interval:
        return np.float64(self.value), np.float64(self.value)

    def narrow(self, box: Box, low: Any, high: Any) -> None:
        pass


@dataclass(frozen=True)
class Cell:
    """A column's place on its number line, or its label's code."""

    column: int

    def bounds(self, box: Box) -> Interval:
        return box.cells[self.column]

    def narrow(self, box: Box, low: Any, high: Any) -> None:
        box.narrow(self.column, low, high)


@dataclass(frozen=True, eq=False)
class Coded:
    """The number that a label stands for."""

    column: int
    numbers: Floats

    def bounds(self, box: Box) -> Interval:
        low, high = box.cells[self.column]
        codes = np.where(low == high, low, UNSEEN).astype(np.intp)
        return known_or(np.append(self.numbers, np.nan)[codes])

    def narrow(self, box: Box, low: Any, high: Any) -> None:
        pass


@dataclass(frozen=True)
class Sum:
    left: Quantity
    right: Quantity

    def bounds(self, box: Box) -> Interval:
        (a, b), (c, d) = self.left.bounds(box), self.right.bounds(box)
        return a + c, b + d

    def narrow(self, box: Box, low: Any, high: Any) -> None:
        for part, other in ((self.left, self.right), (self.right, self.left)):
            least, most = other.bounds(box)
            part.narrow(box, low - most, high - least)


@dataclass(frozen=True)
class Product:
    left: Quantity
    right: Quantity

    def bounds(self, box: Box) -> Interval:
        return _times(self.left.bounds(box), self.right.bounds(box))

    def narrow(self, box: Box, low: Any, high: Any) -> None:
        for part, other in ((self.left, self.right), (self.right, self.left)):
            if isinstance(part, Number):
                continue
            least, most = other.bounds(box)
            ends = _times(_reciprocal(least, most), (low, high))
            free = ((least <= 0) & (most >= 0) & (low <= 0) & (high >= 0)) | (least == np.inf)
            part.narrow(box, *(np.where(free, np.nan, end) for end in ends))


@dataclass(frozen=True)
class Reciprocal:
    inner: Quantity

    def bounds(self, box: Box) -> Interval:
        return _reciprocal(*self.inner.bounds(box))

    def narrow(self, box: Box, low: Any, high: Any) -> None:
        least, most = self.inner.bounds(box)
        low = np.where(least >= 0, np.maximum(low, 0), low)
        high = np.where(most <= 0, np.minimum(high, 0), high)
        self.inner.narrow(box, *_reciprocal(low, high))


@dataclass(frozen=True)
class Size:
    """The absolute value."""

    inner: Quantity

    def bounds(self, box: Box) -> Interval:
        low, high = self.inner.bounds(box)
        return np.maximum(0, np.maximum(low, -high)), np.maximum(-low, high)

    def narrow(self, box: Box, low: Any, high: Any) -> None:
        least, most = self.inner.bounds(box)
        self.inner.narrow(box, np.where(least > -low, low, -high), np.where(most < low, -low, high))


@dataclass(frozen=True)
class Rising:
    """A function that rises from `start` on, with its inverse."""

    inner: Quantity
    function: Callable[[Any], Any]
    inverse: Callable[[Any], Any]
    start: float = -np.inf

    def bounds(self, box: Box) -> Interval:
        low, high = self.inner.bounds(box)
        low = np.where(high < self.start, np.nan, np.maximum(low, self.start))
        return self.function(low), self.function(high)

    def narrow(self, box: Box, low: Any, high: Any) -> None:
        least = self.function(np.float64(self.start))
        self.inner.narrow(box, *(self.inverse(np.maximum(end, least)) for end in (low, high)))


@dataclass(frozen=True)
class Opaque:
    """An operation, such as a remainder, that is worked out only once both sides are known."""

    left: Quantity
    right: Quantity
    function: Callable[[Any, Any], Any]

    def bounds(self, box: Box) -> Interval:
        (a, b), (c, d) = self.left.bounds(box), self.right.bounds(box)
        known, result = (a == b) & (c == d), self.function(a, c)
        return np.where(known, result, -np.inf), np.where(known, result, np.inf)

    def narrow(self, box: Box, low: Any, high: Any) -> None:
        pass


def negative(quantity: Quantity) -> Quantity:
    if isinstance(quantity, Number):
        return Number(-quantity.value)
    return Product(Number(-1.0), quantity)


def total(terms: list[Quantity]) -> Quantity:
    """Add in a balanced tree, so that a sum of many columns is not a deep one."""
    half = len(terms) // 2
    return Sum(total(terms[:half]), total(terms[half:])) if half else terms[0]


def power(base: Quantity, exponent: Quantity) -> Quantity:
    if not isinstance(exponent, Number) or exponent.value == 0:
        return Opaque(base, exponent, np.power)
    n = exponent.value
    if n < 0:
        return Reciprocal(power(base, Number(-n)))
    return Rising(
        Size(base) if n % 2 == 0 else base,
        lambda x: np.sign(x) * np.abs(x) ** n,
        lambda y: np.sign(y) * np.abs(y) ** (1 / n),
        -np.inf if n % 2 == 1 else 0.0,
    )


def nodes_in(node: object) -> Iterator[object]:
    """Walk a quantity or a condition, or a tuple of them."""
    if is_dataclass(node):
        yield node
        node = tuple(vars(node).values())
    for part in node if isinstance(node, tuple) else ():
        yield from nodes_in(part)


def columns_in(node: object) -> list[int]:
    """List its columns, once for each time that they occur."""
    return [part.column for part in nodes_in(node) if hasattr(part, "column")]


def as_line(quantity: Quantity, column: int) -> tuple[Quantity, Quantity] | None:
    """Rewrite a quantity as slope × column + rest, if it is a straight line in that column."""
    if column not in columns_in(quantity):
        return Number(0.0), quantity
    if isinstance(quantity, Cell):
        return Number(1.0), Number(0.0)
    if isinstance(quantity, Sum):
        left, right = as_line(quantity.left, column), as_line(quantity.right, column)
        return left and right and (Sum(left[0], right[0]), Sum(left[1], right[1]))
    if isinstance(quantity, Product):
        for part, factor in ((quantity.left, quantity.right), (quantity.right, quantity.left)):
            if column not in columns_in(factor) and (line := as_line(part, column)):
                return Product(line[0], factor), Product(line[1], factor)
    return None


def _times(left: Interval, right: Interval) -> Interval:
    if np.ndim(left[0]) == 0 and left[0] == left[1] == -1:
        return -right[1], -right[0]
    unsettled = (left[0] < left[1]) | (right[0] < right[1])
    corners = [np.where(unsettled & ((a == 0) | (b == 0)), 0.0, a * b) for a in left for b in right]
    return reduce(np.minimum, corners), reduce(np.maximum, corners)


def _reciprocal(low: Any, high: Any) -> Interval:
    zero, across = (low == 0) & (high == 0), (low < 0) & (high > 0)
    return (
        np.where(zero, np.inf, np.where(across | (high == 0), -np.inf, np.divide(1, high))),
        np.where(across | (low == 0), np.inf, np.divide(1, low)),
    )
