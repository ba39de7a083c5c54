"""Estimating a number, date or duration from the evidence, and taking an estimate apart."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.methods.combined import number_evidence
from whyfill.methods.combined.blending import TimeBlend
from whyfill.methods.combined.number_evidence import NumberEvidence, scales_of
from whyfill.methods.combined.query import Breakdown, Context, Guess, Query
from whyfill.methods.combined.slopes import Slope
from whyfill.methods.combined.uncertainty import Spread

# At this share of a skewed column's mean, the plain scale counts half as much as usual.
FADING_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Candidates:
    """[row, candidate] estimates on the number line, and [row, clue] hints of their error.

    The additive model's come first, one per scale; those from similar rows follow.
    """

    estimates: Floats
    logged: Floats
    clues: Floats


@dataclass(frozen=True, eq=False)
class Blend:
    """Weights for the candidates. `rescale` undoes the shortfall of those made through logs."""

    weights: Floats
    rescale: Floats
    spread: Spread
    error: float


@dataclass(frozen=True, eq=False)
class Estimate:
    evidence: NumberEvidence
    before_time: Floats
    values: Floats
    scale: Floats
    spread: Spread


@dataclass(frozen=True, eq=False)
class NumberPredictor:
    """`alone` is the blend for when there are no similar rows. Errors are on held-out rows."""

    slopes: tuple[Slope, ...]
    alone: Blend
    similar: Blend | None
    soft: float
    time: TimeBlend | None
    time_error: float

    @property
    def errors(self) -> tuple[float, float | None, float | None]:
        """The error of the sources alone, with similar rows, and with time order."""
        similar = self.similar.error if self.similar else None
        return self.alone.error, similar, self.time_error if self.time else None

    def estimate(self, context: Context, query: Query, owed: Floats | float = 0.0) -> Estimate:
        query = query if self.similar else replace(query, similar=False)
        evidence = number_evidence.gather(context, self.slopes, query, owed)
        blend = self.similar if self.similar and evidence.neighbours else self.alone
        found = candidates(
            context, self.slopes, evidence, self.soft if blend is self.similar else None
        )
        before_time = values = blended(context, found, blend.weights, blend.rescale)
        bands: Ints | None = None
        if self.time and query.readings:
            bands = query.readings.bands(self.time.usual_reach)
            corrections = number_evidence.from_time(context, evidence, query.readings, values)
            values = values + self.time.correction(corrections, bands)
            bands = np.where(query.readings.found, bands, -1)
        return Estimate(
            evidence, before_time, values, blend.spread.scale(found.clues, bands), blend.spread
        )

    def guess(self, context: Context, query: Query) -> Guess:
        estimate = self.estimate(context, query)
        return Guess(
            estimate.values,
            *estimate.spread.interval(context.column, estimate.values, estimate.scale),
        )

    def breakdown(self, context: Context, query: Query) -> Breakdown:
        estimate = self.estimate(context, query)
        evidence, additive, mean = estimate.evidence, context.additive, context.column.mean
        by_source = (evidence.coefficients[0] * evidence.centred[0]) @ additive.membership
        effects = np.hstack([by_source, evidence.slope_effects[:, 0].T])
        typical = _on_line(context, additive.response_mean[None])[0]
        reached = _on_line(context, evidence.additive)[0]
        # Each scale's effects share out the distance that they cover together on the number line.
        moved = effects.sum(axis=1)
        nudged = (_on_line(context, additive.response_mean[None] + 1e-6)[0] - typical) / 1e-6
        rates = np.divide(reached - typical, moved, out=nudged, where=np.abs(moved) > 1e-6)
        weights, rescale = self.alone.weights, self.alone.rescale
        in_units = (weights * rescale * rates) @ effects
        start = _rescaled(context, typical[None], rescale)[0]
        parts = Breakdown(mean + float(weights @ (start - mean)))
        found = candidates(context, self.slopes, evidence, None)
        unshared = blended(context, found, weights, rescale)[0] - parts.baseline - in_units.sum()
        in_units += unshared * np.abs(in_units) / max(np.abs(in_units).sum(), 1e-300)
        parts.sources = {at: in_units[at] for at in np.flatnonzero(evidence.present[0]).tolist()}
        applying = np.flatnonzero(evidence.slope_applies[:, 0]).tolist()
        parts.slopes = {at: in_units[len(additive.sources) + at] for at in applying}
        if self.similar and evidence.neighbours and context.similar and evidence.present.any():
            parts.with_similar = estimate.before_time[0]
            parts.donors = context.similar.rows[evidence.neighbours.donors[0]]
        if self.time and query.readings and query.readings.found[0]:
            parts.with_time = estimate.values[0]
        return parts


def candidates(
    context: Context, slopes: tuple[Slope, ...], evidence: NumberEvidence, soft: float | None
) -> Candidates:
    """List the candidate estimates; those from similar rows only if `soft` is given."""
    column, scales = context.column, scales_of(context)
    on_logs = [float(scale.shift is not None) for scale in scales]
    additive = _on_line(context, evidence.additive)
    deviation, grid, shift = np.sqrt(evidence.unexplained[:, 0]), column.grid, scales[0].shift
    height = grid.within_range(additive[:, 0])
    height += 0.1 * column.std - grid.low if shift is None else shift
    clues = [deviation, height / column.std]
    if soft is None:
        return Candidates(additive, np.array(on_logs), np.column_stack(clues))
    means, corrected, scatter = number_evidence.from_similar(context, slopes, evidence, soft)
    corrected = _on_line(context, corrected).reshape(len(means), -1)
    estimates = np.hstack([additive, means, corrected])
    # A row with no sources is no nearer to one donor than to another.
    estimates[~evidence.present.any(axis=1)] = column.mean
    logged = np.array(on_logs + [0.0] * means.shape[1] + on_logs * means.shape[1])
    return Candidates(estimates, logged, np.column_stack([*clues, scatter + 0.1 * deviation]))


def blended(context: Context, found: Candidates, weights: Floats, rescale: Floats) -> Floats:
    anchor, offsets = from_anchor(context, found, rescale)
    return np.asarray(anchor + offsets @ weights)


def from_anchor(context: Context, found: Candidates, rescale: Floats) -> tuple[Floats, Floats]:
    """Return what a blend shrinks each row toward, and the candidates' offsets from that.

    It is the column's mean, except far below the mean of a skewed column. There the mean and the
    plain scale's noise would swamp the value, so both fade in favour of the logarithm's estimate.
    """
    mean, shift = context.column.mean, scales_of(context)[0].shift
    if shift is None:
        return np.full(len(found.estimates), mean), found.estimates - mean
    estimates = _rescaled(context, found.estimates, rescale)
    by_log = estimates[:, :1]
    sizes = np.square(by_log + shift)
    kept = sizes / (sizes + (FADING_SHARE * (mean + shift)) ** 2)
    anchor = by_log + kept * (mean - by_log)
    estimates = np.where(found.logged > 0, estimates, by_log + kept * (estimates - by_log))
    return anchor[:, 0], estimates - anchor


def _rescaled(context: Context, estimates: Floats, rescale: Floats) -> Floats:
    shift = scales_of(context)[0].shift
    return estimates if shift is None else np.asarray((estimates + shift) * rescale - shift)


def _on_line(context: Context, responses: Floats) -> Floats:
    """Undo each response's scale, keeping within reach of the observed range."""
    column = context.column
    values = np.stack(
        [s.back(responses[..., at]) for at, s in enumerate(scales_of(context))], axis=-1
    )
    return np.clip(values, column.grid.low - column.std, column.grid.high + column.std)
