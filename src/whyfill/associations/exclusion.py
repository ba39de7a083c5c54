"""Levels of two categorical columns that never go together, though chance says they would."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Floats
from whyfill.associations.record import Association, Kind, associate, strength_of
from whyfill.columns import Column

MOST_LEVELS = 40
MOST_LEVELS_IN_ALL = 600
LEAST_EXPECTED = 12.0
MOST_VIOLATED = 0.01


@dataclass(frozen=True, eq=False)
class Exclusion:
    """`barred` is [source level, target level]."""

    association: Association
    barred: Bools


def find_exclusions(columns: Sequence[Column], sample: Floats) -> Iterator[Exclusion]:
    usable = [
        at
        for at, column in enumerate(columns)
        if column.informative and column.is_categorical and column.level_count <= MOST_LEVELS
    ]
    usable.sort(key=lambda at: columns[at].level_count)
    edges = np.cumsum([0, *(columns[at].level_count for at in usable)])
    usable = usable[: int(np.searchsorted(edges, MOST_LEVELS_IN_ALL, side="right")) - 1]
    if len(usable) < 2:
        return
    starts = edges[: len(usable)]
    indicators = np.concatenate(
        [
            columns[at].level_codes(sample[at]) == np.arange(columns[at].level_count)[:, None]
            for at in usable
        ],
        dtype=np.float32,
    )
    counts = indicators @ indicators.T
    owner = np.repeat(np.arange(len(usable)), np.diff(edges[: len(usable) + 1]))
    margins = np.add.reduceat(counts, starts, axis=1)
    totals = np.add.reduceat(margins, starts, axis=0)
    expected = margins[:, owner] * margins[:, owner].T / np.maximum(totals, 1)[owner][:, owner]
    barred = (
        (expected >= LEAST_EXPECTED)
        & (counts <= MOST_VIOLATED * expected)
        & (owner[:, None] != owner)
    )
    pairs = np.add.reduceat(np.add.reduceat(barred, starts, axis=0), starts, axis=1)
    for one, other in np.argwhere(pairs).tolist():
        block = slice(*edges[one : one + 2]), slice(*edges[other : other + 2])
        source, target = columns[usable[one]], columns[usable[other]]
        error = _error(counts[block].astype(float), target)
        association = associate(
            columns,
            Kind.CAT_CAT,
            [usable[one]],
            usable[other],
            strength=strength_of(error, target),
            error=error,
            support=int(totals[one, other]),
            description=f"{source.label} rules out some values of {target.label}",
        )
        yield Exclusion(association, barred[block])


def _error(counts: Floats, target: Column) -> float:
    """The error of the source's best guess, from their table of counts."""
    if target.is_label:
        return float(1 - counts.max(axis=1).sum() / counts.sum())
    values = target.level_values(np.arange(target.level_count))
    means = counts @ values / np.maximum(counts.sum(axis=1), 1)
    return float(np.sqrt((counts * (values - means[:, None]) ** 2).sum() / counts.sum()))
