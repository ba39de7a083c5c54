"""The combined method's associations, as records to list and toggle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, quantiles, root_mean_square
from whyfill.associations import Association, Kind, associate
from whyfill.associations.record import strength_of
from whyfill.methods.combined import number_evidence
from whyfill.methods.combined.blocks import LevelBlock, rotation
from whyfill.methods.combined.query import MOST_LEVERAGE, Context
from whyfill.methods.combined.routes import Route

CURVE_POINTS = 40
MOST_TABULATED_LEVELS = 50


def route_associations(route: Route) -> Iterator[Association]:
    fitted, target = route.fitted, route.target
    columns, column, modelled = (
        fitted.columns,
        fitted.columns[target],
        fitted.columns[route.modelled],
    )
    support = int(fitted.shared_rows[route.modelled, route.modelled])

    def record(
        kind: Kind,
        sources: Sequence[int],
        error: float,
        description: str,
        parents: Sequence[str] = (),
    ) -> Association:
        rows = int(fitted.shared_rows[route.modelled, list(sources)].min(initial=support))
        strength = strength_of(error, modelled if route.anchor not in sources else column)
        return associate(
            columns,
            kind,
            sources,
            target,
            strength=strength,
            error=error,
            support=rows,
            description=description,
            parents=parents,
        )

    if route.anchor is not None:
        lag = modelled.show(modelled.median).removesuffix(" 00:00:00")
        described = f"{column.label} is about {lag} {'after' if route.sign > 0 else 'before'} {columns[route.anchor].label}"
        yield record(Kind.DATE_DATE, [route.anchor], modelled.std, described)
    if not route.has_model:
        return
    context = fitted.context(route.modelled)
    alone, similar, timed = fitted.predictor(route.modelled).errors
    errors = _lone_errors(context, fitted.rehearsal(route.modelled).held_out.values)  # type: ignore[union-attr]
    for place, source in enumerate(route.sources):
        yield record(route.edge_kind(source), [source], errors[place], _describe(context, place))
    for slope in route.slopes:
        sources = route.slope_sources(slope)
        group, number = (columns[source].label for source in sources)
        described = f"the slope of {modelled.label} on {number} differs by {group}"
        yield record(
            Kind.CAT_NUM_NUM, sources, alone, described, [route.edge_id(s) for s in sources]
        )
    if similar is not None:
        described = f"rows with similar sources have a similar {modelled.label}"
        yield record(
            Kind.SIMILAR,
            route.sources,
            similar,
            described,
            [route.edge_id(s) for s in route.sources],
        )
    if timed is not None and (order := fitted.time_order):
        by = ", ".join(columns[at].label for at in order.order_by) or "the index"
        within = ", ".join(columns[at].label for at in order.group_by)
        described = f"{column.label} follows its neighbouring readings by {by}{within and f', within each {within}'}"
        yield record(Kind.TIME, order.sources, timed, described)


def _lone_errors(context: Context, rows: Floats) -> list[float]:
    """Each source's leave-one-out error as the only one, on the fitted rows that have it."""
    additive, column, truth = context.additive, context.column, rows[context.target]
    block = context.features.blocks[context.target]
    if isinstance(block, LevelBlock) and not block.one_hot:
        return [column.plain_error] * len(additive.sources)
    matrix, present = context.centred(rows[list(additive.sources)])
    matrix += additive.mean
    context.features.hold_out(matrix, additive.sources, rows)
    matrix -= additive.mean
    pulls = (matrix * np.linalg.solve(additive.own_covariance, matrix.T).T) @ additive.membership
    leverages = np.minimum((1 + pulls) / additive.rows, MOST_LEVERAGE)
    observed = (
        block.features(truth).T if column.is_label else number_evidence.responses(context, truth)
    )
    errors = []
    for place, has in enumerate(present.T):
        misses = (observed - _lone_estimates(context, place, matrix)) / (
            1 - leverages[:, place, None]
        )
        if not has.any():
            errors.append(column.plain_error)
        elif column.is_label:
            scores = column.shares + (observed - misses) @ rotation(column.level_count)
            errors.append(float((scores.argmax(axis=1) != truth)[has].mean()))
        else:
            # As a share of these rows' own spread, so that a lucky sample flatters nothing.
            plain = root_mean_square(observed[has, -1])
            errors.append(column.std * root_mean_square(misses[has, -1]) / max(plain, 1e-12))
    return errors


def _lone_estimates(context: Context, place: int, centred: Floats) -> Floats:
    additive = context.additive
    own = additive.owner == place
    return np.asarray(additive.response_mean + centred[:, own] @ additive.lone_coefficients[own])


def _describe(context: Context, place: int) -> str:
    source, target = context.columns[context.additive.sources[place]], context.column
    if source.is_label or target.is_label:
        return f"{target.label} {'differs by' if source.is_label else 'depends on'} {source.label}"
    slope = context.additive.cross[number_evidence.line_of(context, place), 0]
    straight = slope**2 > 0.5 * context.additive.lone_shares[place] * context.additive.variance[0]
    shape = ("rises" if slope > 0 else "falls") if straight else "varies"
    return f"{target.label} {shape} with {source.label}"


def edge_details(route: Route, source: int) -> pd.DataFrame:
    """Tabulate what the target is expected to be from this source alone."""
    context, column = route.fitted.context(route.modelled), route.fitted.columns[source]
    place, target = route.sources.index(source), context.column
    if column.level_count:
        points = column.level_values(np.arange(min(column.level_count, MOST_TABULATED_LEVELS)))
    elif len(
        seen := np.sort(context.donor_values[source][~np.isnan(context.donor_values[source])])
    ):
        points = np.linspace(*quantiles(seen, [0.005, 0.995]), CURVE_POINTS)
    else:
        points = np.linspace(column.grid.low, column.grid.high, CURVE_POINTS)
    values = np.full((len(route.sources), len(points)), np.nan)
    values[place] = points
    estimates = _lone_estimates(context, place, context.centred(values)[0])
    shown = (
        column.codec.decode(points)
        if column.is_label
        else [column.codec.quantity(x) for x in points]
    )
    block = context.features.blocks[route.modelled]
    if not isinstance(block, LevelBlock):
        expected = np.clip(
            block.scales[-1].back(estimates[:, -1]), target.grid.low, target.grid.high
        )
        return pd.DataFrame({"x": shown, "y": [target.codec.quantity(y) for y in expected]})
    if not block.one_hot:
        return pd.DataFrame()
    scores = np.maximum(target.shares + estimates @ rotation(target.level_count), 0)
    levels = [target.show(code) for code in range(target.level_count)]
    return pd.DataFrame(
        scores / scores.sum(axis=1, keepdims=True),
        pd.Index(shown, name=column.label, tupleize_cols=False),
        levels,
    )
