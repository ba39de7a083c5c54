"""Testing a candidate formula: a robust fit, made as simple as it can be and still hold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whyfill.arrays import Floats
from whyfill.associations.formula import Equation, written_unit
from whyfill.columns import Column

FEWEST_SPARE_ROWS = 10
LEAST_HOLDING = 0.98
LEAST_VALUES_HOLDING = 0.7
LEAST_ON_EACH_SIDE = 0.1
# Rounding may blur a formula by this share of a member's deviation, or it is not solved for it.
MOST_BLUR = 0.1


def fit_equation(
    columns: Sequence[Column], sample: Floats, members: list[int], space: Floats, *, product: bool
) -> Equation | None:
    """Fit the first member on the others, drop the idle ones, and test the simplest version."""
    complete = ~np.isnan(space).any(axis=0)
    rows = space[:, complete]
    weights, own_parts, typical_miss = _robust_fit(rows)
    spread = float(rows[0].std())
    if typical_miss > MOST_BLUR / 4 * spread:
        return None
    if own_parts.min() <= max(2 * typical_miss, 1e-6 * spread):
        kept = np.delete(np.arange(len(members)), 1 + own_parts.argmin())
        if len(kept) < 2:
            return None
        return fit_equation(
            columns, sample, [members[at] for at in kept], space[kept], product=product
        )
    if product:
        rounded = np.rint(2 * weights) / 2
        if np.abs(weights - rounded).max() > 0.03 or not rounded.all():
            return None
        weights = rounded
    values = sample[members][:, ~np.isnan(sample[members]).any(axis=0)]
    units = np.array([columns[member].grid.unit for member in members])
    result = columns[members[0]]
    # Numbers are made simple as they are written, with dates in days.
    scales = np.array([written_unit(columns[member]) for member in members])
    written = scales[1:] / scales[0]
    for candidate in [weights] if product else _simpler_weights(weights * written) / written:
        equation = Equation(tuple(members), (-1.0, *candidate.tolist()), float(product), product)
        bare = equation.solve(members[0], list(values[1:]))
        with np.errstate(all="ignore"):
            offsets = values[0] / bare if product else values[0] - bare
        if not np.isfinite(offsets).any():
            continue
        offsets = offsets[np.isfinite(offsets)]
        constant = float(np.median(offsets))
        if not product and np.median(np.abs(offsets - constant)) > 2 * typical_miss + 1e-7 * spread:
            continue
        constants = (float(scales[0] * rounded) for rounded in _roundings(constant / scales[0]))
        for simple in dict.fromkeys([float(product), *constants]):
            equation = replace(equation, constant=simple)
            unbiased = _is_centred(offsets, simple, constant)
            if (simple or not product) and unbiased and _holds(equation, values, units, result):
                return equation
    return None


def _is_centred(offsets: Floats, simple: float, best: float) -> bool:
    """Whether a simpler constant still lies among the rows' own, which rounding scatters."""
    noise = 1e-7 * abs(best) + 1e-12
    shares = (offsets <= simple + noise).mean(), (offsets >= simple - noise).mean()
    return bool(min(shares) >= LEAST_ON_EACH_SIDE)


def _robust_fit(rows: Floats) -> tuple[Floats, Floats, float]:
    """Least squares of the first row on the others, refitted without the worst misses.

    Returns the weights, the deviation of what each member alone adds, and the typical miss.
    """
    kept = rows
    for _ in range(3):
        centre = kept.mean(axis=1)
        centred = kept - centre[:, None]
        scale = np.sqrt(np.square(centred).sum(axis=1))
        scale[scale == 0] = 1
        centred /= scale[:, None]
        moments = centred @ centred.T
        precision = np.linalg.inv(moments[1:, 1:] + 1e-14 * np.eye(len(rows) - 1))
        weights = precision @ moments[1:, 0]
        own_parts = (
            np.abs(weights) * scale[0] / np.sqrt(np.abs(precision.diagonal()) * kept.shape[1])
        )
        weights *= scale[0] / scale[1:]
        constant = float(centre[0] - weights @ centre[1:])
        misses = np.abs(rows[0] - weights @ rows[1:] - constant)
        typical, high = np.sort(misses)[[len(misses) // 2, int(0.9 * len(misses))]]
        ordinary = misses <= 3 * high
        if ordinary.sum() == kept.shape[1]:
            break
        kept = rows[:, ordinary]
    return weights, own_parts, float(typical)


def _roundings(number: float) -> list[float]:
    """Return ever closer versions of a number, each as short as it or its inverse can be."""
    versions = []
    for digits in range(1, 9):
        direct = float(f"{number:.{digits}g}")
        inverse = 1 / float(f"{1 / number:.{digits}g}") if abs(number) > 1e-300 else 0.0
        versions.append(min(direct, inverse, key=lambda version: abs(version - number)))
    return [*versions, number]


def _simpler_weights(weights: Floats) -> Floats:
    versions = zip(*(_roundings(weight) for weight in weights.tolist()), strict=True)
    listed = np.array(list(dict.fromkeys(versions)))
    return np.asarray(listed[np.abs(listed / weights - 1).max(axis=1) < 0.02])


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
    if telling.sum() < FEWEST_SPARE_ROWS or any(
        (~holding[rows]).sum() > (1 - LEAST_HOLDING) * rows.sum() for rows in (judged, telling)
    ):
        return False
    # Any two points lie on a line, and codes often coincide: ask for more values, most holding.
    which = np.unique(values[0, judged], return_inverse=True)[1]
    held = np.bincount(which, holding[judged]) > np.bincount(which) / 2
    varied = len(np.unique(values[:, judged][:, :200], axis=1).T) > len(values)
    plain = set(np.abs(equation.weights)) == {1.0}
    return bool(held.mean() > LEAST_VALUES_HOLDING and (varied or plain))
