"""What the JupyterLab extension asks of a kernel. `ts/extension/kernel.ts` is the other end."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from whyfill.explorer.variables import namespace, own_variables

if TYPE_CHECKING:
    from whyfill.explorer.widget import Explorer

# Gaps are counted after every cell that runs, so large frames are only sampled.
MOST_CELLS_COUNTED = 500_000

_tabs: dict[str, Explorer] = {}


@dataclass
class Answer:
    """A value that IPython sends as JSON."""

    value: Any

    def _repr_json_(self) -> dict[str, Any]:
        return {"value": self.value}

    def __repr__(self) -> str:
        return "Answer"


def frames() -> Answer:
    """List the user's DataFrames, those with gaps first."""
    found = [_describe(name, value) for name, value in own_variables().items() if _is_frame(value)]
    return Answer(sorted(found, key=lambda frame: (not frame["missing"], frame["name"])))


def open_tab(name: str, saved: str) -> Answer:
    """Return the display data of a variable's explorer, or None if it is not a frame.

    The explorer is kept for as long as the variable holds the same data, so that it survives a
    reload of the page. A new one takes over the `saved` decisions.
    """
    from whyfill.explorer.session import Session
    from whyfill.explorer.widget import Explorer

    frame = namespace().get(name)
    if not _is_frame(frame):
        return Answer(None)
    if name not in _tabs or not _tabs[name].session.holds(frame):
        close_tab(name)
        _tabs[name] = Explorer(Session(frame, name, {}, saved))
    return Answer(_tabs[name]._repr_mimebundle_()[0])


def close_tab(name: str) -> Answer:
    if explorer := _tabs.pop(name, None):
        explorer.close()
    return Answer(None)


def _is_frame(value: object) -> bool:
    # By type, because isinstance would ask lazy proxies for their class, and so run their code.
    polars = sys.modules.get("polars")
    return issubclass(type(value), (pd.DataFrame, polars.DataFrame) if polars else pd.DataFrame)


def _describe(name: str, frame: Any) -> dict[str, Any]:
    rows, columns = frame.shape
    estimated = False
    if isinstance(frame, pd.DataFrame):
        estimated = frame.size > MOST_CELLS_COUNTED
        counted = max(1, MOST_CELLS_COUNTED // max(columns, 1))
        sample = frame.sample(counted, replace=True, random_state=0) if estimated else frame
        missing = round(sample.isna().to_numpy().sum() * rows / max(len(sample), 1))
    else:
        missing = sum((s.fill_nan(None) if s.dtype.is_float() else s).null_count() for s in frame)
    return {
        "name": name,
        "rows": rows,
        "columns": columns,
        "missing": int(missing),
        "estimated": estimated,
    }
