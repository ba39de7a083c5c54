"""What the combined method has learned. Each target's own part is learned on first use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.associations.time_order import TimeOrder
from whyfill.columns import Column, Table
from whyfill.covariance import Estimate, estimate_covariance
from whyfill.methods.combined.additive import Additive
from whyfill.methods.combined.blocks import LevelBlock, NumberBlock
from whyfill.methods.combined.donors import Donors, History, complete_donors
from whyfill.methods.combined.features import Features, learn_features
from whyfill.methods.combined.label_predictor import LabelPredictor, fit_label
from whyfill.methods.combined.lags import Lag, find_lags
from whyfill.methods.combined.number_fitting import fit_number
from whyfill.methods.combined.number_predictor import NumberPredictor
from whyfill.methods.combined.placings import Placings
from whyfill.methods.combined.query import Context, Query
from whyfill.methods.combined.rehearsal import rehearse
from whyfill.methods.combined.selection import Selector
from whyfill.methods.combined.similar import FEWEST_DONORS, SimilarRows

COVARIANCE_ROWS = 6000
# With as many columns as rows, this share of each variance is added to it.
CROWDED_RIDGE = 0.2
ROUNDS = 16
# A small table's rows are repeated up to this many cells, to even out the draws for their gaps.
COPIED_CELLS = 40_000
MOST_COPIES = 6
MOST_DONORS = 40_000
MOST_DONOR_CELLS = 2_000_000
FEWEST_ROWS_IN_STORED_MEAN = 3

Predictor = NumberPredictor | LabelPredictor


@dataclass(frozen=True, eq=False)
class Fitted:
    """The table's `columns` are followed here by one for each of the `lags`.

    `shared_rows` is [column, column], how many of the covariance's rows had both. Without
    `donors` there are no similar rows and nothing more can be learned.
    """

    columns: tuple[Column, ...]
    lags: tuple[Lag, ...]
    features: Features
    estimate: Estimate
    shared_rows: Floats
    time_order: TimeOrder | None
    seed: int
    donors: Donors | None
    selected: dict[int, tuple[int, ...]] = field(default_factory=dict)
    predictors: dict[int, Predictor] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self)}

    @property
    def first_lag(self) -> int:
        return len(self.columns) - len(self.lags)

    def sources(self, target: int) -> tuple[int, ...]:
        if target not in self.selected:
            excluded = [*range(self.first_lag, len(self.columns))]
            if target >= self.first_lag:
                lag = self.lags[target - self.first_lag]
                excluded += [lag.early, lag.late]
            self.selected[target] = tuple(
                self._selector.select(target, self._response(target), excluded)
            )
        return self.selected[target]

    def predictor(self, target: int) -> Predictor:
        if target not in self.predictors:
            fit = fit_label if self.columns[target].is_label else fit_number
            self.predictors[target] = fit(
                self.context(target), self.rehearsal(target, fitting=True)
            )
        return self.predictors[target]

    def as_stored(self, *, keep_rows: bool) -> Fitted:
        """Return what has been learned so far, in column order and without the history."""
        stored = replace(
            self,
            donors=self.donors and replace(self.donors, history=None),
            selected=dict(sorted(self.selected.items())),
            predictors=dict(sorted(self.predictors.items())),
        )
        return stored if keep_rows else without_rows(stored)

    def rehearsal(self, target: int, *, fitting: bool = False) -> Query:
        """Return fitted rows that have `target`, as a query that treats them as held out."""
        assert self.donors is not None
        timed = (
            target < self.first_lag
            and self.time_order is not None
            and target not in self.time_order.sources
        )
        rng = np.random.default_rng([self.seed, target])
        return rehearse(self.context(target), self.donors, rng, timed=timed, runs=fitting)

    def context(self, target: int) -> Context:
        if target not in self._contexts:
            sources = self.sources(target)
            span = np.concatenate(
                [np.empty(0, np.intp), *(self.features.spans[s] for s in sources)]
            )
            additive, similar = self._additive(target, sources, span), None
            values = np.empty((len(self.columns), 0)) if self.donors is None else self.donors.values
            rows = np.flatnonzero(~np.isnan(values[target]))
            if sources and len(rows) >= FEWEST_DONORS:
                similar = SimilarRows(additive, rows, self.placings, span)
            self._contexts[target] = Context(
                target, self.columns, self.features, additive, similar, values
            )
        return self._contexts[target]

    def _additive(self, target: int, sources: tuple[int, ...], span: Ints) -> Additive:
        mean, covariance, response = (
            self.estimate.mean,
            self.estimate.covariance,
            self._response(target),
        )
        shared = self.shared_rows[target, [target, *sources]]
        by_source = covariance.take(span, axis=0)
        return Additive(
            sources,
            np.array([self.features.blocks[source].width for source in sources], dtype=np.intp),
            mean[span],
            by_source.take(span, axis=1),
            by_source.take(response, axis=1),
            mean[response],
            covariance[response, response],
            max(2.0, float(shared[0] + np.sort(shared)[len(shared) // 2]) / 2),
        )

    def _response(self, target: int) -> Ints:
        block, span = self.features.blocks[target], self.features.spans[target]
        return span[: len(block.scales)] if isinstance(block, NumberBlock) else span

    @cached_property
    def _contexts(self) -> dict[int, Context]:
        return {}

    @cached_property
    def _selector(self) -> Selector:
        ridge = self.features.ridge / self.shared_rows.max(initial=1)
        return Selector(self.estimate.covariance, ridge, self.features.spans, self.shared_rows)

    @cached_property
    def placings(self) -> Placings:
        assert self.donors is not None
        completed = complete_donors(self.donors, self.features, self.estimate)
        return Placings(self.features, self.estimate.covariance, completed)


def without_rows(fitted: Fitted) -> Fitted:
    """Drop the donors, and the means of rare levels, which would give their rows away."""
    blocks, predictors = dict(fitted.features.blocks), dict(fitted.predictors)
    for at in fitted.features.profiles:
        block, predictor, frequencies = (
            blocks[at],
            predictors.get(at),
            fitted.columns[at].frequencies,
        )
        assert isinstance(block, LevelBlock) and frequencies is not None
        common = frequencies >= FEWEST_ROWS_IN_STORED_MEAN
        blocks[at] = replace(block, table=block.table * common)
        if isinstance(predictor, LabelPredictor) and (scoring := predictor.scoring):
            predictors[at] = replace(
                predictor, scoring=replace(scoring, cross=scoring.cross * common)
            )
    features = replace(fitted.features, blocks=blocks)
    return replace(fitted, features=features, donors=None, predictors=predictors)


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
