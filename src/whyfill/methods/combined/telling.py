"""Writing the note that explains one combined fill."""

from __future__ import annotations

import numpy as np

from whyfill.associations import Kind
from whyfill.filling import Note, Worksheet
from whyfill.methods.combined.query import Breakdown, Query
from whyfill.methods.combined.readings import Readings
from whyfill.methods.combined.routes import Route
from whyfill.phrases import without_midnight


def tell(route: Route, sheet: Worksheet, query: Query, anchor: float, note: Note) -> None:
    """Fill in the note for the cell just written. `anchor` is the related date, or zero."""
    fitted, column = route.fitted, sheet.columns[route.target]
    modelled = fitted.columns[route.modelled]
    parts = Breakdown(modelled.shares if column.is_label else modelled.median)
    if route.has_model:
        parts = route.predictor.breakdown(route.context, query)

    def placed(total: object) -> object:
        return anchor + route.sign * total  # type: ignore[operator]

    note.start(parts.baseline if route.anchor is None else column.mean)
    if route.anchor is not None:
        lag = without_midnight(modelled.show(modelled.grid.snap(np.array([parts.baseline]))[0]))
        usually = f"usually {lag} {'earlier' if route.sign > 0 else 'later'}"
        note.reach(
            route.edge_id(route.anchor),
            f"{sheet.columns[route.anchor].equals(anchor)} ({usually})",
            placed(parts.baseline),
        )
    for place, source in enumerate(route.sources):
        if place in parts.sources:
            described = sheet.columns[source].equals(query.values[place, 0])
            note.add(route.edge_id(source), described, route.sign * parts.sources[place])
        elif np.isnan(query.values[place, 0]):
            disabled = route.edge_id(source) in sheet.switches.off(route.target)
            note.skip(
                route.edge_id(source), "it is disabled" if disabled else sheet.why_absent(source)
            )
    for at, effect in parts.slopes.items():
        slope = route.slopes[at]
        group, number = (sheet.columns[source] for source in route.slope_sources(slope))
        described = (
            f"the slope on {number.label} where {group.equals(query.values[slope.group, 0])}"
        )
        note.add(route.slope_id(slope), described, route.sign * effect)
    if parts.calibrated is not None:
        note.reach(None, "calibration", parts.calibrated)
    if parts.with_similar is not None and parts.donors is not None and fitted.donors:
        note.reach(
            route.id(Kind.SIMILAR), f"{len(parts.donors)} similar rows", placed(parts.with_similar)
        )
        note.similar = tuple(fitted.donors.labels[parts.donors])
    if parts.with_time is not None and query.readings:
        note.reach(route.time_id(), _readings(route, sheet, query.readings), parts.with_time)
    if not column.is_label:
        sheet.note_snapping(route.target)


def _readings(route: Route, sheet: Worksheet, readings: Readings) -> str:
    column, order, named = sheet.columns[route.target], route.fitted.time_order, []
    assert order is not None
    for side, row, value in zip(
        ("previous", "next"), readings.rows[:, 0], readings.values[:, 0], strict=True
    ):
        if row >= 0:
            when = ", ".join(
                sheet.columns[at].equals(sheet.table.values[at, row]) for at in order.order_by
            )
            named.append(
                f"the {side} reading ({column.show(value)} at {when or sheet.table.index[row]})"
            )
    return " with ".join(named)
