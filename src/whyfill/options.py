"""The options of `fit`, checked and put in one form."""

from __future__ import annotations

import difflib
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from whyfill.columns.table import column_positions, find_column, read_datatype
from whyfill.gaps.rules import Rule

MOST_RULES = 1000
METHODS = ("combined", "cascade")


@dataclass(frozen=True)
class Options:
    """See `whyfill.fit`. Columns are given by name.

    An `order_by` of None asks for the time order to be found, and an empty one says there is none.
    """

    method: str
    columns: tuple[Hashable, ...] | None
    ignore: tuple[Hashable, ...]
    types: Mapping[Hashable, str]
    na_values: Mapping[Hashable, tuple[Any, ...]]
    rules: tuple[Rule, ...]
    disabled: tuple[Any, ...]
    fill_all: bool
    order_by: tuple[Hashable, ...] | None
    group_by: tuple[Hashable, ...] | None
    seed: int


def read_options(frame: pd.DataFrame, **given: Any) -> Options:
    """Check the options against the frame's columns, without looking at its rows."""
    known = [field.name for field in fields(Options)]
    for name in given.keys() - known:
        close = difflib.get_close_matches(name, known, n=1)
        remedy = f"Did you mean {close[0]!r}?" if close else f"The options are {', '.join(known)}."
        raise TypeError(f"Unknown option {name!r}. {remedy}")
    positions = column_positions(frame)

    def names(option: str) -> tuple[Hashable, ...] | None:
        value = given.get(option)
        if value is None:
            return None
        single = not _is_list(value) or (isinstance(value, tuple) and value in positions)
        listed = (value,) if single else tuple(value)
        for name in listed:
            find_column(positions, name, option)
        return listed

    method, seed, types = (
        given.get("method", "combined"),
        given.get("seed", 0),
        given.get("types") or {},
    )
    if method not in METHODS:
        raise ValueError(f"Unknown method {method!r}. Use 'combined' or 'cascade'.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    if not isinstance(types, Mapping):
        raise TypeError("types must map columns to datatypes, as in {'zip': 'CAT_TEXT'}.")
    markers = given.get("na_values")
    if not isinstance(markers, Mapping):
        markers = {} if markers is None else dict.fromkeys(positions, _listed(markers))
    for option, mapping in (("types", types), ("na_values", markers)):
        for name in mapping:
            find_column(positions, name, option)
    order_by = given.get("order_by")
    by_index = (
        isinstance(order_by, str) and order_by not in positions and order_by in frame.index.names
    )
    return Options(
        method,
        names("columns"),
        names("ignore") or (),
        {name: str(read_datatype(name, spelled)) for name, spelled in types.items()},
        {name: _listed(values) for name, values in markers.items()},
        _read_rules(given.get("rules")),
        _listed(given.get("disabled") or ()),
        bool(given.get("fill_all", False)),
        None if by_index else names("order_by"),
        names("group_by"),
        int(seed),
    )


def _read_rules(given: Any) -> tuple[Rule, ...]:
    rules = () if given is None else _listed(given)
    if len(rules) > MOST_RULES:
        raise ValueError(
            f"There are {len(rules):,} rules, and the limit is {MOST_RULES:,}. "
            "Join conditions with `and`, or list values with `in`."
        )
    for rule in rules:
        if not isinstance(rule, Rule):
            example = f"whyfill.require({rule if isinstance(rule, str) else 'age >= 0'!r})"
            raise TypeError(
                f"{rule!r} is not a rule. Make rules with whyfill.require, whyfill.constant and "
                f"whyfill.leave, as in rules=[{example}]."
            )
    return rules


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _listed(value: Any) -> tuple[Any, ...]:
    return tuple(value) if _is_list(value) else (value,)
