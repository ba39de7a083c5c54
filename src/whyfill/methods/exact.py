"""What holds in (nearly) every row, as derivations and as constraints on guesses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.associations import Association
from whyfill.associations.date_order import DateOrder, find_date_orders
from whyfill.associations.exclusion import Exclusion, find_exclusions
from whyfill.associations.formula import Equation, Formula
from whyfill.associations.formula_search import find_formulas
from whyfill.associations.lookup import Lookup, find_lookups
from whyfill.associations.number_order import NumberOrder, find_number_orders
from whyfill.columns import Column
from whyfill.filling import Step
from whyfill.filling.derive import Derivation
from whyfill.filling.limits import Constraint
from whyfill.methods import constraints

SAMPLED_ROWS = 6000


@dataclass(frozen=True, eq=False)
class Exact:
    formulas: tuple[Formula, ...] = ()
    lookups: tuple[Lookup, ...] = ()
    date_orders: tuple[DateOrder, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    number_orders: tuple[NumberOrder, ...] = ()

    def associations(self) -> list[Association]:
        found: list[Formula | Lookup | DateOrder | Exclusion | NumberOrder]
        found = [
            *self.number_orders,
            *self.formulas,
            *self.lookups,
            *self.date_orders,
            *self.exclusions,
        ]
        return [one.association for one in found]

    def derivations(self) -> Iterator[Derivation]:
        """The most precise first: a formula that rounding blurs yields to a lookup."""
        sharp = [formula for formula in self.formulas if formula.association.strength > 1 - 1e-9]
        blurred = sorted(
            set(self.formulas) - set(sharp), key=lambda f: (f.tolerance, f.association.id)
        )
        ranked: list[Formula | Lookup] = [*sharp, *self.lookups, *blurred]
        for found in ranked:
            a = found.association
            if isinstance(found, Formula):
                yield Derivation(
                    a.target,
                    a.sources,
                    found.solve,
                    Step.FORMULA,
                    a.description,
                    a,
                    found.tolerance,
                )
            else:
                yield Derivation(
                    a.target,
                    a.sources,
                    found.solve,
                    Step.LOOKUP,
                    a.description,
                    a,
                    confidence=found.confidence,
                )

    def constraints(self) -> Iterator[Constraint]:
        """In order of priority."""
        yield from map(constraints.KeepsDateOrder, self.date_orders)
        yield from map(constraints.KeyFitsLookup, self.lookups)
        for formula in self.formulas:
            siblings = {
                f.association.target: f for f in self.formulas if f.equation == formula.equation
            }
            if isinstance(formula.equation, Equation):
                yield constraints.LeavesRoomInFormula(
                    formula.association, formula.equation, siblings
                )
        yield from map(constraints.AvoidsContradiction, self.exclusions)
        yield from map(constraints.KeepsNumberOrder, self.number_orders)


def find_exact(
    columns: Sequence[Column],
    values: Floats,
    shuffled: Ints,
    rng: np.random.Generator,
    *,
    solvable: bool,
) -> Exact:
    """Find date orders and exclusions, and if `solvable`, formulas, lookups and number orders."""
    sample = values.take(shuffled[:SAMPLED_ROWS], axis=1)
    formulas, lookups = [], []
    if solvable:
        tamed = np.array([c.tamed(cells) for c, cells in zip(columns, sample, strict=True)])
        formulas = find_formulas(columns, tamed.reshape(sample.shape), rng)
        covered = {(f.association.sources, f.association.target) for f in formulas}
        lookups = find_lookups(columns, values, shuffled)
        lookups = [
            k for k in lookups if (k.association.sources, k.association.target) not in covered
        ]
    looked_up = {frozenset((*k.association.sources, k.association.target)) for k in lookups}
    exclusions = [
        exclusion
        for exclusion in find_exclusions(columns, sample)
        if frozenset((*exclusion.association.sources, exclusion.association.target))
        not in looked_up
    ]
    exact = Exact(
        tuple(formulas), tuple(lookups), tuple(find_date_orders(columns, sample)), tuple(exclusions)
    )
    if not solvable:
        return exact
    orders = find_number_orders(columns, values, shuffled, exact.associations())
    return replace(exact, number_orders=tuple(orders))
