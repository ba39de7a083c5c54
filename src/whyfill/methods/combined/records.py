"""The combined method's associations, as records to list and toggle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from whyfill.associations import Association, Kind, associate
from whyfill.associations.record import strength_of
from whyfill.methods.combined import lone
from whyfill.methods.combined.routes import Route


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
