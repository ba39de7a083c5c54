"""Least-squares polynomials, one for each group of rows, with their leave-one-out misses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.columns import Column
from whyfill.columns.number_spelling import plain
from whyfill.columns.numbers import Numbers
from whyfill.methods.cascade.link import NUMBER_CERTAINTY, gain

HIGHEST_DEGREE = 3
SHAPES = ("constant", "line", "quadratic", "cubic")
POWERS = ("", "", "²", "³")


@dataclass(frozen=True, eq=False)
class Polynomials:
    """`coefficients` is [power, group], in x scaled so that `low` to `high` is -1 to 1."""

    low: float
    high: float
    coefficients: Floats

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    def at(self, x: Floats, groups: Ints | int = 0) -> Floats:
        """Evaluate. A curve stays level beyond the range it was learned on; a line goes on."""
        scaled = _scaled(x, self.low, self.high)
        if self.degree > 1:
            scaled = np.clip(scaled, -1, 1)
        total = np.zeros(len(x))
        for coefficient in self.coefficients[::-1]:
            total = total * scaled + coefficient[groups]
        return total

    def formula(self, source: Column, target: Column, group: int = 0) -> str:
        """Spell "y = 3 + 2 × x", or only name the shape where the units are not plain numbers."""
        centre, half = (self.low + self.high) / 2, (self.high - self.low) / 2
        if not (_is_plain(source) and _is_plain(target) and 1e-30 < half < 1e30):
            return f"{target.label} follows a {SHAPES[self.degree]} in {source.label}"
        # Far from zero the terms in x itself are huge and cancel, so x is counted from nearby.
        far = abs(centre) > (20 if self.degree == 1 else 2) * half
        origin = round(centre, -int(np.floor(np.log10(half)))) if far else 0.0
        name = f"({source.label} {_signed(-origin, 15)})" if origin else source.label
        reach, terms = abs(centre - origin) + half, []
        for power, scaled in enumerate(self._about((origin - centre) / half, group)):
            coefficient = scaled / half**power
            size = abs(coefficient) * reach**power / target.std
            if size > 1e-9:
                # Enough digits that working the formula by hand gives the fill back.
                digits = int(np.clip(4 + np.floor(np.log10(size)), 4, 15))
                factor = f" × {name}{POWERS[power]}" if power else ""
                terms.append(_signed(coefficient, digits) + factor)
        spelled = " ".join(terms) or "+ 0"
        return f"{target.label} = {'−' if spelled[0] == '−' else ''}{spelled[2:]}"

    def _about(self, point: float, group: int) -> list[float]:
        """Return a group's coefficients for powers of the scaled x's distance from `point`."""
        own = self.coefficients[:, group].tolist()
        return [
            sum(comb(k, power) * own[k] * point ** (k - power) for k in range(power, len(own)))
            for power in range(len(own))
        ]


def fit_polynomials(
    x: Floats, y: Floats, groups: Ints | None = None, group_count: int = 1
) -> tuple[Polynomials, Floats]:
    """Return the polynomials and their held-out misses. A higher degree must earn its place."""
    low, high = float(x.min()), float(x.max())
    middle, width = float(y.mean()), float(np.ptp(y)) or 1.0
    fits = _by_degree(_scaled(x, low, high), (y - middle) / width, groups, group_count)
    next(fits)
    coefficients, misses = next(fits)
    for higher, higher_misses in fits:
        losses = np.square(misses)
        if losses.max() > 1e-20 and gain(np.square(higher_misses), losses, NUMBER_CERTAINTY):
            coefficients, misses = higher, higher_misses
    coefficients = coefficients * width
    coefficients[0] += middle
    return Polynomials(low, high, coefficients), misses * width


def _by_degree(
    x: Floats, y: Floats, groups: Ints | None, group_count: int
) -> Iterator[tuple[Floats, Floats]]:
    """Yield the coefficients and leave-one-out misses of each degree from 0.

    Each degree adds one polynomial that is orthogonal, within every group, to those before it.
    """

    def dot(one: Floats, other: Floats) -> Floats:
        if groups is None:
            return np.array([one @ other])
        return np.bincount(groups, one * other, group_count).astype(float)

    of_row = 0 if groups is None else groups
    basis, powers = np.ones(len(x)), np.zeros((HIGHEST_DEGREE + 1, group_count))
    powers[0] = 1
    coefficients, residuals, leverage = np.zeros_like(powers), y, np.zeros(len(x))
    earlier: list[tuple[Floats, Floats, Floats]] = []
    for degree in range(HIGHEST_DEGREE + 1):
        if degree:
            basis, powers = x * basis, np.roll(powers, 1, axis=0)
        for other, other_powers, other_weight in earlier[-2:]:
            overlap = dot(basis, other) * other_weight
            basis, powers = basis - overlap[of_row] * other, powers - overlap * other_powers
        norm = dot(basis, basis)
        weight = np.divide(1, norm, out=np.zeros(group_count), where=norm > 1e-14)
        earlier.append((basis, powers, weight))
        slope = dot(basis, residuals) * weight
        coefficients = coefficients + slope * powers
        residuals = residuals - slope[of_row] * basis
        leverage += basis * basis * weight[of_row]
        # A row that fixes a coefficient by itself could not have been estimated from the others.
        misses = np.divide(residuals, 1 - leverage, out=y.copy(), where=leverage < 1 - 1e-9)
        yield coefficients[: degree + 1], misses


def _scaled(x: Floats, low: float, high: float) -> Floats:
    return (x - (low + high) / 2) / ((high - low) / 2 or 1.0)


def _is_plain(column: Column) -> bool:
    return isinstance(column.codec, Numbers) and not (column.codec.clock or column.codec.origin)


def _signed(number: float, digits: int) -> str:
    return f"{'−' if number < 0 else '+'} {plain(abs(number), digits)}"
