"""Writing one column's guesses into a worksheet, each with its reason."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from whyfill.arrays import Bools, Floats
from whyfill.filling import Step, Worksheet
from whyfill.filling.worksheet import Reason
from whyfill.methods.combined import asking
from whyfill.methods.combined.fitted import Fitted
from whyfill.methods.combined.query import Guess, Query
from whyfill.methods.combined.routes import Route, routes_to
from whyfill.methods.combined.telling import tell
from whyfill.phrases import listed

NAMED_SOURCES = 4

Answerer = Callable[[Route, Query], Guess]


def guess_column(
    fitted: Fitted, sheet: Worksheet, answer: Answerer, target: int, *, guesses: bool = False
) -> None:
    """With `guesses`, the row's earlier guesses serve as sources too."""
    for route in routes_to(fitted, target):
        _fill_by(route, sheet, answer, guesses=guesses)


def _fill_by(route: Route, sheet: Worksheet, answer: Answerer, *, guesses: bool) -> None:
    target, column = route.target, sheet.columns[route.target]
    rows, note = sheet.open_rows(target), sheet.note(target)
    anchors: Floats = np.zeros(len(rows))
    if route.anchor is not None and len(rows):
        enabled = route.edge_id(route.anchor) not in sheet.switches.off(target)
        anchors = (
            sheet.read(route.anchor, target, rows, guesses=guesses) if enabled else anchors * np.nan
        )
        if note and np.isnan(anchors[0]):
            note.skip(
                route.edge_id(route.anchor),
                sheet.why_absent(route.anchor) if enabled else "it is disabled",
            )
        rows, anchors = rows[~np.isnan(anchors)], anchors[~np.isnan(anchors)]
    if len(rows) == 0:
        return
    query = asking.ask(route, sheet, rows, guesses=guesses)
    guess = answer(route, query)
    values, low, high = guess.values, guess.low, guess.high
    if route.anchor is not None:
        lags = route.fitted.columns[route.modelled].grid.snap(values)
        values, *ends = (
            column.grid.nearest(anchors + route.sign * lag) for lag in (lags, low, high)
        )
        low, high = ends[:: route.sign]
    elif not column.is_label:
        values = column.grid.snap(values)
    present = ~np.isnan(query.values)
    timed = query.readings.found if query.readings else np.zeros(len(rows), dtype=bool)
    reason = _reasons(route, sheet, present, timed)
    sheet.write(
        target,
        rows,
        values,
        Step.COMBINED,
        reason,
        low=low,
        high=high,
        probability=guess.probability,
    )
    if route.anchor is None:
        sheet.step[target, rows[~present.any(axis=0) & ~timed]] = Step.COLUMN
    if guess.ranked is not None:
        sheet.keep_odds(target, rows, guess.ranked, guess.odds)
    if note:
        tell(route, sheet, query, float(anchors[0]), note)


def _reasons(route: Route, sheet: Worksheet, present: Bools, timed: Bools) -> Reason:
    """Name the leading sources that each row had."""
    names = [
        "its neighbouring readings",
        *(sheet.columns[s].label for s in route.sources[:NAMED_SOURCES]),
        "other columns",
    ]
    flags = np.vstack([timed, present[:NAMED_SOURCES], present[NAMED_SOURCES:].any(axis=0)])
    bits = (flags << np.arange(len(flags), dtype=np.uint8)[:, None]).sum(axis=0, dtype=np.uint8)
    occurs = np.bincount(bits) > 0
    keys, which = occurs.nonzero()[0], (occurs.cumsum() - 1).take(bits)
    anchor = [] if route.anchor is None else [sheet.columns[route.anchor].label]
    typical = "most frequent value" if sheet.columns[route.target].is_label else "typical value"
    texts = []
    for key in keys.tolist():
        used = anchor + [name for bit, name in enumerate(names) if key >> bit & 1]
        texts.append(
            f"estimated from {listed(used, 'and', len(used))}"
            if used
            else f"the column's {typical}: nothing in the row says more"
        )
    return texts, which
