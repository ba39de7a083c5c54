"""What one source says about a target on its own: its error, in words, and as a table."""

from __future__ import annotations

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, inverse, quantiles, root_mean_square
from whyfill.methods.combined import number_evidence
from whyfill.methods.combined.label_predictor import LabelPredictor
from whyfill.methods.combined.query import MOST_LEVERAGE, Context
from whyfill.methods.combined.routes import Route

CURVE_POINTS = 40
MOST_TABULATED_LEVELS = 50


def lone_errors(route: Route) -> list[float]:
    """Each source's leave-one-out error as the only one, on the fitted rows that have it."""
    context, predictor = route.context, route.predictor
    additive, column = context.additive, context.column
    held_out = route.fitted.rehearsal(route.modelled).held_out
    assert held_out is not None
    rows, truth = held_out.values, held_out.values[context.target]
    matrix, present = context.centred(rows[list(additive.sources)])
    matrix += additive.mean
    context.features.hold_out(matrix, additive.sources, rows)
    matrix -= additive.mean
    solved = matrix @ inverse(additive.own_covariance)
    pulls = (matrix * solved) @ additive.membership
    leverages = np.minimum((1 + pulls) / additive.rows, MOST_LEVERAGE)

    def error(place: int) -> float:
        has = present[:, place]
        own, leverage = solved[has] * (additive.owner == place), leverages[has, place]
        if not has.any():
            return column.plain_error
        if isinstance(predictor, LabelPredictor):
            if predictor.scoring is None:
                return column.plain_error
            chosen = predictor.scoring.held_out(own, truth[has], leverage).argmax(axis=1)
            return float((chosen != truth[has]).mean())
        observed = number_evidence.scales_of(context)[-1].forward(truth[has])
        misses = observed - _standard_estimates(context, own)
        # As a share of these rows' own spread, so that a lucky sample flatters nothing.
        plain = max(root_mean_square(observed), 1e-12)
        return column.std * root_mean_square(misses / (1 - leverage)) / plain

    return [error(place) for place in range(len(additive.sources))]


def _standard_estimates(context: Context, solved: Floats) -> Floats:
    return np.asarray(context.additive.response_mean[-1] + solved @ context.additive.cross[:, -1])


def describe(context: Context, place: int) -> str:
    source, target = context.columns[context.additive.sources[place]], context.column
    if source.is_label or target.is_label:
        return f"{target.label} {'differs by' if source.is_label else 'depends on'} {source.label}"
    slope = context.additive.cross[context.additive.starts[place], 0]
    straight = slope**2 > 0.5 * context.additive.lone_shares[place] * context.additive.variance[0]
    shape = ("rises" if slope > 0 else "falls") if straight else "varies"
    return f"{target.label} {shape} with {source.label}"


def edge_details(route: Route, source: int) -> pd.DataFrame:
    """Tabulate what the target is expected to be from this source alone."""
    context, predictor, column = route.context, route.predictor, route.fitted.columns[source]
    target, points = context.column, _points(context, source)
    values = np.full((len(route.sources), len(points)), np.nan)
    values[route.sources.index(source)] = points
    solved = context.centred(values)[0] @ inverse(context.additive.own_covariance)
    shown = (
        column.codec.decode(points)
        if column.is_label
        else [column.codec.quantity(x) for x in points]
    )
    if not isinstance(predictor, LabelPredictor):
        estimates = number_evidence.scales_of(context)[-1].back(
            _standard_estimates(context, solved)
        )
        expected = np.clip(estimates, target.grid.low, target.grid.high)
        return pd.DataFrame({"x": shown, "y": [target.codec.quantity(y) for y in expected]})
    if predictor.scoring is None:
        return pd.DataFrame()
    scores = np.maximum(predictor.scoring.of(solved), 0)
    return pd.DataFrame(
        scores / scores.sum(axis=1, keepdims=True),
        pd.Index(shown, name=column.label, tupleize_cols=False),
        [target.show(code) for code in range(target.level_count)],
    )


def _points(context: Context, source: int) -> Floats:
    column, cells = context.columns[source], context.donor_values[source]
    if column.level_count:
        return column.level_values(np.arange(min(column.level_count, MOST_TABULATED_LEVELS)))
    seen = np.sort(cells[~np.isnan(cells)])
    low, high = (
        quantiles(seen, [0.005, 0.995]) if len(seen) else (column.grid.low, column.grid.high)
    )
    return np.linspace(low, high, CURVE_POINTS)
