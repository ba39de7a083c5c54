"""Turning rows of a worksheet into a query, under the toggles, and answering it in batches."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from whyfill import threads
from whyfill.arrays import Floats, Ints
from whyfill.associations import Kind
from whyfill.associations.toggles import Switches
from whyfill.filling import Worksheet
from whyfill.methods.combined.query import Guess, Query
from whyfill.methods.combined.readings import read_around
from whyfill.methods.combined.routes import Route

BATCH_ROWS = 8000


def toggled(route: Route, query: Query, switches: Switches) -> Query:
    """Take out of a query whatever has been switched off."""
    off, blocked = switches.off(route.target), switches.blocked(route.target)
    if not off and not blocked:
        return query
    values = query.values.copy()
    values[[route.edge_id(source) in off or source in blocked for source in route.sources]] = np.nan
    return replace(
        query,
        values=values,
        similar=route.id(Kind.SIMILAR) not in off,
        slopes_off=frozenset(
            at for at, slope in enumerate(route.slopes) if route.slope_id(slope) in off
        ),
        readings=query.readings if uses_time(route, switches) else None,
    )


def uses_time(route: Route, switches: Switches) -> bool:
    order = route.fitted.time_order
    return (
        order is not None
        and route.has_model
        and route.predictor.errors[2] is not None
        and route.time_id() not in switches.off(route.target)
        and switches.blocked(route.target).isdisjoint(order.sources)
    )


def ask(route: Route, sheet: Worksheet, rows: Ints, *, guesses: bool) -> Query:
    target, off = route.target, sheet.switches.off(route.target)
    values = np.full((len(route.sources), len(rows)), np.nan)
    for place, source in enumerate(route.sources):
        if not off or route.edge_id(source) not in off:
            values[place] = sheet.columns[source].tamed(
                sheet.read(source, target, rows, guesses=guesses)
            )
    readings, order = None, route.fitted.time_order
    if order and sheet.timeline and uses_time(route, sheet.switches):
        for source in order.sources:
            # The timeline holds these values already; reading them records the dependence.
            sheet.read(source, target, rows)
        series = sheet.columns[target].tamed(sheet.table.values[target])
        readings = read_around(sheet.timeline, sheet.table.values, series, sheet.rows[rows])
    return toggled(route, Query(values, readings=readings), sheet.switches)


def batches(query: Query, fewest: int = 1) -> Iterator[Query]:
    """Split a query evenly, to bound the memory that each part takes."""
    count = query.values.shape[1]
    size = max(1, math.ceil(count / max(fewest, math.ceil(count / BATCH_ROWS))))
    for start in range(0, count, size):
        rows = slice(start, start + size)
        yield replace(
            query,
            values=query.values[:, rows],
            readings=query.readings and query.readings.part(rows),
        )


def answer(route: Route, query: Query) -> Guess:
    """Guess the route's modelled column."""
    column, count = route.fitted.columns[route.modelled], query.values.shape[1]
    if not route.has_model:
        if column.is_label:
            return Guess(
                np.full(count, float(column.shares.argmax())), probability=column.modal_share
            )
        return Guess(np.full(count, column.median), column.grid.low, column.grid.high)
    guess = partial(route.predictor.guess, route.context)
    parts = threads.mapped(guess, list(batches(query, threads.usable(count))), rows=count)
    if len(parts) == 1:
        return parts[0]

    def joined(arrays: list[Floats]) -> Floats:
        return np.concatenate(arrays) if np.ndim(arrays[0]) else arrays[0]

    return Guess(*(joined(list(arrays)) for arrays in zip(*parts, strict=True)))
