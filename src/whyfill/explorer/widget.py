"""The explorer as a Jupyter widget. `ts/widget/protocol.ts` describes its traits and requests."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Bool, Dict, List, Unicode

from whyfill.explorer import variables
from whyfill.explorer.decisions import Edit
from whyfill.explorer.indicators import with_indicators
from whyfill.explorer.presenter import Presenter, explain_failure
from whyfill.explorer.session import Session
from whyfill.explorer.views import figures
from whyfill.explorer.views.cell import cell
from whyfill.explorer.views.gaps import gaps
from whyfill.explorer.views.table import TableView
from whyfill.model import Model
from whyfill.progress import reporting
from whyfill.result import Result

STATIC = Path(__file__).with_name("static")
# One slow question, such as a sort of a million rows, leaves room for the others.
ANSWERING_THREADS = 3


class Explorer(AnyWidget):
    """What `whyfill.explore` returns.

    `model`, `result` and `code` follow the user's clicks, and wait for any work in progress.
    """

    # Given paths, anywidget would watch them, and its watchers keep closed widgets alive.
    _esm = (STATIC / "explorer.js").read_text("utf-8")
    _css = (STATIC / "explorer.css").read_text("utf-8")

    shape = Dict().tag(sync=True)
    choices = Dict().tag(sync=True)
    status = Dict().tag(sync=True)
    fills = Dict(default_value=None, allow_none=True).tag(sync=True)
    associations: List[Any] = List().tag(sync=True)
    disabled: List[str] = List().tag(sync=True)
    graph = Dict(default_value=None, allow_none=True).tag(sync=True)
    errors: List[Any] = List().tag(sync=True)
    diagnosis: List[Any] = List().tag(sync=True)
    flagged = Dict(default_value=None, allow_none=True).tag(sync=True)
    change = Unicode().tag(sync=True)
    problem = Unicode().tag(sync=True)
    selection = Dict({"show": "cell", "row": None, "column": None, "association": None}).tag(
        sync=True
    )
    variable = Unicode().tag(sync=True, echo_update=False)
    indicators = Bool().tag(sync=True)

    def __init__(self, session: Session) -> None:
        self.session, self._table = session, TableView(session.frame)
        self._presenter = Presenter(session, self)
        self._answering = ThreadPoolExecutor(ANSWERING_THREADS, "whyfill")
        self._default_variable = f"{session.name}_filled" if session.name else "filled"
        super().__init__(shape=self._table.shape(session.name), variable=self._default_variable)
        self.on_msg(self._receive)
        self.observe(lambda _: self._presenter.redraw(), "selection")
        self.observe(lambda _: self._presenter.show_choices(), ["variable", "indicators"])
        self._presenter.refresh()

    @property
    def model(self) -> Model:
        return self.session.settle().model

    @property
    def result(self) -> Result:
        return self.session.settle().result

    @property
    def code(self) -> str:
        """Python that rebuilds the frame that `write` gives, in a kernel with no explorer."""
        target = self.variable if variables.is_name(self.variable) else self._default_variable
        return self.session.code(target, indicators=self.indicators)

    def write(self, name: str, overwrite: bool = False) -> None:
        """Put a copy of the filled frame into the kernel as the variable `name`."""
        result = self.result
        data = with_indicators(result) if self.indicators else copy(result.data)
        variables.assign(name, data, overwrite=overwrite)
        self.change = f"Wrote {name}: {data.shape[0]:,} rows and {data.shape[1]:,} columns."

    def close(self) -> None:
        """Stop any work and free the widgets. `model`, `result` and `code` stay available."""
        if self.comm is not None:
            self._presenter.close()
            self._answering.shutdown(wait=False, cancel_futures=True)
            super().close()
            self.layout.close()

    def __repr__(self) -> str:
        """Shown wherever the widget cannot be, as in a saved notebook."""
        return (
            f"<whyfill explorer of {self.session.name or 'a frame'}: it needs a running notebook>"
        )

    def _receive(self, _: object, request: dict[str, Any], buffers: object) -> None:
        name, arguments = request["name"], request["args"]
        if name in ("edit", "undo", "redo", "resume", "cancel"):
            # These are quick, and their order matters.
            self._reply(request["id"], lambda: self._command(name, arguments))
        else:
            self._answering.submit(
                self._reply, request["id"], lambda: self._answer(name, arguments)
            )

    def _reply(self, id_: str, work: Callable[[], Any]) -> None:
        try:
            # A progress bar from here would land under whichever cell ran last.
            with reporting(lambda *_: None):
                self.send({"id": id_, "answer": work()})
        except Exception as error:
            self.send({"id": id_, "error": explain_failure(error)})

    def _command(self, name: str, arguments: dict[str, Any]) -> None:
        if name == "cancel":
            self._presenter.cancel()
            return
        if name == "edit":
            self.session.apply(Edit(**arguments))
        elif name == "undo":
            self.session.undo()
        elif name == "redo":
            self.session.redo()
        self.problem = ""
        self._presenter.refresh()

    def _answer(self, name: str, arguments: dict[str, Any]) -> Any:
        answers: dict[str, Callable[..., Any]] = {
            "rows": self._table.window,
            "rank": self._table.rank,
            "cell": partial(cell, self._table),
            "gaps": partial(gaps, self._table),
            "column": figures.column,
            "evidence": figures.evidence,
            "write": self._offer,
        }
        return answers[name](self._presenter.shown, **arguments)

    def _offer(self, _: object, name: str, overwrite: bool) -> str:
        try:
            self.write(name, overwrite)
        except variables.NameTaken:
            return "exists"
        return "written"
