"""The explorer's state at a glance: choices, counts, associations and errors."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from whyfill.explorer.markers import spell_marker
from whyfill.explorer.outcome import Outcome
from whyfill.explorer.session import Session
from whyfill.explorer.views.text import spell, spell_error
from whyfill.model import Model
from whyfill.phrases import counted
from whyfill.progress import track

MOST_ERRORS_TOLD = 2
OPENING_ROWS, OPENING_COLUMNS = 8, 8


def choices(session: Session) -> dict[str, Any]:
    decisions, frame = session.decisions, session.frame
    columns = []
    for name in frame.columns.tolist():
        action, constant = decisions.action(name)
        datatype = decisions.options.get("types", {}).get(name)
        columns.append(
            {
                "type": datatype and str(datatype).upper(),
                "action": action,
                "constant": None if constant is None else spell(constant),
                "marked": [spell_marker(value) for value in decisions.markers(name)],
            }
        )
    return {
        "method": decisions.options.get("method", "combined"),
        "undo": session.edits[-1].describe(frame) if session.edits else None,
        "redo": session.undone[-1].describe(frame) if session.undone else None,
        "columns": columns,
        "switches": decisions.switches,
        "saved": session.saved(),
    }


def fills(outcome: Outcome) -> dict[str, Any]:
    summary = outcome.result.summary
    counts = summary[["missing", "filled", "left"]].astype(int)
    types = [str(column.datatype) for column in outcome.model.schema.columns]
    columns = counts.assign(type=types, why=summary["why"].map(spell))
    return {**counts.sum().to_dict(), "columns": columns.to_dict("records")}


def first_cell(outcome: Outcome) -> dict[str, Any] | None:
    """Choose a fill to open on: near the top left, well predicted, in a row with much to go by."""
    rows = np.flatnonzero(outcome.filled.any(axis=1))[:OPENING_ROWS]
    if not len(rows):
        return None

    def dullness(at: int) -> tuple[bool, float]:
        column = outcome.model.schema.columns[at]
        error, plain = outcome.model.expected_error(column.name)
        return column.is_label, error / plain if error >= 0 and plain > 0 else np.inf

    candidates = np.flatnonzero(outcome.filled[rows].any(axis=0))[:OPENING_COLUMNS]
    column = min(candidates.tolist(), key=dullness)
    rows = rows[outcome.filled[rows, column]]
    row = int(rows[outcome.missing[rows].sum(axis=1).argmin()])
    return {"show": "cell", "row": row, "column": column, "association": None}


def associations(model: Model) -> tuple[list[dict[str, Any]], list[str]]:
    """Return every association, strongest first, and the ids of those that are off."""
    listed = model.associations.sort_values("strength", ascending=False, kind="stable")
    position = model.schema.position
    entries = [
        {
            "id": each.Index,
            "kind": str(each.kind),
            # Which sources SIMILAR uses changes with every toggle, and the browser shows none.
            "sources": [] if each.kind == "SIMILAR" else [position(s) for s in each.sources],
            "target": position(each.target),
            "strength": round(float(each.strength), 4),
        }
        for each in listed.itertuples()
    ]
    return entries, listed.index[~listed["enabled"].astype(bool)].tolist()


def errors(model: Model) -> list[dict[str, Any] | None]:
    found: list[dict[str, Any] | None] = []
    for column in track(model.schema.columns, "Estimating errors"):
        error, plain = model.expected_error(column.name)
        texts = {"error": spell_error(error, column), "plain": spell_error(plain, column)}
        found.append({**texts, "ratio": error / plain} if error >= 0 and plain > 0 else None)
    return found


def diagnosis(found: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "cause": spell(each.cause) if each.missing else "",
            "suspects": [spell_marker(value) for value in each.suspects],
        }
        for each in found.itertuples()
    ]


def change(before: Outcome, after: Outcome) -> str:
    """Say how many fills changed, and how the expected error of the columns concerned moved."""
    was, now = before.decisions.switches, after.decisions.switches
    listed = after.model.associations
    switched = listed[[was.get(id_) != now.get(id_) for id_ in listed.index]]
    stuck = [id_ for id_, on in switched["enabled"].items() if now.get(id_) and not on]
    told = [f"{id_} stays off until the associations that it refines are on." for id_ in stuck]

    moved = after.changed.sum(axis=0)
    total = int(moved.sum())
    told.append(f"{counted(total, 'fill')} changed." if total else "No fills changed.")
    if before.model is after.model:
        return " ".join(told)
    targets = [after.model.schema.position(name) for name in dict.fromkeys(switched["target"])]
    most_moved = [at for at in np.argsort(-moved, kind="stable").tolist() if moved[at]]
    for at in (targets or most_moved)[:MOST_ERRORS_TOLD]:
        old, new = _error_of(before.model, at), _error_of(after.model, at)
        if old and new:
            movement = f"still {new}" if old == new else f"{old} → {new}"
            told.append(f"Expected error of {after.model.schema.columns[at].label}: {movement}.")
    return " ".join(told)


def _error_of(model: Model, at: int) -> str:
    column = model.schema.columns[at]
    return spell_error(model.expected_error(column.name)[0], column)
