"""Decisions as Python that rebuilds the same frame, and defines no other variable."""

from __future__ import annotations

import datetime as dt
import json
import math
from collections.abc import Hashable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from whyfill.explorer.decisions import Decisions
from whyfill.gaps.rules import Rule

LINE_LENGTH = 88
INDENT = "    "
# Not "df": the code must fail, rather than fill some other frame.
UNNAMED = "your_frame"


def generate(
    decisions: Decisions, index: pd.Index, source: str | None, target: str, indicators: bool
) -> str:
    """Return code that fills the variable `source`, whose index this is, into `target`."""
    writer = _Writer()
    options = decisions.fit_options
    if decisions.selectors:
        options["disabled"] = decisions.selectors
    arguments = [source or UNNAMED]
    for name, value in options.items():
        arguments.append(f"{name}={writer.literal(value, LINE_LENGTH - 10 - len(name))}")
    steps = [_enclose("whyfill.impute(", arguments, ")", LINE_LENGTH - len(INDENT))]
    for (row, column), value in decisions.overrides.items():
        steps.append(f".override({writer.cell(index, row, column, value)})")

    chain = _indented("\n".join(steps))
    if indicators:
        writer.imports.add("import whyfill.explorer")
        writer.imports.remove("import whyfill")
        statement = f"{target} = whyfill.explorer.with_indicators(\n{chain}\n)"
    elif decisions.overrides:
        statement = f"{target} = (\n{chain}\n{INDENT}.data\n)"
    else:
        room = LINE_LENGTH - len(f"{target} = .data")
        statement = f"{target} = {_enclose('whyfill.impute(', arguments, ')', room)}.data"
    note = "" if source else f"# Put the frame that you explored in place of {UNNAMED}.\n"
    return "\n".join(sorted(writer.imports)) + f"\n\n{note}{statement}"


class _Writer:
    """Spells values, and notes the imports that they need."""

    def __init__(self) -> None:
        self.imports = {"import whyfill"}

    def cell(self, index: pd.Index, row: int, column: Hashable, value: Any) -> str:
        label, name, written = index[row], self.literal(column), self.literal(value)
        if isinstance(label, str | int | np.integer) and index.is_unique:
            return f"{self.literal(label)}, {name}, {written}"
        return f"position={row}, column={name}, value={written}"

    def literal(self, value: Any, room: int = LINE_LENGTH) -> str:
        if isinstance(value, str):
            # repr escapes all that needs it; JSON's double quotes are only nicer to read.
            return (
                json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(str(value))
            )
        if isinstance(value, Mapping):
            pairs = [f"{self.literal(key)}: {self.literal(item)}" for key, item in value.items()]
            return _enclose("{", pairs, "}", room)
        if isinstance(value, Rule):
            *given, where = (self.literal(field) for field in vars(value).values())
            arguments = given if value.where is None else [*given, f"where={where}"]
            return f"whyfill.{type(value).__name__.lower()}({', '.join(arguments)})"
        if isinstance(value, list):
            return _enclose("[", [self.literal(item) for item in value], "]", room)
        if isinstance(value, tuple):
            return f"({', '.join(map(self.literal, value))}{',' * (len(value) == 1)})"
        return self._scalar(value)

    def _scalar(self, value: Any) -> str:
        if value is pd.NA or value is pd.NaT:
            return "None"
        if isinstance(value, pd.Timestamp | pd.Timedelta | pd.Period | pd.Interval):
            self.imports.add(f"from pandas import {type(value).__name__}")
        elif isinstance(value, dt.date | dt.time | dt.timedelta):
            self.imports.add("import datetime")
        elif isinstance(value, Decimal):
            self.imports.add("from decimal import Decimal")
        elif isinstance(value, np.datetime64):
            return self._scalar(pd.Timestamp(value))
        elif isinstance(value, np.generic):
            return self._scalar(value.item())
        elif isinstance(value, float) and not math.isfinite(value):
            return f'float("{value}")'
        return repr(value)


def _enclose(opening: str, items: list[str], closing: str, room: int) -> str:
    line = f"{opening}{', '.join(items)}{closing}"
    if len(line) <= room and "\n" not in line:
        return line
    return "\n".join([opening, *(_indented(f"{item},") for item in items), closing])


def _indented(text: str) -> str:
    return INDENT + text.replace("\n", f"\n{INDENT}")
