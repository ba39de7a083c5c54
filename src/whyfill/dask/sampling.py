"""Choosing the rows of a Dask frame to learn from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from dask import delayed
from dask.dataframe.dispatch import concat

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column, DataType, Schema
from whyfill.columns.codec import factorize
from whyfill.columns.table import learn_schema, series_at
from whyfill.options import Options

MOST_ROWS = 50_000
MOST_RARE_LABELS = 20_000
MERGED_AT_ONCE = 4
# A row's place is its partition's number times this, plus its position there.
PLACES_PER_PARTITION = 2**40


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of the whole frame, each with its place in it and a random rank."""

    frame: pd.DataFrame
    places: Ints
    ranks: Floats

    @classmethod
    def joined(cls, parts: Sequence[Rows]) -> Rows:
        return cls(
            concat([part.frame for part in parts]),
            np.concatenate([part.places for part in parts]),
            np.concatenate([part.ranks for part in parts]),
        )

    def take(self, positions: Ints) -> Rows:
        return Rows(self.frame.take(positions), self.places[positions], self.ranks[positions])


def learning_sample(ddf: Any, options: Options) -> pd.DataFrame:
    """Return a uniform sample, plus rows that show the ranges and labels it missed, in order.

    The frame is read twice, or once if the sample is all of it.
    """
    partitions = [
        delayed(_ranked)(partition, number, options.seed)
        for number, partition in enumerate(ddf.to_delayed())
    ]
    sample = _select(partitions, _lowest_ranked)
    if len(sample.places) == MOST_ROWS:
        schema, _ = learn_schema(
            sample.frame, ignore=options.ignore, types=options.types, na_values=options.na_values
        )
        sample = Rows.joined([sample, _select(partitions, partial(_witnesses, schema))])
    return sample.frame.take(np.unique(sample.places, return_index=True)[1])


def _ranked(partition: pd.DataFrame, number: int, seed: int) -> Rows:
    places = number * PLACES_PER_PARTITION + np.arange(len(partition))
    return Rows(partition, places, np.random.default_rng([seed, number]).random(len(partition)))


def _select(parts: Sequence[Any], choose: Callable[[Rows], Ints]) -> Rows:
    """Choose from each part, then from the chosen, so that no worker holds many parts at once."""
    chooser, group = delayed(choose, traverse=False), 1
    while group == 1 or len(parts) > 1:
        starts = range(0, len(parts), group)
        parts = [delayed(_chosen)(chooser, *parts[start : start + group]) for start in starts]
        group = MERGED_AT_ONCE
    selected: Rows = parts[0].compute()
    return selected


def _chosen(choose: Callable[[Rows], Ints], *parts: Rows) -> Rows:
    rows = parts[0] if len(parts) == 1 else Rows.joined(parts)
    return rows.take(choose(rows))


def _lowest_ranked(rows: Rows) -> Ints:
    if len(rows.ranks) <= MOST_ROWS:
        return np.arange(len(rows.ranks))
    return np.sort(np.argpartition(rows.ranks, MOST_ROWS)[:MOST_ROWS])


def _witnesses(schema: Schema, rows: Rows) -> Ints:
    """Find each column's lowest and highest row, and a row for each value new to the schema."""
    table, found = schema.encode(rows.frame), [np.empty(0, dtype=np.intp)]
    for at, column in enumerate(schema.columns):
        values = column.tamed(table.values[at])
        if not column.is_label and not np.isnan(values).all():
            found.append(np.array([np.nanargmin(values), np.nanargmax(values)]))
        new = np.flatnonzero(_could_be_new_level(column, table.values[at]) & ~table.missing[at])
        new = new[np.argsort(rows.ranks[new])]
        codes, _ = factorize(series_at(rows.frame, at).take(new))
        found.append(new[np.sort(np.unique(codes, return_index=True)[1])[:MOST_RARE_LABELS]])
    return np.unique(np.concatenate(found))


def _could_be_new_level(column: Column, values: Floats) -> Bools:
    has_levels = column.unusable is None and column.level_count > 0
    if has_levels or column.datatype is DataType.EMPTY:
        return np.isnan(column.level_codes(values))
    return np.zeros(len(values), dtype=bool)
