"""Which charts show a column, and which the evidence for an association."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Ints
from whyfill.associations.time_order import calendar_part
from whyfill.columns import Column, DataType
from whyfill.columns.dates import Dates
from whyfill.explorer.outcome import Outcome
from whyfill.explorer.views import charts
from whyfill.explorer.views.charts import Chart, Variable
from whyfill.explorer.views.text import spell_error

MOST_SOURCES_DRAWN = 3
STRETCH = 150

Figure = dict[str, Any]


def column(outcome: Outcome, column: int) -> list[Figure]:
    """Compare a column's observed and filled values, and show them in time."""
    values = Variable.of(outcome, column, _sample(outcome))
    if values.column.unusable or not values.observed.any():
        return []
    chart = charts.shares(values) if values.is_grouping else charts.histogram(values)
    return [_figure("Values", chart), *_in_time(outcome, column)]


def evidence(outcome: Outcome, association: str) -> dict[str, Any] | None:
    model = outcome.model
    if association not in model.associations.index:
        return None
    found = model.associations.loc[association]
    at, rows = model.schema.position(found["target"]), _sample(outcome)
    target = Variable.of(outcome, at, rows)
    sources = [
        Variable.of(outcome, model.schema.position(name), rows)
        for name in found["sources"][:MOST_SOURCES_DRAWN]
    ]
    label = target.column.label
    if found["kind"] == "TIME":
        figures = _in_time(outcome, at)
    elif found["kind"] == "NOT-APPLICABLE":
        missing = outcome.missing[rows, at]
        gates = [source for source in sources if source.column is not target.column]
        figures = [_figure(f"Gaps in {label}", charts.gap_shares(gate, missing)) for gate in gates]
    elif found["kind"] == "SIMILAR":
        figures = []
    else:
        curved = len(sources) == 1 and found["kind"] != "LOOKUP"
        details = model.details(association) if curved else pd.DataFrame()
        figures = [
            _figure(f"{label} by {source.column.label}", _relation(source, target, details))
            for source in sources
            if (source.observed & target.observed).any()
        ]
    if found["kind"] == "CAT-NUM-NUM" and len(levels := model.details(association)):
        figures.insert(
            0, _figure("By level", charts.listing(levels.reset_index(allow_duplicates=True)))
        )
    return {
        "description": found["description"],
        "error": spell_error(found["error"], target.column),
        "support": int(found["support"]),
        "figures": figures,
    }


def _relation(source: Variable, target: Variable, details: pd.DataFrame) -> Chart:
    if target.column.is_label:
        if source.is_grouping:
            return charts.frequencies(source, target)
        return charts.ranges(target, source)
    if source.is_grouping:
        return charts.ranges(source, target)
    curve = None
    if details.columns.tolist() == ["x", "y"]:
        ends = zip((source, target), (details["x"], details["y"]), strict=True)
        curve = np.column_stack([_on_number_line(variable, values) for variable, values in ends])
    return charts.scatter(source, target, curve)


def _on_number_line(variable: Variable, values: pd.Series) -> Any:
    numeric = values.dtype.kind in "iuf"
    return values.to_numpy(float) if numeric else variable.column.codec.encode(values)


def _in_time(outcome: Outcome, column: int) -> list[Figure]:
    """Plot a series that has both fills and readings, over its stretch with the most fills."""
    model = outcome.model
    order, columns = model.plan.time_order, model.schema.columns
    if order is None or column in order.sources or columns[column].is_label:
        return []
    table = model.schema.encode(outcome.data.iloc[:, [column, *order.sources]])
    timeline = order.timeline(columns, table)
    if not len(rows := timeline.order):
        return []
    series = timeline.series[rows]
    filled, observed = (
        np.bincount(series, cells[rows])
        for cells in (outcome.filled[:, column], ~outcome.missing[:, column])
    )
    rows = rows[series == ((filled + 1e-3) * observed).argmax()]
    fills = np.convolve(outcome.filled[rows, column], np.ones(min(len(rows), STRETCH)), "valid")
    rows = rows[fills.argmax() :][:STRETCH]

    clocks = [columns[at] for at in order.order_by]
    dates = all(clock.is_date or (len(clocks) > 1 and calendar_part(clock)) for clock in clocks)
    axis = Column(
        None,
        ", ".join(clock.label for clock in clocks) or "time",
        DataType.DATE if dates else DataType.FLOAT,
        Dates(),
    )
    everywhere = np.ones(len(rows), dtype=bool)
    time = Variable(axis, timeline.moments[rows], everywhere, ~everywhere)
    values = Variable.of(outcome, column, rows)
    line = np.column_stack([time.values, values.values])
    keys = [columns[at].equals(table.values[at, rows[0]]) for at in order.group_by]
    return [_figure(", ".join(["In time", *keys]), charts.scatter(time, values, line))]


def _sample(outcome: Outcome) -> Ints:
    return charts.some(np.arange(len(outcome.data)), charts.MOST_ROWS)


def _figure(caption: str, chart: Chart) -> Figure:
    return {"caption": caption, "chart": chart}
