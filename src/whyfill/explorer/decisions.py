"""What the user has decided: single edits, and their sum."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from whyfill.explorer.markers import read_marker
from whyfill.gaps.rules import Constant, Leave, constant, leave
from whyfill.options import read_options

# Options that say nothing at these values, and so stay out of the code.
DEFAULTS = {"method": "combined", "ignore": [], "rules": [], "types": {}, "na_values": {}}


@dataclass(frozen=True)
class Edit:
    """One decision, made of plain values so that a browser can keep it.

    Rows and columns are positions. The `subject` is the id of the association to toggle, or the
    value to mark as missing, as `spell_marker` gives it.
    """

    kind: Literal["method", "toggle", "type", "action", "constant", "mark", "override"]
    value: Any
    column: int | None = None
    row: int | None = None
    subject: str = ""

    def describe(self, frame: pd.DataFrame) -> str:
        column = None if self.column is None else frame.columns[self.column]
        match self.kind:
            case "method":
                return f"use the {self.value} method"
            case "toggle":
                return f"switch {'on' if self.value else 'off'} {self.subject}"
            case "type":
                return f"treat {column} as {self.value}"
            case "action":
                return f"{self.value} {column}"
            case "constant":
                return f"fill {column} with {self.value}"
            case "mark":
                return (
                    f"treat {self.subject} in {column} as {'missing' if self.value else 'a value'}"
                )
        cell = f"{column} in row {frame.index[self.row]}"
        return f"reset {cell}" if self.value is None else f"set {cell} to {self.value}"


@dataclass
class Decisions:
    """Options for `fit`, then associations switched by id, then cells overridden."""

    options: dict[str, Any]
    switches: dict[str, bool] = field(default_factory=dict)
    overrides: dict[tuple[int, Hashable], Any] = field(default_factory=dict)

    @property
    def selectors(self) -> list[Any]:
        """The `disabled` option: the caller's selectors, then the user's switches."""
        given = list(self.options.get("disabled", ()))
        return given + [
            {"id": id_, "enabled": True} if enabled else id_
            for id_, enabled in self.switches.items()
            if given or not enabled
        ]

    @property
    def fit_options(self) -> dict[str, Any]:
        """The options of which a change needs a new fit."""
        return {name: value for name, value in self.options.items() if name != "disabled"}

    def action(self, column: Hashable) -> tuple[str, Any]:
        """Return "fill", "leave", "constant" or "ignore", and the constant if there is one."""
        if column in self.options.get("ignore", ()):
            return "ignore", None
        for rule in self.options.get("rules", ()):
            if _covers(rule, column):
                return ("constant", rule.value) if isinstance(rule, Constant) else ("leave", None)
        return "fill" if column in self.options.get("columns", [column]) else "leave", None

    def markers(self, column: Hashable) -> list[Any]:
        """Return the values that count as missing in this column."""
        marked = self.options.get("na_values", {})
        return list(marked.get(column, ()) if isinstance(marked, Mapping) else marked)


def plain_options(frame: pd.DataFrame, given: Mapping[str, Any]) -> dict[str, Any]:
    """Check the options of `fit`, and return the given ones as plain lists and dicts."""
    checked = read_options(frame, **given)
    options = {name: getattr(checked, name) for name in given}
    if markers := {name: list(values) for name, values in options.pop("na_values", {}).items()}:
        by_column = isinstance(given["na_values"], Mapping)
        options["na_values"] = markers if by_column else next(iter(markers.values()))
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in options.items()
        if value is not None
    }


def decide(frame: pd.DataFrame, options: Mapping[str, Any], edits: Iterable[Edit]) -> Decisions:
    """Apply the edits, in order, to the options that the explorer was opened with."""
    decisions = Decisions(dict(options))
    for edit in edits:
        if edit.kind == "method":
            decisions.options["method"] = edit.value
        elif edit.kind == "toggle":
            decisions.switches[edit.subject] = edit.value
        else:
            _edit_column(decisions, frame, edit)
    for name, default in DEFAULTS.items():
        if decisions.options.get(name) == default:
            del decisions.options[name]
    return decisions


def _edit_column(decisions: Decisions, frame: pd.DataFrame, edit: Edit) -> None:
    options, name = decisions.options, frame.columns.tolist()[edit.column]
    if edit.kind == "type":
        options["types"] = {**options.get("types", {}), name: edit.value}
    elif edit.kind == "mark":
        marker = read_marker(edit.subject, frame.dtypes.iloc[edit.column])
        marked = {column: decisions.markers(column) for column in frame.columns.tolist()}
        marked[name] = [other for other in marked[name] if other != marker] + [marker] * edit.value
        options["na_values"] = {column: values for column, values in marked.items() if values}
    elif edit.kind == "override":
        assert edit.row is not None
        decisions.overrides.pop((edit.row, name), None)
        if edit.value is not None:
            decisions.overrides[edit.row, name] = _typed(edit.value, frame.iloc[:0, edit.column])
    elif edit.kind == "constant":
        value = _typed(edit.value, frame.iloc[:0, edit.column])
        _set_action(options, name, "fill")
        options["rules"].append(constant(name, value))
    else:
        _set_action(options, name, edit.value)


def _set_action(options: dict[str, Any], column: Hashable, action: str) -> None:
    options["ignore"] = [other for other in options.get("ignore", ()) if other != column]
    options["rules"] = [rule for rule in options.get("rules", ()) if not _covers(rule, column)]
    if "columns" in options:
        others = [other for other in options["columns"] if other != column]
        options["columns"] = others if action == "ignore" else [*others, column]
    if action == "ignore":
        options["ignore"].append(column)
    elif action == "leave":
        options["rules"].append(leave(column))


def _covers(rule: Any, column: Hashable) -> bool:
    """Whether the rule settles all of the column's gaps."""
    return isinstance(rule, Constant | Leave) and rule.column == column and rule.where is None


def _typed(text: str, series: pd.Series) -> Any:
    """Read text typed into a column of numbers, so that the code says 5 and not "5"."""
    if series.dtype.kind in "iuf":
        for read in (int, float):
            with suppress(ValueError, OverflowError):
                if math.isfinite(read(text)):
                    return read(text)
    return text
