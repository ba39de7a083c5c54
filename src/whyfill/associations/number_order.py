"""Numbers that always come in one order, as a part never exceeds its whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints, known
from whyfill.associations.record import Association, Kind, associate, strength_of
from whyfill.columns import Column

SCREENED_ROWS = 48
SAMPLED_ROWS = 2000
# Were the two columns unrelated, at least this many rows, and this share, would break the order.
LEAST_EXPECTED, LEAST_EXPECTED_SHARE = 12, 0.03
MOST_VIOLATED = 0.01
# Some rows must come this close to the bound, or the columns are merely of different sizes.
CLOSE = 0.2
MOST_PER_COLUMN = 4


@dataclass(frozen=True)
class NumberOrder:
    """The target is at least the source, or at most the source if not `above`."""

    association: Association
    above: bool


def find_number_orders(
    columns: Sequence[Column], values: Floats, shuffled: Ints, exact: Sequence[Association]
) -> Iterator[NumberOrder]:
    """Pairs that some `exact` association already ties together are passed over."""
    numbers = [
        at
        for at, column in enumerate(columns)
        if column.informative and not (column.is_label or column.is_date) and column.grid.low >= 0
    ]
    if len(numbers) < 2:
        return
    sample = values.take(shuffled[:SAMPLED_ROWS], axis=1)[numbers]
    tied = {frozenset((source, a.target)) for a in exact for source in a.sources}
    bound = np.zeros((2, len(numbers)), dtype=int)
    for small, large in _screened([columns[at] for at in numbers], sample):
        free = frozenset((numbers[small], numbers[large])) not in tied
        if free and max(bound[0, small], bound[1, large]) < MOST_PER_COLUMN:
            both = known(sample[small], sample[large])
            part, whole = sample[small, both], sample[large, both]
            if _is_bound(part, whole):
                bound[[0, 1], [small, large]] += 1
                yield from _both_ways(columns, numbers[small], numbers[large], whole - part)


def _screened(columns: Sequence[Column], sample: Floats) -> list[tuple[int, int]]:
    """List the pairs that keep an order in the first rows though they overlap, closest first."""
    spread = np.array([column.percentiles for column in columns])[:, [5, 50, 94]]
    likely = (spread[:, 2, None] > spread[:, 0]) & ~np.eye(len(columns), dtype=bool)
    first = sample[:, :SCREENED_ROWS].T
    likely &= ~(first[:, :, None] > first[:, None, :]).any(axis=0)
    small, large = np.nonzero(likely)
    closest = np.argsort(spread[large, 1] - spread[small, 1], kind="stable")
    return list(zip(small[closest].tolist(), large[closest].tolist(), strict=True))


def _is_bound(part: Floats, whole: Floats) -> bool:
    rows, broken = len(part), np.count_nonzero(part > whole)
    if rows == 0 or broken > MOST_VIOLATED * rows or np.array_equal(part, whole):
        return False
    expected = np.searchsorted(np.sort(whole), part).sum() / rows
    return bool(
        expected >= max(LEAST_EXPECTED, LEAST_EXPECTED_SHARE * rows, broken / MOST_VIOLATED)
        and ((part > 0) & (part >= CLOSE * whole)).any()
    )


def _both_ways(
    columns: Sequence[Column], small: int, large: int, margins: Floats
) -> Iterator[NumberOrder]:
    description = f"{columns[small].label} never exceeds {columns[large].label}"
    for source, target in ((small, large), (large, small)):
        error = min(float(margins.std()), columns[target].std)
        association = associate(
            columns,
            Kind.NUM_NUM,
            [source],
            target,
            strength=strength_of(error, columns[target]),
            error=error,
            support=len(margins),
            description=description,
        )
        yield NumberOrder(association, target == large)
