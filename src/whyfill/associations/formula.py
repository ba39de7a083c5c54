"""FORMULA: an exact sum, product or logarithm of columns, solved for each of its members."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats
from whyfill.associations.logarithm import Logarithm
from whyfill.associations.record import Association
from whyfill.columns import Column
from whyfill.columns.dates import DAY
from whyfill.columns.number_spelling import plain


@dataclass(frozen=True)
class Equation:
    """Σ weight × member + constant = 0, or for a `product`, constant × Π member^weight = 1."""

    members: tuple[int, ...]
    weights: tuple[float, ...]
    constant: float
    product: bool

    def others(self, member: int) -> tuple[int, ...]:
        return tuple(other for other in self.members if other != member)

    def solved_for(self, member: int) -> tuple[list[float], float]:
        """Return the others' weights and the constant, with `member` alone on the left."""
        own = self.weights[self.members.index(member)]
        weights = [-w / own for m, w in zip(self.members, self.weights, strict=True) if m != member]
        if self.product:
            return weights, float(np.sign(self.constant) * abs(self.constant) ** (-1 / own))
        return weights, -self.constant / own

    def solve(self, member: int, inputs: Sequence[Floats]) -> Floats:
        """Compute `member` from the `others`; NaN where that divides by zero."""
        weights, constant = self.solved_for(member)
        result: Floats = np.asarray(constant)
        with np.errstate(all="ignore"):
            for weight, values in zip(weights, inputs, strict=True):
                result = result * values**weight if self.product else result + weight * values
        return np.where(np.isfinite(result), result, np.nan)

    def spell(self, member: int, columns: Sequence[Column]) -> str:
        """Write it as a person would: "total = price × qty"."""
        weights, constant = self.solved_for(member)
        others = [columns[other] for other in self.others(member)]
        if self.product:
            right = _spell_product([column.label for column in others], weights, constant)
        else:
            own = written_unit(columns[member])
            in_units = [
                w * written_unit(column) / own for w, column in zip(weights, others, strict=True)
            ]
            right = _spell_sum([column.label for column in others], in_units, constant / own)
        return f"{columns[member].label} = {right}"


@dataclass(frozen=True, eq=False)
class Formula:
    """An equation, as the way to compute one member.

    `tolerance` is its rounding error there. A result outside `credible` is not used: where an
    equation has exceptions, a far-fetched result more likely comes from one of them.
    """

    association: Association
    equation: Equation | Logarithm
    tolerance: float
    credible: tuple[float, float]

    def solve(self, inputs: Sequence[Floats]) -> Floats:
        solved = self.equation.solve(self.association.target, inputs)
        return np.where((solved < self.credible[0]) | (solved > self.credible[1]), np.nan, solved)


def written_unit(column: Column) -> float:
    return DAY if column.is_date else 1.0


def _digits(number: str) -> int:
    return len(number.replace(".", "").strip("0"))


def _times(factor: float, text: str) -> str:
    direct, inverse = plain(factor, 6), plain(1 / factor, 6)
    if direct == "1":
        return text
    return f"{text} / {inverse}" if _digits(inverse) + 1 < _digits(direct) else f"{direct} × {text}"


def _spell_sum(names: list[str], weights: list[float], constant: float) -> str:
    parts = [(w < 0, _times(abs(w), name)) for name, w in zip(names, weights, strict=True)]
    if constant:
        size = abs(constant)
        direct, inverse = plain(size, 8), plain(1 / size, 8)
        spellings = [direct, f"1 / {inverse}"] if inverse.isdigit() else [direct]
        parts.append((constant < 0, min(spellings, key=len)))
    parts.sort(key=lambda part: part[0])
    text = " ".join(f"{'−' if negative else '+'} {part}" for negative, part in parts)
    return text.removeprefix("+ ")


def _spell_product(names: list[str], exponents: list[float], constant: float) -> str:
    def powered(name: str, exponent: float) -> str:
        forms = {1.0: name, 2.0: f"{name}²", 3.0: f"{name}³", 0.5: f"√{name}"}
        return forms.get(exponent, f"{name}^{plain(exponent, 3)}")

    pairs = list(zip(names, exponents, strict=True))
    above = " × ".join(powered(name, e) for name, e in pairs if e > 0)
    below = [powered(name, -e) for name, e in pairs if e < 0]
    text = _times(abs(constant), above) if above else plain(abs(constant), 6)
    if below:
        text += f" / {below[0]}" if len(below) == 1 else f" / ({' × '.join(below)})"
    return f"−{text}" if constant < 0 else text
