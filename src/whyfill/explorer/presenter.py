"""Keeping a widget's traits in step with a session, without ever blocking the kernel."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from typing import Any

from whyfill.diagnosis import diagnose
from whyfill.explorer.graph import Drawing
from whyfill.explorer.lane import Lane, Update
from whyfill.explorer.outcome import Outcome
from whyfill.explorer.scene import arrows_of, scene_for
from whyfill.explorer.session import Session
from whyfill.explorer.views import overview

# After new fills the browser asks for its rows again, and those should have the kernel first.
SECONDS_BEFORE_NOTES = 0.15


class Presenter:
    """Three lanes of work, so that slow things never hold up fast ones.

    The fills come first. The graph follows them and the selection. The notes (expected errors,
    causes of gaps and flagged cells) come last, and give way to any new edit.
    """

    def __init__(self, session: Session, widget: Any) -> None:
        self._session, self._widget = session, widget
        self._drawing = Drawing([str(name) for name in session.frame.columns])
        self._fills = Lane(self._publish, _stopped_by, lambda *at: _status("working", *at))
        self._graph = Lane(self._publish, _problem)
        self._notes = Lane(self._publish, _problem)
        self._diagnosed: dict[str, Any] | None = None
        self._choosing = threading.Lock()
        self._version = 0
        self.shown: Outcome | None = None

    def refresh(self) -> None:
        """Start bringing everything up to date with the session's edits."""
        self._notes.stop()
        self._fills.stop(_status("working", 0, "Filling"))
        self.show_choices()
        self._fills.start(self._fill())

    def cancel(self) -> None:
        if self._widget.status["state"] == "working":
            self._fills.stop(_status("stopped"))

    def redraw(self) -> None:
        if self._widget.graph is not None:
            self._graph.start(self._draw())

    def show_choices(self) -> None:
        with self._choosing:
            self._widget.choices = {**overview.choices(self._session), "code": self._widget.code}

    def close(self) -> None:
        self._fills.close()
        self._notes.close()
        # A graph that is half drawn must be finished before it can be closed.
        self._graph.close(wait=True)
        self._drawing.close()

    def _publish(self, update: Update) -> None:
        for trait, value in update.items():
            setattr(self._widget, trait, value)

    def _fill(self) -> Iterator[Update]:
        outcome, before = self._session.settle(), self.shown
        if self._session.notices:
            notices, self._session.notices = self._session.notices, []
            self._widget.problem = " ".join(notices)
            self.show_choices()
        if outcome is not before:
            self.shown, self._version = outcome, self._version + 1
            self._widget.fills = {**overview.fills(outcome), "version": self._version}
        if before is None and self._widget.selection["column"] is None:
            self._widget.selection = overview.first_cell(outcome) or self._widget.selection
        associations, disabled = overview.associations(outcome.model)
        yield {"associations": associations, "disabled": disabled}
        self._graph.start(self._draw())
        if before is not None and outcome is not before:
            yield {"change": overview.change(before, outcome)}
        yield _status("ready")
        self._notes.start(self._annotate(outcome))

    def _draw(self) -> Iterator[Update]:
        widget = self._widget
        has_gaps = [column["missing"] > 0 for column in widget.fills["columns"]]
        scene = scene_for(widget.selection, arrows_of(widget.associations), has_gaps)
        yield {"graph": self._drawing.show(scene)}

    def _annotate(self, outcome: Outcome) -> Iterator[Update]:
        frame, options = self._session.frame, outcome.decisions.fit_options
        time.sleep(SECONDS_BEFORE_NOTES)
        yield {}
        yield {"errors": overview.errors(outcome.model)}
        if options != self._diagnosed:
            yield {"diagnosis": overview.diagnosis(diagnose(frame, **options))}
            self._diagnosed = options
        if outcome.check(frame) or self._widget.flagged is None:
            count = sum(map(len, outcome.flags.values()))
            self._widget.flagged = {"count": count, "version": self._version}


def _status(state: str, share: float = 0, label: str = "") -> Update:
    return {"status": {"state": state, "share": share, "label": label}}


def _problem(error: Exception) -> Update:
    return {"problem": explain_failure(error)}


def _stopped_by(error: Exception) -> Update:
    return {**_status("stopped"), **_problem(error)}


def explain_failure(error: Exception) -> str:
    """The engine's ValueErrors are written for people. Any other needs its name to make sense."""
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
