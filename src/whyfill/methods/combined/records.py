"""The combined method's associations, as records to list and toggle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from whyfill.associations import Association, Kind, associate
from whyfill.associations.record import strength_of
from whyfill.methods.combined import lone
from whyfill.methods.combined.fitted import Fitted
from whyfill.methods.combined.routes import Route, routes_to
from whyfill.phrases import without_midnight


def associations_into(fitted: Fitted, target: int) -> tuple[Association, ...]:
    """Routes share their records, and the one SIMILAR has the sources of them all."""
    found: dict[str, Association] = {}
    for route in routes_to(fitted, target):
        for association in _of_route(route):
            earlier = found.setdefault(association.id, association)
            if association.kind is Kind.SIMILAR:
                sources = earlier.sources + association.sources
                edges = dict(zip(sources, earlier.parents + association.parents, strict=True))
                found[earlier.id] = replace(
                    earlier, sources=tuple(edges), parents=tuple(edges.values())
                )
    return tuple(found.values())


def _of_route(route: Route) -> Iterator[Association]:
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
        lag = without_midnight(modelled.show(modelled.median))
        side = "after" if route.sign > 0 else "before"
        described = f"{column.label} is about {lag} {side} {columns[route.anchor].label}"
        yield record(Kind.DATE_DATE, [route.anchor], modelled.std, described)
    if not route.has_model:
        return
    _, similar, timed = route.predictor.errors
    errors = lone.lone_errors(route)
    for place, source in enumerate(route.sources):
        described = lone.describe(route.context, place)
        yield record(route.edge_kind(source), [source], errors[place], described)
    for slope in route.slopes:
        sources = route.slope_sources(slope)
        group, number = (columns[source].label for source in sources)
        described = f"the slope of {modelled.label} on {number} differs by {group}"
        # It refines the better of its two sources.
        error = min(errors[slope.group], errors[slope.number]) * (1 - slope.gain) ** 0.5
        yield record(
            Kind.CAT_NUM_NUM, sources, error, described, [route.edge_id(s) for s in sources]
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
        series = f", within each {within}" if within else ""
        described = f"{column.label} follows its neighbouring readings by {by}{series}"
        yield record(Kind.TIME, order.sources, timed, described)
