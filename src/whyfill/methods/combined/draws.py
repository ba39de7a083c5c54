"""Random draws for multiple imputation.

Each draw refits the model on a random half of its rows. Halves vary about the whole as much as
the whole varies about the truth, so they serve as a bootstrap would, and no row meets its own copy
when it is held out. A gap then takes that model's estimate plus one of its held-out misses.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whyfill.arrays import Floats
from whyfill.methods.combined.asking import answer, batches
from whyfill.methods.combined.blocks import NumberBlock
from whyfill.methods.combined.features import Features
from whyfill.methods.combined.fitted import Fitted
from whyfill.methods.combined.label_predictor import RUNNERS_UP, LabelPredictor
from whyfill.methods.combined.learning import covariance_of
from whyfill.methods.combined.misses import Misses
from whyfill.methods.combined.number_predictor import Blend, NumberPredictor
from whyfill.methods.combined.query import Context, Guess, Query
from whyfill.methods.combined.routes import Route

# More than a fit takes: what the estimate has not yet converged would bias every draw alike.
ROUNDS = 40
# A target with fewer rows than this in the half is drawn from the whole.
FEWEST_ROWS = 6
# A hinge is kept if its squared t statistic passes this, plus an allowance for the number tried.
CLEAR_BEND = 8.0
# Similar rows are used if they lower the squared error by this many rows' worth.
CLEAR_GAIN = 8.0
LEAST_NOISE_SHARE = 0.4


@dataclass(frozen=True, eq=False)
class Drawer:
    """One draw. Each target keeps the `original` sources, so toggles apply as they do to fills."""

    original: Fitted
    rng: np.random.Generator

    def __call__(self, route: Route, query: Query) -> Guess:
        target = route.modelled
        fitted = self._half if len(_known(self._half, target)) >= FEWEST_ROWS else self.original
        if not route.has_model:
            known = _known(fitted, target)
            if len(known) == 0:
                return answer(route, query)
            return Guess(self.rng.choice(known, query.values.shape[1]))
        predictor, context = fitted.predictor(target), fitted.context(target)
        if isinstance(predictor, LabelPredictor):
            return _draw_labels(predictor, context, query, self.rng)
        if query.slopes_off:
            # The refit chose its own slopes, so the toggles' places do not name them.
            query = replace(query, slopes_off=frozenset(range(len(predictor.slopes))))
        return _draw_numbers(predictor, context, fitted.rehearsal(target), query, self.rng)

    @cached_property
    def _half(self) -> Fitted:
        donors = self.original.donors
        assert donors is not None
        count = donors.values.shape[1]
        rows = self.rng.permutation(count)[: (count + 1) // 2]
        values, features = donors.values.take(rows, axis=1), _without_idle_hinges(self.original)
        history = donors.history and replace(donors.history, rows=donors.history.rows[rows])
        estimate, shared_rows = covariance_of(features, values, self.rng, ROUNDS)
        return replace(
            self.original,
            features=features,
            estimate=estimate,
            shared_rows=shared_rows,
            donors=replace(donors, values=values, labels=donors.labels[rows], history=history),
            predictors={},
        )


def _known(fitted: Fitted, target: int) -> Floats:
    assert fitted.donors is not None
    values = fitted.donors.values[target]
    return np.asarray(values[~np.isnan(values)])


def _without_idle_hinges(fitted: Fitted) -> Features:
    """Straighten each number that shows no clear bend against any other column.

    An idle hinge costs a best guess little. But where gaps lie at one end of a source's range, it
    flattens the line just there, and so biases an analysis and widens its interval.
    """
    features, covariance = fitted.features, fitted.estimate.covariance
    owner = np.repeat(list(features.blocks), np.diff(features.edges))
    is_hinge = np.zeros(len(owner), dtype=bool)
    numbers = {at: b for at, b in features.blocks.items() if isinstance(b, NumberBlock)}
    for at, block in numbers.items():
        is_hinge[features.spans[at][len(block.scales) :][: len(block.knots)]] = True
    if not is_hinge.any():
        return features
    precision = np.linalg.inv(covariance[~is_hinge][:, ~is_hinge])
    cross = covariance[~is_hinge][:, is_hinge]
    slopes = precision @ cross
    unexplained = np.diag(covariance)[is_hinge] - (slopes * cross).sum(axis=0)
    rows = fitted.shared_rows - np.diag(np.diag(fitted.shared_rows))
    rows = rows[owner[~is_hinge]][:, owner[is_hinge]]
    evidence = (rows * slopes**2 / np.outer(np.diag(precision), unexplained)).max(axis=0)
    bent = owner[is_hinge][evidence > CLEAR_BEND + 2 * np.log(len(slopes))]
    straight = {
        at: replace(block, knots=block.knots[:0], trend=block.trend[:, :0])
        for at, block in numbers.items()
        if at not in bent
    }
    return replace(features, blocks={**features.blocks, **straight})


def _draw_labels(
    predictor: LabelPredictor, context: Context, query: Query, rng: np.random.Generator
) -> Guess:
    """Race the levels, so that the runner-up is a fair draw too if the winner is ruled out."""
    ranked, odds = [], []
    for part in batches(query):
        levels, chances = predictor.chances(context, part)
        others = rng.choice(context.column.level_count, levels.shape[1], p=context.column.shares)
        speeds = chances / rng.exponential(size=chances.shape)
        ranks = np.argsort(-speeds, axis=0)[:RUNNERS_UP]
        ranked.append(np.take_along_axis(np.where(levels < 0, others, levels), ranks, axis=0))
        odds.append(np.take_along_axis(speeds / speeds.sum(axis=0), ranks, axis=0))
    order = np.hstack(ranked).T
    return Guess(order[:, 0].astype(float), ranked=order, odds=np.hstack(odds).T)


def _draw_numbers(
    predictor: NumberPredictor,
    context: Context,
    rehearsal: Query,
    query: Query,
    rng: np.random.Generator,
) -> Guess:
    assert rehearsal.held_out is not None
    truth, additive = rehearsal.held_out.values[context.target], context.additive
    predictor = _without_shrinkage(predictor, len(truth))
    rehearsed = predictor.estimate(context, rehearsal)
    # The refit has its own error already, so the share of the misses that is due to it goes.
    terms = (~np.isnan(rehearsal.values)).mean(axis=1) @ additive.widths
    noise_share = max(LEAST_NOISE_SHARE, 1 - terms / additive.rows)
    misses = Misses(context.column, truth, rehearsed.values, rehearsed.scale, noise_share)
    estimates = (predictor.estimate(context, part) for part in batches(query))
    return Guess(np.concatenate([misses.added_to(e.values, e.scale, rng) for e in estimates]))


def _without_shrinkage(predictor: NumberPredictor, rows: int) -> NumberPredictor:
    """Leaning toward the observed mean, or toward the nearest observed rows, lowers a best guess's
    error. But it biases an analysis wherever the rows with gaps differ from the others."""

    def whole(blend: Blend) -> Blend:
        weights = blend.weights + 1e-9
        return replace(blend, weights=weights / weights.sum())

    alone, similar = predictor.alone, predictor.similar
    if similar and similar.error**2 > alone.error**2 * (1 - CLEAR_GAIN / rows):
        similar = None
    return replace(predictor, alone=whole(alone), similar=similar and whole(similar))
