"""Conditions on a box of intervals: whether they could hold, and narrowing the box so they do."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Protocol

import numpy as np

from whyfill.arrays import Floats
from whyfill.gaps.rules.quantities import Box, Interval, Quantity

# Binary floats miss decimal sums by far less than this share of their size.
NOISE = 4e-15
# Dates are seconds, and must not pass a bound by even a microsecond.
MOST_OVERSHOOT = 4e-7
TINY = 1e-290


class Condition(Protocol):
    def possible(self, box: Box) -> Any:
        """Say where it could hold. With every cell known, that is where it does."""

    def enforce(self, box: Box) -> None:
        """Narrow the cells, losing no values under which it holds."""

    def negated(self) -> Condition: ...


def certain(condition: Condition, box: Box) -> Any:
    return ~condition.negated().possible(box)


@dataclass(frozen=True)
class Below:
    """left < right, or left <= right. As in pandas, only a negation holds of an undefined side.

    Sides that differ by less than `noise` are equal.
    """

    left: Quantity
    right: Quantity
    strict: bool
    if_undefined: bool = False
    noise: float = TINY

    def possible(self, box: Box) -> Any:
        low, high = self.left.bounds(box)[0], self.right.bounds(box)[1]
        undefined = np.isnan(low) | np.isnan(high)
        margin = 0.0 if box.exact and not self.strict else self._margin(high)
        return np.where(undefined, self.if_undefined, low <= high - margin)

    def enforce(self, box: Box) -> None:
        box.failed = box.failed | ~self.possible(box)
        low, high = self.left.bounds(box)[0], self.right.bounds(box)[1]
        self.left.narrow(box, -np.inf, high - self._margin(high))
        self.right.narrow(box, low + self._margin(low), np.inf)

    def negated(self) -> Condition:
        return Below(self.right, self.left, not self.strict, not self.if_undefined, self.noise)

    def _margin(self, edge: Any) -> Any:
        if self.strict:
            return self.noise + _noise(edge)
        return -self.noise - np.minimum(_noise(edge), MOST_OVERSHOOT)


@dataclass(frozen=True)
class Equal:
    """left == right, as nearly as the cells' rounding lets one tell.

    Attributes:
        blurs: How far rounding may have moved each column.
        slack: The part of that which is allowed for in narrowing: the result's own rounding.
    """

    left: Quantity
    right: Quantity
    blurs: tuple[tuple[int, float], ...] = ()
    slack: float = 0.0

    def possible(self, box: Box) -> Any:
        blurred = box.branch()
        for column, blur in self.blurs:
            low, high = box.cells[column]
            blurred.cells[column] = low - blur, high + blur
        (a, b), (c, d) = self.left.bounds(blurred), self.right.bounds(blurred)
        return (a <= d + _noise(d)) & (c <= b + _noise(b))

    def enforce(self, box: Box) -> None:
        box.failed = box.failed | ~self.possible(box)
        for side, other in ((self.left, self.right), (self.right, self.left)):
            side.narrow(box, *self._widened(other.bounds(box), box))

    def negated(self) -> Condition:
        return Unequal(self)

    def _widened(self, bounds: Interval, box: Box) -> Interval:
        low, high = bounds
        if box.exact:
            return bounds
        return low - self.slack - _noise(low), high + self.slack + _noise(high)


@dataclass(frozen=True)
class Unequal:
    equal: Equal

    def possible(self, box: Box) -> Any:
        (a, b), (c, d) = self.equal.left.bounds(box), self.equal.right.bounds(box)
        return (a < b) | (c < d) | ~self.equal.possible(box)

    def enforce(self, box: Box) -> None:
        left, right = self.equal.left, self.equal.right
        AnyOf((Below(left, right, True, True), Below(right, left, True, True))).enforce(box)

    def negated(self) -> Condition:
        return self.equal


@dataclass(frozen=True, eq=False)
class Among:
    """The quantity is one of the sorted `values`, or with `wanted` false, none of them."""

    quantity: Quantity
    values: Floats
    wanted: bool = True

    def possible(self, box: Box) -> Any:
        low, high = self.quantity.bounds(box)
        first, last = self._within(low, high)
        return first <= last if self.wanted else ~(first <= last) | (low < high)

    def enforce(self, box: Box) -> None:
        box.failed = box.failed | ~self.possible(box)
        if self.wanted:
            first, last = self._within(*self.quantity.bounds(box))
            noise = 0.0 if box.exact else 1.0
            self.quantity.narrow(box, first - noise * _noise(first), last + noise * _noise(last))

    def negated(self) -> Condition:
        return replace(self, wanted=not self.wanted)

    def _within(self, low: Any, high: Any) -> Interval:
        padded = np.append(self.values, np.nan)
        return (
            padded[np.searchsorted(self.values, low - _noise(low))],
            padded[np.searchsorted(self.values, high + _noise(high), side="right") - 1],
        )


@dataclass(frozen=True)
class WasMissing:
    """Whether the cell was a gap in the frame, whatever has been written into it since."""

    column: int
    wanted: bool = True

    def possible(self, box: Box) -> Any:
        return box.gaps[self.column] == self.wanted if self.column in box.gaps else np.True_

    def enforce(self, box: Box) -> None:
        box.failed = box.failed | ~self.possible(box)

    def negated(self) -> Condition:
        return WasMissing(self.column, not self.wanted)


@dataclass(frozen=True)
class AllOf:
    parts: tuple[Condition, ...]

    def possible(self, box: Box) -> Any:
        return reduce(np.logical_and, (part.possible(box) for part in self.parts), np.True_)

    def enforce(self, box: Box) -> None:
        for part in self.parts:
            part.enforce(box)

    def negated(self) -> Condition:
        return AnyOf(tuple(part.negated() for part in self.parts))


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Condition, ...]

    def possible(self, box: Box) -> Any:
        return reduce(np.logical_or, (part.possible(box) for part in self.parts), np.False_)

    def enforce(self, box: Box) -> None:
        branches = [box.branch() for _ in self.parts]
        for part, branch in zip(self.parts, branches, strict=True):
            part.enforce(branch)
        box.failed = reduce(np.logical_and, (branch.failed for branch in branches), np.True_)
        for column, before in list(box.cells.items()):
            if any(branch.cells[column] is not before for branch in branches):
                ends = [
                    [np.where(b.failed, np.nan, b.cells[column][end]) for b in branches]
                    for end in (0, 1)
                ]
                box.cells[column] = (
                    np.fmax(before[0], reduce(np.fmin, ends[0])),
                    np.fmin(before[1], reduce(np.fmax, ends[1])),
                )

    def negated(self) -> Condition:
        return AllOf(tuple(part.negated() for part in self.parts))


@dataclass(frozen=True)
class Restated:
    """A condition, with other `forms` of it in each of which some column occurs only once.

    Intervals cannot tell that the two nets in `net + net * rate` are one number.
    """

    condition: Condition
    forms: tuple[Condition, ...]

    def possible(self, box: Box) -> Any:
        return self.condition.possible(box)

    def enforce(self, box: Box) -> None:
        AllOf((self.condition, *self.forms)).enforce(box)

    def negated(self) -> Condition:
        return Restated(self.condition.negated(), tuple(form.negated() for form in self.forms))


def _noise(edge: Any) -> Any:
    return np.where(np.isfinite(edge), NOISE * np.abs(edge), 0.0)
