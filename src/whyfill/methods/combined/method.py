"""The combined method as the plan sees it: fill, draw, list and judge."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from whyfill import progress
from whyfill.arrays import Bools, Floats, Ints, root_mean_square
from whyfill.associations import Association, Kind
from whyfill.associations.graph import precedence
from whyfill.associations.time_order import TimeOrder
from whyfill.associations.toggles import Switches
from whyfill.columns import Column, Table
from whyfill.filling import Step, Worksheet
from whyfill.filling.worksheet import Reason
from whyfill.methods.combined import asking, lone, records
from whyfill.methods.combined.draws import Drawer
from whyfill.methods.combined.fitted import Fitted, learn
from whyfill.methods.combined.memory import Memory
from whyfill.methods.combined.query import Guess, Query
from whyfill.methods.combined.routes import Route, routes_to
from whyfill.methods.combined.telling import tell
from whyfill.threads import for_each

NAMED_SOURCES = 4

Answerer = Callable[[Route, Query], Guess]


@dataclass(frozen=True, eq=False)
class Combined:
    fitted: Fitted
    listed: dict[int, tuple[Association, ...]] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return {"fitted": self.fitted, "listed": self.listed}

    def associations(self, target: int) -> Sequence[Association]:
        if target not in self.listed:
            found: dict[str, Association] = {}
            for route in routes_to(self.fitted, target):
                for association in records.route_associations(route):
                    earlier = found.setdefault(association.id, association)
                    if association.kind is Kind.SIMILAR:
                        edges = dict(
                            zip(
                                earlier.sources + association.sources,
                                earlier.parents + association.parents,
                                strict=True,
                            )
                        )
                        found[earlier.id] = replace(
                            earlier, sources=tuple(edges), parents=tuple(edges.values())
                        )
            self.listed[target] = tuple(found.values())
        return self.listed[target]

    def learned_in_full(self, *, keep_rows: bool) -> Combined:
        """Return the method with nothing left to learn, and so no need of its history.

        Without `keep_rows` it holds no donors either, and lists no SIMILAR associations.
        """
        listed = {
            target: tuple(
                a for a in self.associations(target) if keep_rows or a.kind is not Kind.SIMILAR
            )
            for target in progress.track(range(self.fitted.first_lag), "Learning associations")
        }
        return Combined(self.fitted.as_stored(keep_rows=keep_rows), listed)

    def order(self, switches: Switches) -> list[int]:
        """No guess is built on another, so this order matters only to draws."""
        return sorted(
            range(self.fitted.first_lag), key=lambda at: precedence(self.fitted.columns[at])
        )

    def fill(self, sheet: Worksheet) -> None:
        fill_column = partial(self._fill_column, sheet, partial(self._memory.answer, sheet))
        targets = self._open_targets(sheet)
        # Threads would only wait for each other over answers that are remembered.
        fresh = [target for target in targets if not self._memory.is_likely_known(sheet, target)]
        for target in sorted(set(targets) - set(fresh)):
            fill_column(target)
        for_each(fill_column, fresh, "Filling columns", rows=len(sheet.rows))

    def drawing(self, rng: np.random.Generator) -> Callable[[Worksheet], None]:
        """Return a stand-in for `fill` that draws at random, each gap given those before it."""
        drawer = Drawer(self.fitted, rng)

        def draw(sheet: Worksheet) -> None:
            for target in progress.track(self._open_targets(sheet), "Filling columns"):
                self._fill_column(sheet, drawer, target, guesses=True)

        return draw

    def _open_targets(self, sheet: Worksheet) -> list[int]:
        return [at for at in self.order(sheet.switches) if len(sheet.open_rows(at))]

    def _fill_column(
        self, sheet: Worksheet, answer: Answerer, target: int, *, guesses: bool = False
    ) -> None:
        for route in routes_to(self.fitted, target):
            _fill_by(route, sheet, answer, guesses=guesses)

    @cached_property
    def _memory(self) -> Memory:
        return Memory()

    def expected_error(self, target: int, switches: Switches) -> float:
        off = switches.off(target)
        routes = routes_to(self.fitted, target)
        route = next(r for r in routes if r.anchor is None or r.edge_id(r.anchor) not in off)
        column, donors = self.fitted.columns[route.modelled], self.fitted.donors
        if not route.has_model:
            return column.plain_error
        alone, similar, timed = route.predictor.errors
        if not off and not switches.blocked(target):
            return next(e for e in (timed, similar if donors else None, alone) if e is not None)
        if donors is None:
            return np.nan
        query = asking.toggled(route, self.fitted.rehearsal(route.modelled), switches)
        assert query.held_out is not None
        guess = route.predictor.guess(route.context, query)
        truth = query.held_out.values[route.modelled]
        if column.is_label:
            return float((guess.values != truth).mean())
        return root_mean_square(column.grid.snap(guess.values) - truth)

    def details(self, association: Association) -> pd.DataFrame:
        for route in reversed(routes_to(self.fitted, association.target)):
            for source in route.sources:
                if route.edge_id(source) == association.id:
                    return lone.edge_details(route, source)
        return pd.DataFrame()


def fit_combined(
    columns: Sequence[Column], table: Table, shuffled: Ints, time_order: TimeOrder | None, seed: int
) -> Combined:
    return Combined(learn(columns, table, shuffled, time_order, seed))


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
        listed = " and ".join(filter(None, [", ".join(used[:-1]), *used[-1:]]))
        texts.append(
            f"estimated from {listed}"
            if used
            else f"the column's {typical}: nothing in the row says more"
        )
    return texts, which
