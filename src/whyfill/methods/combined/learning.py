"""Learning what all targets share: the features, their covariance and the donors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.associations.time_order import TimeOrder
from whyfill.columns import Column, Table
from whyfill.covariance import Estimate, estimate_covariance
from whyfill.methods.combined.donors import Donors, History
from whyfill.methods.combined.features import Features, learn_features
from whyfill.methods.combined.fitted import Fitted
from whyfill.methods.combined.lags import find_lags

COVARIANCE_ROWS = 6000
# With as many columns as rows, this share of each variance is added to it.
CROWDED_RIDGE = 0.2
ROUNDS = 16
# A small table's rows are repeated up to this many cells, to even out the draws for their gaps.
COPIED_CELLS = 40_000
MOST_COPIES = 6
MOST_DONORS = 40_000
MOST_DONOR_CELLS = 2_000_000


def learn(
    columns: Sequence[Column], table: Table, shuffled: Ints, time_order: TimeOrder | None, seed: int
) -> Fitted:
    """Learn the covariance from the first `shuffled` rows, and keep more of them as donors."""
    rows = shuffled[
        : max(COVARIANCE_ROWS, min(MOST_DONORS, MOST_DONOR_CELLS // max(1, len(columns))))
    ]
    values = table.values.take(rows, axis=1)
    for column, cells in zip(columns, values, strict=True):
        cells[:] = column.tamed(cells)
    lags = find_lags(columns, values[:, :COVARIANCE_ROWS])
    if lags:
        values = np.vstack([values, *(lag.of(values) for lag in lags)])
    extended = (*columns, *(lag.column for lag in lags))
    features = learn_features(extended, values[:, :COVARIANCE_ROWS], table.values)
    history = (
        History(table.values, time_order.timeline(columns, table), rows) if time_order else None
    )
    estimate, shared = covariance_of(
        features, values[:, :COVARIANCE_ROWS], np.random.default_rng(seed)
    )
    donors = Donors(values, table.index[rows], history)
    fitted = Fitted(extended, tuple(lags), features, estimate, shared, time_order, seed, donors)
    # Left to first use, this would keep every thread waiting.
    _ = fitted.placings
    return fitted


def covariance_of(
    features: Features, sample: Floats, rng: np.random.Generator, rounds: int = ROUNDS
) -> tuple[Estimate, Floats]:
    """Return the features' covariance in [column, row] values, and the rows that columns share."""
    has = (~np.isnan(sample)).astype(np.float32)
    shared = (has @ has.T).astype(float)
    columns = list(features.blocks)
    if not columns:
        return Estimate(np.empty(0), np.empty((0, 0))), shared
    matrix, present = features.encode(columns, sample[columns], dtype=np.float32)
    features.hold_out(matrix, columns, sample)
    crowding = min(1.0, len(columns) / len(matrix))
    variances = np.einsum("nf,nf->f", matrix, matrix) / len(matrix)
    ridge = features.ridge / len(matrix) + CROWDED_RIDGE * crowding**2 * variances
    copies = min(MOST_COPIES, max(1, COPIED_CELLS // matrix.size))
    matrix, present = np.tile(matrix, (copies, 1)), np.tile(present, copies)
    return estimate_covariance(matrix, present, features.edges, ridge, rng, rounds=rounds), shared
