"""Everything that a row's sources, similar rows and neighbouring readings say about a number."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.methods.combined.additive import distinct_patterns
from whyfill.methods.combined.blocks import NumberBlock, Scale
from whyfill.methods.combined.neighbours import Neighbours
from whyfill.methods.combined.query import Context, Query
from whyfill.methods.combined.readings import Readings
from whyfill.methods.combined.similar import weightings
from whyfill.methods.combined.slopes import Slope

MOST_LOG_MOVE = 1.0


@dataclass(frozen=True, eq=False)
class NumberEvidence:
    """Arrays over rows. A response is the target on one of its scales, the plain one last.

    Attributes:
        coefficients: [row, response, feature], for the sources that the row has.
        slope_effects: [slope, row, response], and `slope_applies` [slope, row].
        additive: [row, response] estimates from the sources and slopes.
        unexplained: [row, response] variances that the sources leave.
    """

    centred: Floats
    present: Bools
    coefficients: Floats
    slope_effects: Floats
    slope_applies: Bools
    additive: Floats
    unexplained: Floats
    neighbours: Neighbours | None


def scales_of(context: Context) -> tuple[Scale, ...]:
    block = context.features.blocks[context.target]
    assert isinstance(block, NumberBlock)
    return block.scales


def responses(context: Context, values: Floats) -> Floats:
    """Return [..., response] for values of the target."""
    return np.stack([scale.forward(values) for scale in scales_of(context)], axis=-1)


def gather(
    context: Context, slopes: Sequence[Slope], query: Query, owed: Floats | float = 0.0
) -> NumberEvidence:
    """Condition on each row's sources. Fitted rows are treated as if they had been held out.

    `owed` is the part of their slope effects that they contributed themselves.
    """
    additive, similar = context.additive, context.similar if query.similar else None
    plain, present = context.centred(query.values)
    centred = context.centred_as_new(query, plain, present)
    which: Ints
    if query.held_out:
        right = np.empty((len(centred), len(additive.variance) + 1, centred.shape[1]))
        right[:, :-1], right[:, -1] = additive.cross.T, centred
        both = additive.solve(present, right)
        solved, pull, which = both[:, :-1], both[:, -1], np.arange(len(centred))
    else:
        patterns, which = distinct_patterns(present)
        solved = additive.solve(patterns, additive.cross.T[None].repeat(len(patterns), axis=0))
    unexplained = additive.variance - np.einsum("nrf,fr->nr", solved, additive.cross)
    coefficients, unexplained = solved[which], np.maximum(unexplained, 1e-9)[which]
    estimates = additive.response_mean + np.einsum("nrf,nf->nr", coefficients, centred)
    if query.held_out:
        leverage = context.leverage(centred, pull)[:, None]
        observed = responses(context, query.held_out.values[context.target])
        misses = (observed - estimates) / (1 - leverage)
        coefficients = coefficients - (misses / additive.rows)[:, :, None] * pull[:, None]
        estimates = estimates - leverage * misses

    effects = np.zeros((len(slopes), *estimates.shape))
    applies = np.zeros(effects.shape[:2], dtype=bool)
    for at, slope in enumerate(slopes):
        if at not in query.slopes_off:
            applies[at] = present[:, slope.group] & present[:, slope.number]
            line = centred[:, additive.starts[slope.number]]
            effects[at] = slope_effect(context, slope, query.values[slope.group], line)
    effects = (effects - owed) * applies[:, :, None]
    neighbours = None
    if similar:
        own = query.held_out.own if query.held_out else None
        neighbours = similar.find(plain, present, similar.weights(solved[:, 0])[which], own)
    estimates = estimates + effects.sum(axis=0)
    return NumberEvidence(
        centred, present, coefficients, effects, applies, estimates, unexplained, neighbours
    )


def slope_effect(context: Context, slope: Slope, groups: Floats, line: Floats) -> Floats:
    levels = context.columns[context.additive.sources[slope.group]].level_codes(groups)
    return slope.effect(levels, line)


def from_similar(
    context: Context, slopes: Sequence[Slope], evidence: NumberEvidence, soft: float
) -> tuple[Floats, Floats, Floats]:
    """Return the neighbours' [row, weighting] mean value, the [row, weighting, response] estimates
    corrected by the neighbours' own misses, and the [row] deviation of those misses."""
    similar, neighbours, additive = context.similar, evidence.neighbours, context.additive
    assert similar is not None and neighbours is not None
    donors = similar.rows.take(neighbours.donors)
    values = context.donor_values[context.target].take(donors)
    fitted = similar.features.fitted(donors, evidence.coefficients)
    misses = responses(context, values) - additive.response_mean - fitted
    for slope, applies in zip(slopes, evidence.slope_applies, strict=True):
        groups = context.donor_values[additive.sources[slope.group]].take(donors.ravel())
        line = similar.features.one(donors.ravel(), additive.starts[slope.number])
        effects = slope_effect(context, slope, groups, line)
        misses -= effects.reshape(misses.shape) * applies[:, None, None]
    weights = weightings(neighbours, soft)
    means = np.einsum("nwk,nk->nw", weights, values)
    return means, evidence.additive[:, None] + weights @ misses, misses[:, :, 0].std(axis=1)


def from_time(
    context: Context, evidence: NumberEvidence, readings: Readings, estimates: Floats
) -> Floats:
    """Return [row, correction]: the step to the interpolated readings, how far the row's sources
    depart from theirs, and the bend that the readings further out suggest.

    `readings` may hold several rounds of the rows, one after another.
    """
    rounds = readings.rows.shape[1] // len(estimates)
    weights, sources = readings.weights, context.additive.sources
    between = np.nansum(weights * readings.values, axis=0)
    # A side without a reading borrows the other's row: its weight is zero.
    rows = np.where(readings.rows >= 0, readings.rows, readings.rows[::-1]).ravel()
    cells = np.array([context.columns[s].tamed(readings.table[s].take(rows)) for s in sources])
    around, present = context.centred(cells.reshape(len(sources), len(rows)))
    around, present = around.reshape(2, len(between), -1), present.reshape(2, len(between), -1)
    departure = np.tile(evidence.centred, (rounds, 1)) - np.einsum("sn,snf->nf", weights, around)
    departure *= (present[0] & present[1])[:, context.additive.owner]
    moved = np.einsum(
        "knf,nf->kn", departure.reshape(rounds, len(estimates), -1), evidence.coefficients[:, 0]
    )
    scale = scales_of(context)[0]
    moved = moved.ravel() * scale.spread
    if scale.shift is not None:
        moved = (between + scale.shift) * np.expm1(np.minimum(moved, MOST_LOG_MOVE))
    corrections = np.column_stack(
        [
            between - np.tile(estimates, rounds),
            moved,
            np.nansum(weights * readings.beyond, axis=0) - between,
        ]
    )
    return np.asarray(corrections * readings.found[:, None])
