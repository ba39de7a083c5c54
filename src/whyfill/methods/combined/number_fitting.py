"""Fitting a number's slopes, blends and intervals on rows treated as held out."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from whyfill.arrays import Floats, root_mean_square
from whyfill.methods.combined import number_evidence, slopes
from whyfill.methods.combined.blending import TimeBlend, blend, blend_time
from whyfill.methods.combined.number_evidence import NumberEvidence
from whyfill.methods.combined.number_predictor import (
    Blend,
    Candidates,
    NumberPredictor,
    candidates,
    from_anchor,
)
from whyfill.methods.combined.query import Context, Query
from whyfill.methods.combined.readings import BANDS, Readings
from whyfill.methods.combined.similar import softness
from whyfill.methods.combined.uncertainty import band_factors, fit_spread

SLOPE_ROWS = 2500
# A refinement is kept if it takes this share off the held-out error.
LEAST_SIMILAR_GAIN = 0.005
LEAST_TIME_GAIN = 0.02
USUAL_SIMILAR_SHARE = 0.5
MOST_RESCALING = 2.0
MOST_STRETCH = 1.2


def fit_number(context: Context, rehearsal: Query) -> NumberPredictor:
    """`rehearsal` holds fitted rows, and its readings several rounds of them (see `readings`)."""
    assert rehearsal.held_out is not None
    truth = rehearsal.held_out.values[context.target]
    found_slopes, owed = _fit_slopes(context, len(truth))
    evidence = number_evidence.gather(context, found_slopes, rehearsal, owed)
    found = candidates(context, found_slopes, evidence, None)
    trust = _trust(found)
    alone, estimates = _fit_blend(context, found, truth, trust)
    similar, soft, clues = None, 0.0, found.clues
    if evidence.neighbours:
        soft = softness(evidence.neighbours)
        with_similar = candidates(context, found_slopes, evidence, soft)
        tried, corrected = _fit_blend(context, with_similar, truth, trust)
        if root_mean_square((truth - corrected) * trust) < (
            1 - LEAST_SIMILAR_GAIN
        ) * root_mean_square((truth - estimates) * trust):
            similar, estimates, clues = tried, corrected, with_similar.clues
    predictor = NumberPredictor(found_slopes, alone, similar, soft, None, np.nan)
    if rehearsal.readings is None:
        return predictor
    return _with_time(
        predictor, context, evidence, rehearsal.readings, truth, estimates, clues, trust
    )


def _trust(found: Candidates) -> Floats:
    """Weigh rows so that the few large values of a skewed column do not decide the blend alone."""
    heights = found.clues[:, 1]
    return (heights - heights.min() + 0.1) ** -0.5 if found.logged.any() else np.ones(len(heights))


def _fit_slopes(
    context: Context, rehearsed: int
) -> tuple[tuple[slopes.Slope, ...], Floats | float]:
    similar, additive = context.similar, context.additive
    if similar is None:
        return (), 0.0
    rows = similar.rows[:SLOPE_ROWS]
    groups: list[tuple[int, int, Floats]] = []
    numbers: list[tuple[int, Floats]] = []
    for place, source in enumerate(additive.sources):
        column = context.columns[source]
        if 1 < column.level_count <= slopes.MOST_LEVELS and len(groups) < slopes.GROUPS:
            groups.append(
                (place, column.level_count, column.level_codes(context.donor_values[source, rows]))
            )
        if not column.is_label and column.level_count != 2 and len(numbers) < slopes.NUMBERS:
            line = similar.features.one(rows, additive.starts[place])
            numbers.append(
                (place, np.where(np.isnan(context.donor_values[source, rows]), np.nan, line))
            )
    if not groups or not numbers:
        return (), 0.0
    observed = number_evidence.responses(context, context.donor_values[context.target, rows])
    fitted = similar.features.along(additive.coefficients.T, rows).T
    found, owed = slopes.fit_slopes(groups, numbers, observed - additive.response_mean - fitted)
    return tuple(found), owed[:, :rehearsed]


def _fit_blend(
    context: Context, found: Candidates, truth: Floats, trust: Floats
) -> tuple[Blend, Floats]:
    column, scales = context.column, number_evidence.scales_of(context)
    shift = scales[0].shift or 0.0
    rescale = np.ones(len(found.logged))
    logged = found.logged > 0
    if logged.any():
        shortfall = (truth + shift) @ trust / (trust @ (found.estimates[:, logged] + shift))
        rescale[logged] = np.minimum(shortfall, MOST_RESCALING)
    borrowed = len(rescale) - len(scales)
    share = USUAL_SIMILAR_SHARE if borrowed else 0.0
    usual = np.array(
        [(1 - share) / len(scales)] * len(scales) + [share / max(1, borrowed)] * borrowed
    )
    # Stretching a skewed column's estimates away from its mean would take small ones below zero.
    most = 1.0 if logged.any() else MOST_STRETCH
    anchor, offsets = from_anchor(context, found, rescale)
    weights = blend(offsets / column.std, (truth - anchor) / column.std, usual, trust, most)
    estimates = anchor + offsets @ weights
    usual_powers = np.array(
        [0.5, float(logged.any()), 0.5] if borrowed else [1.0, float(logged.any())]
    )
    spread = fit_spread(column, truth, estimates, found.clues, usual_powers)
    return Blend(
        weights, rescale, spread, root_mean_square(truth - column.grid.snap(estimates))
    ), estimates


def _with_time(
    predictor: NumberPredictor,
    context: Context,
    evidence: NumberEvidence,
    readings: Readings,
    truth: Floats,
    estimates: Floats,
    clues: Floats,
    trust: Floats,
) -> NumberPredictor:
    count, found, std = len(truth), readings.found, context.column.std
    rounds = len(found) // count
    natural = np.flatnonzero(found[:count])
    if len(natural) < 10:
        return predictor
    usual_reach = max(float(np.quantile(readings.reach[natural], 0.3)), 1e-9)
    bands = readings.bands(usual_reach)
    corrections = number_evidence.from_time(context, evidence, readings, estimates)
    misses, trusts = np.tile(truth - estimates, rounds), np.tile(trust, rounds)
    time: TimeBlend = blend_time(
        corrections[found] / std, misses[found] / std, bands[found], trusts[found], usual_reach
    )
    left = misses - time.correction(corrections, bands)
    before, after = (root_mean_square((m * trusts)[natural]) for m in (misses, left))
    if not after < (1 - max(LEAST_TIME_GAIN, 4 / len(natural))) * before:
        return predictor
    best = predictor.similar or predictor.alone
    scale = np.tile(best.spread.scale(clues), rounds)
    factors = band_factors((left / scale)[found], (misses / scale)[:count], bands[found], 2 * BANDS)

    def timed(blend: Blend) -> Blend:
        return replace(blend, spread=replace(blend.spread, by_band=factors))

    return replace(
        predictor,
        alone=timed(predictor.alone),
        similar=predictor.similar and timed(predictor.similar),
        time=time,
        time_error=root_mean_square(left[:count]),
    )
