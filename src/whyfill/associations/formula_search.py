"""Finding formulas: a covariance names candidates, which are then tested to the last digit.

Sums are sought among the numbers, and products among their logarithms.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from whyfill.arrays import Bools, Floats, root_mean_square
from whyfill.associations.formula import Equation, Formula
from whyfill.associations.formula_fitting import (
    FEWEST_SPARE_ROWS,
    LEAST_HOLDING,
    MOST_BLUR,
    fit_equation,
)
from whyfill.associations.logarithm import Logarithm, find_logarithms
from whyfill.associations.record import Kind, associate, strength_of
from whyfill.columns import Column
from whyfill.covariance import estimate_covariance

SEARCHED_ROWS = 2000
SCREENED_ROWS = 400
MOST_MEMBERS = 13
# A candidate leaves at most this share of its variance unexplained, typing errors included.
MOST_UNEXPLAINED = 0.1


def find_formulas(
    columns: Sequence[Column], sample: Floats, rng: np.random.Generator
) -> list[Formula]:
    """Return a Formula for each solvable member of each equation that holds in the sample."""
    sample = sample[:, :SEARCHED_ROWS]
    numeric = [at for at, c in enumerate(columns) if c.informative and not c.is_label]
    found: dict[frozenset[int], Equation | Logarithm] = {
        frozenset(logarithm.members): logarithm
        for logarithm in find_logarithms(columns, sample, numeric, LEAST_HOLDING)
    }
    for product in (False, True):
        pool = [at for at in numeric if not product or _may_multiply(columns[at])]
        for equation in _equations(columns, sample, pool, rng, product=product):
            found.setdefault(frozenset(equation.members), equation)
    return [f for equation in found.values() for f in _formulas(equation, columns, sample)]


def _may_multiply(column: Column) -> bool:
    return not column.is_date and column.level_count != 2


def _equations(
    columns: Sequence[Column],
    sample: Floats,
    pool: list[int],
    rng: np.random.Generator,
    *,
    product: bool,
) -> Iterator[Equation]:
    if len(pool) < 2 or sample.shape[1] < FEWEST_SPARE_ROWS + 2:
        return
    with np.errstate(divide="ignore"):
        space = np.log(np.abs(sample[pool])) if product else sample[pool]
    space[np.isinf(space)] = np.nan
    covariance, spread = _screening_covariance(space, rng)
    unexplained = 1 / np.diag(np.linalg.inv(covariance)) / np.diag(covariance)
    available, present = spread > 0, ~np.isnan(space)
    # Totals vary most. Each one found leaves the pool, so no equation is found twice.
    for at in np.argsort(-spread, kind="stable"):
        if available[at] and unexplained[at] < MOST_UNEXPLAINED:
            available[at] = False
            chosen = _select(covariance, int(at), available, present)
            members = [pool[at], *(pool[other] for other in chosen)]
            equation = chosen and fit_equation(
                columns, sample, members, space[[at, *chosen]], product=product
            )
            if equation:
                yield equation
            else:
                available[at] = True


def _screening_covariance(space: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    gaps = np.isnan(space).sum(axis=0)
    enough = max(SCREENED_ROWS, 4 * len(space))
    complete = np.count_nonzero(gaps == 0)
    rows = np.argsort(gaps, kind="stable")[: complete if complete >= enough / 4 else enough]
    present = ~np.isnan(space[:, rows])
    counts = np.maximum(1, present.sum(axis=1, keepdims=True))
    centred = np.where(present, space[:, rows], 0.0)
    centred = np.where(present, centred - centred.sum(axis=1, keepdims=True) / counts, 0.0)
    spread = np.sqrt(np.square(centred).sum(axis=1, keepdims=True) / counts)
    standard = (centred / np.where(spread > 0, spread, 1)).T.astype(np.float32)
    edges = np.arange(len(space) + 1)
    estimate = estimate_covariance(
        standard, present, edges, np.full(len(space), 1e-4), rng, rounds=12
    )
    return estimate.covariance, spread[:, 0]


def _select(covariance: Floats, target: int, available: Bools, present: Bools) -> list[int]:
    """Add the member that explains most, while that matters and enough rows have them all."""
    residual, variances = covariance[target].copy(), np.diag(covariance).copy()
    basis = np.empty((MOST_MEMBERS, len(covariance)))
    available, complete = available.copy(), present[target]
    chosen: list[int] = []
    while len(chosen) < MOST_MEMBERS - 1:
        gains = np.where(available, residual**2 / np.maximum(variances, 1e-9), 0.0)
        best = int(gains.argmax())
        complete = complete & present[best]
        if (
            gains[best] < 0.03 * residual[target]
            or complete.sum() < len(chosen) + 2 + FEWEST_SPARE_ROWS
        ):
            break
        used = basis[: len(chosen)]
        direction = (covariance[best] - used[:, best] @ used) / np.sqrt(variances[best])
        basis[len(chosen)] = direction
        residual -= direction[target] * direction
        variances -= direction**2
        available[best] = False
        chosen.append(best)
    return chosen if residual[target] < MOST_UNEXPLAINED * covariance[target, target] else []


def _formulas(
    equation: Equation | Logarithm, columns: Sequence[Column], sample: Floats
) -> Iterator[Formula]:
    rows = sample[:, ~np.isnan(sample[list(equation.members)]).any(axis=0)]
    for member in equation.members:
        others, column = equation.others(member), columns[member]
        misses = np.abs(equation.solve(member, [rows[other] for other in others]) - rows[member])
        misses = np.sort(misses[~np.isnan(misses)])
        held = misses[: int(np.ceil(LEAST_HOLDING * len(misses)))]
        if len(held) and (error := root_mean_square(held)) <= MOST_BLUR * column.std:
            association = associate(
                columns,
                Kind.FORMULA,
                others,
                member,
                strength=strength_of(error, column),
                error=error,
                support=len(misses),
                description=equation.spell(member, columns),
            )
            tolerance, grid = float(held[-1]), column.grid
            has_exceptions = misses[-1] > 3 * tolerance + MOST_BLUR * column.std
            margin = (grid.high - grid.low) / 2 if has_exceptions else np.inf
            yield Formula(association, equation, tolerance, (grid.low - margin, grid.high + margin))
