"""What the combined method has learned. Each target's own part is learned on first use."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.associations.time_order import TimeOrder
from whyfill.columns import Column
from whyfill.covariance import Estimate
from whyfill.methods.combined.additive import Additive
from whyfill.methods.combined.blocks import NumberBlock
from whyfill.methods.combined.donors import Donors, complete_donors
from whyfill.methods.combined.features import Features
from whyfill.methods.combined.label_predictor import LabelPredictor, fit_label
from whyfill.methods.combined.lags import Lag
from whyfill.methods.combined.number_fitting import fit_number
from whyfill.methods.combined.number_predictor import NumberPredictor
from whyfill.methods.combined.placings import Placings
from whyfill.methods.combined.query import Context, Query
from whyfill.methods.combined.rehearsal import rehearse
from whyfill.methods.combined.selection import Selector
from whyfill.methods.combined.similar import FEWEST_DONORS, SimilarRows
from whyfill.methods.pickling import PicklesFieldsOnly

Predictor = NumberPredictor | LabelPredictor


@dataclass(frozen=True, eq=False)
class Fitted(PicklesFieldsOnly):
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
