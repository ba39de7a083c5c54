"""Finding formulas: a covariance names candidates, and a robust fit tests them to the last digit.

Sums are sought among the numbers, and products among their logarithms.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from whyfill.arrays import Bools, Floats, root_mean_square
from whyfill.associations.formula import Equation, Formula
from whyfill.associations.record import Kind, associate, strength_of
from whyfill.columns import Column
from whyfill.covariance import estimate_covariance

SEARCHED_ROWS = 2000
SCREENED_ROWS = 400
MOST_MEMBERS = 13
FEWEST_SPARE_ROWS = 10
# A candidate leaves at most this share of its variance unexplained, typing errors included.
MOST_UNEXPLAINED = 0.1
LEAST_HOLDING = 0.98
# Rounding may blur a formula by this share of a member's deviation, or it is not solved for it.
MOST_BLUR = 0.1


def find_formulas(
    columns: Sequence[Column], sample: Floats, rng: np.random.Generator
) -> list[Formula]:
    """Return a Formula for each solvable member of each equation that holds in the sample."""
    sample = sample[:, :SEARCHED_ROWS]
    numeric = [at for at, c in enumerate(columns) if c.informative and not c.is_label]
    found: dict[frozenset[int], Equation] = {}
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
    available = spread > 0
    # Totals vary most. Each one found leaves the pool, so no equation is found twice.
    for at in np.argsort(-spread, kind="stable"):
        if available[at] and unexplained[at] < MOST_UNEXPLAINED:
            available[at] = False
            chosen = _select(covariance, int(at), available, ~np.isnan(space))
            members = [pool[at], *(pool[other] for other in chosen)]
            equation = chosen and _fit(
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


def _fit(
    columns: Sequence[Column], sample: Floats, members: list[int], space: Floats, *, product: bool
) -> Equation | None:
    """Fit the first member on the others, drop the idle ones, and test the simplest version."""
    complete = ~np.isnan(space).any(axis=0)
    rows = space[:, complete]
    weights, constant, typical_miss = _robust_fit(rows)
    spread = rows.std(axis=1)
    if typical_miss > MOST_BLUR / 4 * spread[0]:
        return None
    needed = np.abs(weights) * spread[1:] > max(2 * typical_miss, 1e-7 * spread[0])
    if not needed.any():
        return None
    if not needed.all():
        kept = [0, *(1 + np.flatnonzero(needed))]
        return _fit(columns, sample, [members[at] for at in kept], space[kept], product=product)
    if product:
        rounded = np.rint(2 * weights) / 2
        if np.abs(weights - rounded).max() > 0.03 or not rounded.all():
            return None
        weights = rounded
    values = sample[members][:, ~np.isnan(sample[members]).any(axis=0)]
    units = np.array([columns[member].grid.unit for member in members])
    for candidate in [weights] if product else _simpler_weights(weights):
        equation = Equation(tuple(members), (-1.0, *candidate.tolist()), float(product), product)
        bare = equation.solve(members[0], list(values[1:]))
        with np.errstate(all="ignore"):
            offsets = values[0] / bare if product else values[0] - bare
        if not np.isfinite(offsets).any():
            continue
        constant = float(np.median(offsets[np.isfinite(offsets)]))
        for simple in dict.fromkeys([float(product), *_roundings(constant)]):
            equation = replace(equation, constant=simple)
            if (simple or not product) and _holds(equation, values, units, columns[members[0]]):
                return equation
    return None


def _robust_fit(rows: Floats) -> tuple[Floats, float, float]:
    """Least squares of the first row on the others, refitted without the worst misses."""
    kept = rows
    for _ in range(3):
        centre = kept.mean(axis=1)
        centred = kept - centre[:, None]
        scale = np.sqrt(np.square(centred).sum(axis=1)) + 1e-300
        centred /= scale[:, None]
        moments = centred @ centred.T
        weights = np.linalg.solve(moments[1:, 1:] + 1e-14 * np.eye(len(rows) - 1), moments[1:, 0])
        weights *= scale[0] / scale[1:]
        constant = float(centre[0] - weights @ centre[1:])
        misses = np.abs(rows[0] - weights @ rows[1:] - constant)
        typical, high = np.sort(misses)[[len(misses) // 2, int(0.9 * len(misses))]]
        ordinary = misses <= 3 * high
        if ordinary.sum() == kept.shape[1]:
            break
        kept = rows[:, ordinary]
    return weights, constant, float(typical)


def _roundings(number: float) -> list[float]:
    """Return ever closer versions of a number, each as short as it or its inverse can be."""
    versions = []
    for digits in range(1, 9):
        direct = float(f"{number:.{digits}g}")
        inverse = 1 / float(f"{1 / number:.{digits}g}") if abs(number) > 1e-300 else 0.0
        versions.append(min(direct, inverse, key=lambda version: abs(version - number)))
    return [*versions, number]


def _simpler_weights(weights: Floats) -> list[Floats]:
    versions = zip(*(_roundings(weight) for weight in weights.tolist()), strict=True)
    close = (np.array(version) for version in dict.fromkeys(versions))
    return [version for version in close if np.abs(version / weights - 1).max() < 0.02]


def _holds(equation: Equation, values: Floats, units: Floats, result: Column) -> bool:
    """Whether nearly all rows meet the equation exactly, or within a small rounding error."""
    expected = equation.solve(equation.members[0], list(values[1:]))
    judged = ~np.isnan(expected)
    weights = np.abs(equation.weights)[:, None]
    with np.errstate(all="ignore"):
        slopes = (
            weights * np.nan_to_num(np.abs(expected / values), posinf=0)
            if equation.product
            else weights
        )
    misses = np.abs(expected - values[0])
    noise = 1e-7 * result.std + 1e-14 * (slopes * np.abs(values)).sum(axis=0)
    rounding = units[0] / 2 + (slopes[1:] * units[1:, None]).sum(axis=0) / 2
    holding = misses <= noise + np.minimum(rounding, MOST_BLUR * result.std)
    # Rows at the result's commonest value, often zero, would let any equation through.
    telling = judged & (values[0] != result.median)
    return telling.sum() >= FEWEST_SPARE_ROWS and all(
        (~holding[rows]).sum() <= (1 - LEAST_HOLDING) * rows.sum() for rows in (judged, telling)
    )


def _formulas(equation: Equation, columns: Sequence[Column], sample: Floats) -> Iterator[Formula]:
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
