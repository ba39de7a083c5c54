"""Choosing a label from the evidence, taking its probability apart, and fitting the weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.methods.combined import label_evidence
from whyfill.methods.combined.label_evidence import Ballot, LabelEvidence
from whyfill.methods.combined.level_scores import LevelScores, fit_level_scores
from whyfill.methods.combined.query import Breakdown, Context, Guess, Query
from whyfill.methods.combined.readings import Readings
from whyfill.methods.combined.similar import softness
from whyfill.methods.combined.softmax import fit_softmax, probabilities

RUNNERS_UP = 8
# A refinement is kept if it lowers the held-out log loss by this much in all.
LEAST_GAIN = 2.0
LEAST_TIME_GAIN = 6.0

# Whether similar rows are used, and whether time order is.
Variant = tuple[bool, bool]


@dataclass(frozen=True, eq=False)
class Calibration:
    weights: Floats
    error: float


@dataclass(frozen=True, eq=False)
class LabelPredictor:
    """A calibration for each combination of refinements that can be in use."""

    scoring: LevelScores | None
    calibrations: Mapping[Variant, Calibration]
    soft: float = 0.0
    usual_reach: float = 1.0

    @property
    def errors(self) -> tuple[float, float | None, float | None]:
        """The error of the sources alone, with similar rows, and with time order."""
        errors = {variant: calibration.error for variant, calibration in self.calibrations.items()}
        return (
            errors[False, False],
            errors.get((True, False)),
            errors.get((True, True), errors.get((False, True))),
        )

    def chances(self, context: Context, query: Query) -> tuple[Ints, Floats]:
        """Return [candidate, row] levels and their probabilities; level -1 is any other."""
        evidence = self._gather(context, query)
        return self._vote(context, evidence, query.readings, self._variant(evidence, query))

    def guess(self, context: Context, query: Query) -> Guess:
        levels, chances = self.chances(context, query)
        chances = np.where(levels >= 0, np.round(chances, 9), 0).T
        ranks = np.argsort(-chances, axis=1, kind="stable")[:, :RUNNERS_UP]
        ranked = np.take_along_axis(np.maximum(levels.T, 0), ranks, axis=1)
        odds = np.take_along_axis(chances, ranks, axis=1)
        return Guess(
            ranked[:, 0].astype(float),
            probability=odds[:, 0],
            ranked=ranked.astype(np.int32),
            odds=odds.astype(np.float32),
        )

    def breakdown(self, context: Context, query: Query) -> Breakdown:
        evidence = self._gather(context, query)
        similar, time = self._variant(evidence, query)
        shares, additive = context.column.shares, context.additive

        def over_levels(variant: Variant) -> Floats:
            levels, chances = (
                part[:, 0] for part in self._vote(context, evidence, query.readings, variant)
            )
            listed = np.bincount(levels[levels >= 0], chances[levels >= 0], len(shares))
            others = shares * (listed == 0)
            return np.asarray(
                listed + chances[levels < 0].sum() * others / max(others.sum(), 1e-300)
            )

        parts = Breakdown(shares, calibrated=over_levels((False, False)))
        if self.scoring:
            coefficients = additive.solve(evidence.present, self.scoring.cross.T[None])[0]
            effects = ((coefficients * evidence.centred) @ additive.membership).T
            parts.sources = {at: effects[at] for at in np.flatnonzero(evidence.present[0]).tolist()}
        if similar and evidence.neighbours and context.similar:
            parts.with_similar = over_levels((True, False))
            if evidence.present.any():
                parts.donors = context.similar.rows[evidence.neighbours.donors[0]]
            else:
                parts.calibrated, parts.with_similar = parts.with_similar, None
        if time:
            parts.with_time = over_levels((similar, True))
        return parts

    def _gather(self, context: Context, query: Query) -> LabelEvidence:
        similar = query.similar and (True, False) in self.calibrations
        return label_evidence.gather(context, self.scoring, replace(query, similar=similar))

    def _variant(self, evidence: LabelEvidence, query: Query) -> Variant:
        similar = evidence.neighbours is not None
        return similar, query.readings is not None and (similar, True) in self.calibrations

    def _vote(
        self, context: Context, evidence: LabelEvidence, readings: Readings | None, variant: Variant
    ) -> tuple[Ints, Floats]:
        ballot = self._ballot(context, evidence, readings, variant)
        return ballot.levels, probabilities(
            ballot.signs, ballot.offered, self.calibrations[variant].weights
        )

    def _ballot(
        self, context: Context, evidence: LabelEvidence, readings: Readings | None, variant: Variant
    ) -> Ballot:
        time = (readings, self.usual_reach) if variant[1] and readings else None
        return label_evidence.ballot(context, evidence, self.soft if variant[0] else None, time)


def fit_label(context: Context, rehearsal: Query) -> LabelPredictor:
    """`rehearsal` holds fitted rows, and its readings one round of them."""
    assert rehearsal.held_out is not None
    truth, readings = rehearsal.held_out.values[context.target], rehearsal.readings
    scoring = fit_level_scores(context)
    evidence = label_evidence.gather(context, scoring, rehearsal)
    predictor = LabelPredictor(
        scoring, {}, softness(evidence.neighbours) if evidence.neighbours else 0.0
    )

    def calibrated(variant: Variant) -> tuple[Calibration, float]:
        ballot = predictor._ballot(context, evidence, readings, variant)
        matches = (ballot.levels == truth) & ballot.offered
        right = np.where(matches.any(axis=0), matches.argmax(axis=0), len(matches) - 1)
        weights, loss = fit_softmax(ballot.signs, ballot.offered, right, ballot.usual)
        chances = probabilities(ballot.signs, ballot.offered, weights) * (ballot.levels >= 0)
        chosen = ballot.levels[chances.argmax(axis=0), np.arange(len(truth))]
        # "Any other" is an easier call the fewer levels are listed, so charge for the rest of it.
        others = ~matches.any(axis=0)
        shares = np.log(context.column.shares[truth[others].astype(np.intp)])
        loss -= float((shares - ballot.signs[1, -1, others]).sum())
        return Calibration(weights, float((chosen != truth).mean())), loss

    kept: dict[Variant, Calibration] = {}
    kept[False, False], loss = calibrated((False, False))
    if evidence.neighbours:
        tried, tried_loss = calibrated((True, False))
        if tried_loss < loss - LEAST_GAIN:
            kept[True, False], loss = tried, tried_loss
    if readings is not None and readings.found.any():
        reach = max(float(np.quantile(readings.reach[readings.found], 0.3)), 1e-9)
        predictor = replace(predictor, usual_reach=reach)
        similar = (True, False) in kept
        tried, tried_loss = calibrated((similar, True))
        if tried_loss < loss - LEAST_TIME_GAIN:
            kept[similar, True] = tried
            kept[False, True] = calibrated((False, True))[0] if similar else tried
    return replace(predictor, calibrations=kept)
