"""The combined method as the plan sees it: fill, draw, list and judge."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from whyfill import progress
from whyfill.arrays import Ints, root_mean_square
from whyfill.associations import Association, Kind
from whyfill.associations.graph import precedence
from whyfill.associations.time_order import TimeOrder
from whyfill.associations.toggles import Switches
from whyfill.columns import Column, Table
from whyfill.filling import Worksheet
from whyfill.methods.combined import asking, lone, records
from whyfill.methods.combined.draws import Drawer
from whyfill.methods.combined.fitted import Fitted
from whyfill.methods.combined.guessing import guess_column
from whyfill.methods.combined.learning import learn
from whyfill.methods.combined.memory import Memory
from whyfill.methods.combined.routes import routes_to
from whyfill.methods.combined.stored import as_stored
from whyfill.methods.pickling import PicklesFieldsOnly
from whyfill.threads import for_each


@dataclass(frozen=True, eq=False)
class Combined(PicklesFieldsOnly):
    fitted: Fitted
    listed: dict[int, tuple[Association, ...]] = field(default_factory=dict)

    def associations(self, target: int) -> Sequence[Association]:
        if target not in self.listed:
            self.listed[target] = records.associations_into(self.fitted, target)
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
        return Combined(as_stored(self.fitted, keep_rows=keep_rows), listed)

    def order(self, switches: Switches) -> list[int]:
        """No guess is built on another, so this order matters only to draws."""
        return sorted(
            range(self.fitted.first_lag), key=lambda at: precedence(self.fitted.columns[at])
        )

    def fill(self, sheet: Worksheet) -> None:
        guess = partial(guess_column, self.fitted, sheet, partial(self._memory.answer, sheet))
        targets = self._open_targets(sheet)
        # Threads would only wait for each other over answers that are remembered.
        fresh = [target for target in targets if not self._memory.is_likely_known(sheet, target)]
        for target in sorted(set(targets) - set(fresh)):
            guess(target)
        for_each(guess, fresh, "Filling columns", rows=len(sheet.rows))

    def drawing(self, rng: np.random.Generator) -> Callable[[Worksheet], None]:
        """Return a stand-in for `fill` that draws at random, each gap given those before it."""
        drawer = Drawer(self.fitted, rng)

        def draw(sheet: Worksheet) -> None:
            for target in progress.track(self._open_targets(sheet), "Filling columns"):
                guess_column(self.fitted, sheet, drawer, target, guesses=True)

        return draw

    def _open_targets(self, sheet: Worksheet) -> list[int]:
        return [at for at in self.order(sheet.switches) if len(sheet.open_rows(at))]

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
