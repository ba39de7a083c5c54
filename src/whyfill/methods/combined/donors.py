"""The fitted rows that a model keeps, to serve as similar rows and as held-out checks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations.time_order import Timeline
from whyfill.covariance import Estimate, complete
from whyfill.methods.combined.features import Features
from whyfill.threads import MOST_THREADS

# Completing starts under a heavy ridge: two collinear gaps in one row would hold each other still.
SOFTENINGS = (0.3, 0.05, 0.01, 0.0, 0.0)
COPIED_BELOW = 3
# So few that their donors stay in the processor's cache.
GATHERED_ROWS = 256


@dataclass(frozen=True, eq=False)
class History:
    """The whole fitted table in time order, and where in it each donor is."""

    values: Floats
    timeline: Timeline
    rows: Ints


@dataclass(frozen=True, eq=False)
class Donors:
    """A random sample of rows, in random order: [column, donor] values and their index labels."""

    values: Floats
    labels: pd.Index
    history: History | None = None


@dataclass(frozen=True, eq=False)
class Completed:
    """The donors' centred [donor, feature] matrix, with conditional means in the gaps.

    `gaps` is [column, donor], and `doubt` the variance that such a mean leaves in each feature.
    """

    features: Floats
    gaps: Bools
    doubt: Floats

    @cached_property
    def narrowed(self) -> Callable[[tuple[int, ...]], Floats]:
        """Copies some of the features. Each target that is being worked on keeps its copy."""
        features = self.features
        return lru_cache(MOST_THREADS + 1)(lambda span: features.take(np.array(span), axis=1))


def complete_donors(donors: Donors, features: Features, estimate: Estimate) -> Completed:
    columns = list(features.blocks)
    matrix, present = features.encode(columns, donors.values[columns], estimate.mean, np.float32)
    variances = np.diag(np.diag(estimate.covariance))
    softened = [estimate.covariance + softening * variances for softening in SOFTENINGS]
    doubt = complete(matrix, present, features.edges, softened)
    return Completed(matrix, np.isnan(donors.values), doubt)


class SourceFeatures:
    """The part of the completed features that one target's sources make up.

    It reads the shared matrix in place, unless the part is so narrow that a copy pays.
    """

    def __init__(self, completed: Completed, span: Ints) -> None:
        self._completed, self._span = completed, span

    def _held(self) -> tuple[Floats, Ints]:
        """Return a [donor, feature] matrix, and where the sources' features are in it."""
        everything, span = self._completed.features, self._span
        if everything.shape[1] <= COPIED_BELOW * len(span):
            return everything, span
        return self._completed.narrowed(tuple(span.tolist())), np.arange(len(span))

    def _widened(self, coefficients: Floats) -> tuple[Floats, Floats]:
        matrix, span = self._held()
        wide = np.zeros((*coefficients.shape[:-1], matrix.shape[1]), dtype=np.float32)
        wide[..., span] = coefficients
        return matrix, wide

    def one(self, rows: Ints, feature: int) -> Floats:
        matrix, span = self._held()
        return np.asarray(matrix.take(rows * matrix.shape[1] + span[feature]))

    def along(self, directions: Floats, rows: Ints) -> Floats:
        """Return [direction, row] for [direction, feature] directions."""
        matrix, wide = self._widened(directions)
        if 2 * len(rows) > len(matrix):
            return np.asarray((wide @ matrix.T).take(rows, axis=1))
        return np.asarray(wide @ matrix.take(rows, axis=0).T)

    def fitted(self, rows: Ints, coefficients: Floats) -> Floats:
        """Apply [row, response, feature] coefficients to each row's own [row, donor] `rows`."""
        matrix, wide = self._widened(coefficients)
        fitted = np.empty((*wide.shape[:2], rows.shape[1], 1), dtype=np.float32)
        for start in range(0, len(rows), GATHERED_ROWS):
            part = slice(start, start + GATHERED_ROWS)
            gathered = matrix.take(rows[part], axis=0, mode="clip")
            np.matmul(gathered[:, None], wide[part, :, :, None], out=fitted[part])
        return fitted[..., 0].transpose(0, 2, 1)
