"""Checking rules against a table when it is fitted, and making room for the values they name."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from whyfill.columns import Column, DataType, Schema, Table
from whyfill.columns.inference import learn_column
from whyfill.columns.labels import Labels
from whyfill.columns.numbers import Numbers
from whyfill.columns.table import IGNORED, series_at
from whyfill.columns.writing import holdable
from whyfill.gaps.rules.arithmetic import Needs
from whyfill.gaps.rules.rule import Constant, Rule, RuleError
from whyfill.gaps.rules.rulebook import Rulebook

# A label that is in no row, but this like one that is, is taken for a typo.
TYPO_LIKENESS = 0.75
MOST_COMPARED_LEVELS = 2000


def admit_rules(
    rules: Sequence[Rule], frame: pd.DataFrame, schema: Schema, table: Table
) -> tuple[Schema, Table]:
    """Raise for a rule that cannot work. Labels that only the rules name become levels too."""
    columns, needs = list(schema.columns), Needs()
    for rule in (rule for rule in rules if isinstance(rule, Constant)):
        at = schema.position(rule.column, repr(rule))
        columns[at] = _holding(columns[at], series_at(frame, at), rule)
    Rulebook(rules, replace(schema, columns=tuple(columns)), needs)
    for at, label, source, node in needs.labels:
        if problem := _typo(schema.columns[at], series_at(frame, at), label):
            raise source.error(node, problem)
        columns[at] = _with_level(columns[at], label)
    for at in (at for at in needs.numbers if columns[at].datatype is DataType.EMPTY):
        columns[at] = replace(columns[at], datatype=DataType.FLOAT, codec=Numbers(), mean=0.0)
    if all(new is old for new, old in zip(columns, schema.columns, strict=True)):
        return schema, table
    schema = replace(schema, columns=tuple(columns))
    Rulebook(rules, schema)
    return schema, schema.encode(frame)


def _holding(column: Column, series: pd.Series, rule: Constant) -> Column:
    """Return the column, able to hold the constant."""
    value = rule.value
    if column.unusable == IGNORED:
        raise RuleError(f"Cannot use {rule!r}: the column is ignored. Take it out of ignore.")
    if not pd.api.types.is_scalar(value) or pd.isna(value):
        raise RuleError(f"Cannot use {rule!r}: give one value, or use whyfill.leave for none.")
    if column.datatype is DataType.EMPTY:
        learned, _ = learn_column(column.name, column.label, pd.Series([value]), None)
        if not learned.is_label and not isinstance(value, str):
            return replace(learned, count=0, unusable=column.unusable)
    if isinstance(column.codec, Numbers) and value in column.codec.sentinels:
        raise RuleError(f"Cannot use {rule!r}: in that column, {value} stands for no value.")
    if not isinstance(series.dtype, pd.CategoricalDtype) or not column.is_label:
        try:
            value = holdable(column, series, value)[0]
        except ValueError as error:
            raise RuleError(f"Cannot use {rule!r}. {error}") from None
    return _with_level(column, value) if column.is_label else column


def _with_level(column: Column, label: Any) -> Column:
    codec = column.codec
    if not isinstance(codec, Labels) or not np.isnan(codec.parse(label)):
        return column
    counts = () if column.frequencies is None else column.frequencies
    return replace(
        column,
        datatype=DataType.CAT_TEXT if column.datatype is DataType.EMPTY else column.datatype,
        codec=replace(codec, levels=(*codec.levels, label)),
        frequencies=np.array([*counts, 0]),
    )


def _typo(column: Column, series: pd.Series, label: Any) -> str | None:
    """A label may be absent from these rows and come in later ones, so only slips are refused."""
    declared = series.dtype.categories if isinstance(series.dtype, pd.CategoricalDtype) else ()
    levels = column.codec.levels[:MOST_COMPARED_LEVELS] if isinstance(column.codec, Labels) else ()
    if label in declared or column.unusable or not levels:
        return None
    if isinstance(label, str) not in {isinstance(level, str) for level in levels}:
        return f"{column.label} holds values such as {levels[0]!r}, never {label!r}."
    digits = re.findall(r"\d", str(label))
    alike = {str(v).strip().lower(): v for v in levels if re.findall(r"\d", str(v)) == digits}
    if close := difflib.get_close_matches(str(label).strip().lower(), alike, 1, TYPO_LIKENESS):
        return (
            f"{column.label} is never {label!r}. Did you mean {alike[close[0]]!r}? "
            "If not, make the column a Categorical that has this category."
        )
    return None
