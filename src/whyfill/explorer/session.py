"""An exploration without its widgets: the decisions so far, undo and redo, and their outcome."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from copy import copy
from typing import Any, NamedTuple

from whyfill.api import fit_and_encode
from whyfill.columns import Table
from whyfill.explorer import code
from whyfill.explorer.decisions import Decisions, Edit, decide, plain_options
from whyfill.explorer.outcome import Outcome
from whyfill.explorer.saving import Archive
from whyfill.frames import is_polars, to_pandas
from whyfill.model import Model

# Enough to undo a few changes of method or type without fitting again.
KEPT_FITS = 3


class Fit(NamedTuple):
    options: dict[str, Any]
    model: Model
    table: Table


class Session:
    """Edits are recorded at once. Their outcome is computed by `settle`, on any thread.

    An edit that turns out to be impossible is dropped, with a line in `notices`. The edits made
    before and after it stay.
    """

    def __init__(
        self, df: Any, name: str | None, options: Mapping[str, Any], saved: str = ""
    ) -> None:
        self.frame, self.name = to_pandas(df).copy(), name
        self._given = copy(df) if is_polars(df) else self.frame
        self._options = plain_options(self.frame, options)
        self._archive = Archive(self.frame)
        self.edits: tuple[Edit, ...] = ()
        self.undone: tuple[Edit, ...] = ()
        self.notices: list[str] = []
        self.outcome: Outcome | None = None
        self._fits: list[Fit] = []
        self._editing, self._settling = threading.Lock(), threading.Lock()
        if saved:
            self.edits, lost = self._archive.restore(saved)
            if lost:
                self.notices.append(f"The table has changed, so {lost} of your decisions lapsed.")
        self._restored = (self.edits, saved)

    @property
    def decisions(self) -> Decisions:
        return decide(self.frame, self._options, self.edits)

    def holds(self, df: Any) -> bool:
        return type(df) is type(self._given) and bool(self._given.equals(df))

    def saved(self) -> str:
        """Until the next edit, this keeps any decisions that lapsed: their table may come back."""
        edits, text = self._restored
        return text if edits == self.edits else self._archive.save(self.edits)

    def code(self, target: str, *, indicators: bool = False) -> str:
        return code.generate(self.decisions, self.frame.index, self.name, target, indicators)

    def apply(self, edit: Edit) -> None:
        with self._editing:
            if decide(self.frame, self._options, [*self.edits, edit]) != self.decisions:
                self.edits, self.undone = (*self.edits, edit), ()

    def undo(self) -> None:
        with self._editing:
            self.edits, self.undone = self.edits[:-1], self.undone + self.edits[-1:]

    def redo(self) -> None:
        with self._editing:
            self.edits, self.undone = self.edits + self.undone[-1:], self.undone[:-1]

    def settle(self) -> Outcome:
        """Return the outcome of the current edits, computing only what they have changed."""
        with self._settling:
            while True:
                edits = self.edits
                try:
                    self.outcome = self._outcome_of(edits)
                except Exception:
                    if not self._drop_first_failure(edits):
                        raise
                else:
                    return self.outcome

    def _drop_first_failure(self, edits: tuple[Edit, ...]) -> bool:
        sound = self.outcome.edits if self.outcome else ()
        if edits and self.outcome is None:
            # Raises if it is the frame or the options that are at fault.
            self._outcome_of(())
        for count, edit in enumerate(edits, 1):
            try:
                if edits[:count] != sound[:count]:
                    self._outcome_of(edits[:count])
            except Exception as error:
                self.notices.append(f"Could not {edit.describe(self.frame)}. {error}")
                with self._editing:
                    self.edits = tuple(other for other in self.edits if other is not edit)
                return True
        return False

    def _outcome_of(self, edits: tuple[Edit, ...]) -> Outcome:
        last = self.outcome
        if last is not None and last.edits == edits:
            return last
        decisions = decide(self.frame, self._options, edits)
        _, fitted, table = self._fit(decisions.fit_options)
        same_fit = last is not None and last.model.plan is fitted.plan
        if last and same_fit and last.decisions.selectors == decisions.selectors:
            model, unedited = last.model, last.unedited
        else:
            model = fitted.toggled(decisions.selectors)
            unedited = model.fill(self.frame, table, given=self._given)
        return Outcome(edits, decisions, model, unedited, last)

    def _fit(self, options: dict[str, Any]) -> Fit:
        found = next((kept for kept in self._fits if kept.options == options), None)
        if found is None:
            found = Fit(options, *fit_and_encode(self.frame, options))
        self._fits = [found, *(kept for kept in self._fits if kept is not found)][:KEPT_FITS]
        return found
