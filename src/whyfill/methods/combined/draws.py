"""Random draws for multiple imputation: from a bootstrapped model, with rehearsed misses added."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whyfill.arrays import Floats
from whyfill.methods.combined.asking import answer, batches
from whyfill.methods.combined.fitted import COVARIANCE_ROWS, Fitted, covariance_of
from whyfill.methods.combined.label_predictor import LabelPredictor
from whyfill.methods.combined.number_predictor import Estimate, NumberPredictor
from whyfill.methods.combined.query import Guess, Query
from whyfill.methods.combined.routes import Route

# A drawn miss is that of the best match among this many rehearsed rows, taken at random.
MATCH_CANDIDATES = 40
# A value that this share of the rows hold, such as zero, is drawn as it is.
HEAP_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Drawer:
    """One draw. The sources, slopes and weights are the `original` ones; the covariance and the
    donors come from a bootstrap sample, so that draws differ as much as refits would."""

    original: Fitted
    rng: np.random.Generator

    @cached_property
    def _resampled(self) -> Fitted:
        donors = self.original.donors
        assert donors is not None
        count = donors.values.shape[1]
        rows = self.rng.integers(count, size=count)
        values = donors.values.take(rows, axis=1)
        estimate, _ = covariance_of(self.original.features, values[:, :COVARIANCE_ROWS], self.rng)
        return replace(
            self.original,
            estimate=estimate,
            donors=replace(donors, values=values, labels=donors.labels[rows], history=None),
        )

    def __call__(self, route: Route, query: Query) -> Guess:
        if not route.has_model:
            return answer(route, query)
        predictor = self.original.predictor(route.modelled)
        if isinstance(predictor, LabelPredictor):
            return Guess(
                np.concatenate([self._labels(predictor, route, part) for part in batches(query)])
            )
        rehearsal = self.original.rehearsal(route.modelled)
        assert rehearsal.held_out is not None
        rehearsed = predictor.estimate(self.original.context(route.modelled), rehearsal)
        truth = rehearsal.held_out.values[route.modelled]
        return Guess(
            np.concatenate(
                [self._numbers(predictor, route, part, rehearsed, truth) for part in batches(query)]
            )
        )

    def _labels(self, predictor: LabelPredictor, route: Route, query: Query) -> Floats:
        context = self._resampled.context(route.modelled)
        levels, chances = predictor.chances(context, query)
        count = levels.shape[1]
        ranks = (chances.cumsum(axis=0) < self.rng.random(count)).sum(axis=0)
        drawn = levels[np.minimum(ranks, len(levels) - 1), np.arange(count)]
        others = self.rng.choice(context.column.level_count, count, p=context.column.shares)
        return np.where(drawn < 0, others, drawn).astype(float)

    def _numbers(
        self,
        predictor: NumberPredictor,
        route: Route,
        query: Query,
        rehearsed: Estimate,
        truth: Floats,
    ) -> Floats:
        context = self._resampled.context(route.modelled)
        estimate = predictor.estimate(context, query)
        values, scale = estimate.values, estimate.scale
        offered = self.rng.integers(
            len(truth), size=(len(values), min(MATCH_CANDIDATES, 1 + len(truth) // 8))
        )
        misses = (truth - rehearsed.values) / rehearsed.scale
        apart = np.abs(rehearsed.values[offered] - values[:, None]) / (
            misses.std() * scale[:, None] + 1e-300
        )
        apart += np.abs(np.log(rehearsed.scale[offered] / scale[:, None]))
        rows, best = np.arange(len(values)), apart.argmin(axis=1)
        match = offered[rows, best]
        _, which, counts = np.unique(truth, return_inverse=True, return_counts=True)
        heaped = (counts[which] >= max(3, HEAP_SHARE * len(truth)))[match] & (
            apart[rows, best] < 0.5
        )
        drawn = values + scale * (misses[match] - misses.mean())
        return context.column.grid.snap(np.where(heaped, truth[match], drawn))
