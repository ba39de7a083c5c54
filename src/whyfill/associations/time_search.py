"""Finding an evident time order, unasked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from whyfill.arrays import Bools, Floats, Ints, ascending_order
from whyfill.associations.time_order import (
    CALENDAR_RANGES,
    Timeline,
    TimeOrder,
    calendar_part,
    index_moments,
)
from whyfill.columns import Column, Table
from whyfill.columns.oddities import words_of

TIME_WORDS = frozenset(
    {"time", "date", "datetime", "timestamp", "t", "week", "day", "year", "period", "wave", "visit"}
)
JUDGED_ROWS = 6000
JUDGED_COLUMNS = 24
MOST_CLOCKS = 4
MOST_KEYS = 8
FEWEST_STEPS = 15
SHORT_SERIES = 5
# Within a series, at most this share of the readings may fall at the same moment as the last.
MOST_TIED = 0.1
# Some column must follow its own previous reading at least this closely.
LEAST_PERSISTENCE = 0.4


def find_time_order(
    columns: Sequence[Column],
    table: Table,
    order_by: tuple[int, ...] | None,
    group_by: tuple[int, ...] | None,
) -> TimeOrder | None:
    """Complete what the user said with the clock and key under which readings persist most.

    An empty `order_by` says that there is no time order.
    """
    if order_by == ():
        return None
    if order_by and group_by is not None:
        return TimeOrder(order_by, group_by)
    best = TimeOrder(order_by) if order_by else None
    best_score = 0.0
    for clock in [order_by] if order_by else list(_clocks(columns, table))[:MOST_CLOCKS]:
        window, readings = _window(columns, table, TimeOrder(clock))
        unkeyed_fits = False
        for key in _keys(columns, clock) if group_by is None else [group_by]:
            if len(key) > 1 and group_by is None and (unkeyed_fits or best_score > 0):
                break
            order = TimeOrder(clock, key)
            score = _persistence(
                order.place(columns, window),
                window.values[readings],
                [r in order.sources for r in readings],
            )
            unkeyed_fits |= score > 0 and not key
            # A key must earn its place: splitting a series at random changes little.
            if score > 1.03 * best_score:
                best, best_score = order, score
    return best


def _clocks(columns: Sequence[Column], table: Table) -> Iterator[tuple[int, ...]]:
    if not np.isnan(index_moments(table.index)[0]).all():
        yield ()
        return
    usable = [at for at, column in enumerate(columns) if column.informative and not column.is_label]
    parts = {part: at for at in reversed(usable) if (part := calendar_part(columns[at]))}
    if "month" in parts:
        parts.pop("quarter", None)
    within_day = tuple(parts[part] for part in ("hour", "minute") if part in parts)
    for at in usable:
        if columns[at].is_date:
            yield (at, *within_day) if columns[at].grid.unit >= 86_400 else (at,)
    if len(parts) > 1:
        yield tuple(parts[part] for part in CALENDAR_RANGES if part in parts)
    for at in usable:
        named = TIME_WORDS.intersection(words := words_of(columns[at].name)) and len(words) == 1
        if not columns[at].is_date and (named or at == parts.get("year")):
            yield (at,)


def _keys(columns: Sequence[Column], clock: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    def could_name_series(column: Column) -> bool:
        return (
            column.informative and not column.is_date and (column.is_label or column.grid.unit >= 1)
        )

    keys = [
        at for at, column in enumerate(columns) if at not in clock and could_name_series(column)
    ]
    keys = [at for at in keys if not calendar_part(columns[at])]
    keys = sorted(
        keys,
        key=lambda at: (not columns[at].is_label, -columns[at].level_count * columns[at].is_label),
    )[:MOST_KEYS]
    yield ()
    yield from ((key,) for key in keys)
    yield from combinations([key for key in keys if columns[key].level_count][:4], 2)


def _window(columns: Sequence[Column], table: Table, order: TimeOrder) -> tuple[Table, list[int]]:
    """Return the earliest rows, which unlike a sample still hold neighbours, and what to judge."""
    readings = [
        at
        for at, column in enumerate(columns)
        if column.informative and not (column.is_label or column.is_date or calendar_part(column))
    ][:JUDGED_COLUMNS]
    if len(table) <= JUDGED_ROWS:
        return table, readings
    moments = order.place(columns, table).moments
    rows = ascending_order(moments)
    # With many series, the first rows are all at one moment: take a few moments' worth.
    starts = np.flatnonzero(np.diff(moments[rows], prepend=np.nan) > 0)
    rows = rows[
        : max(JUDGED_ROWS, min(starts[2] if len(starts) > 2 else len(rows), 20 * JUDGED_ROWS))
    ]
    return Table(table.values[:, rows], table.missing[:, rows], table.index[rows]), readings


def _persistence(timeline: Timeline, readings: Floats, excluded: list[bool]) -> float:
    """Sum, over the columns, how much of each is explained by its previous reading."""
    order = timeline.order
    follows = np.flatnonzero(np.diff(timeline.series[order]) == 0)
    tied = np.diff(timeline.moments[order])[follows] == 0
    if len(follows) < max(FEWEST_STEPS, 0.45 * len(order)) or tied.mean() > MOST_TIED:
        return 0.0
    readings = readings[~np.array(excluded, dtype=bool)]
    earlier, later = readings[:, order[follows]], readings[:, order[follows + 1]]
    both = ~np.isnan(earlier + later)
    counts = np.maximum(1, both.sum(axis=1))
    earlier, later = np.where(both, earlier, 0), np.where(both, later, 0)
    centred = np.where(both, later - (later.sum(axis=1) / counts)[:, None], 0)
    spread = 2 * np.square(centred).sum(axis=1)
    persistence = 1 - np.square(later - earlier).sum(axis=1) / np.where(spread > 0, spread, np.nan)
    evident = (counts >= FEWEST_STEPS) & (
        persistence > np.maximum(LEAST_PERSISTENCE, 3 / np.sqrt(counts))
    )
    if not evident.any() or not _order_matters(
        timeline.series[order[follows]], earlier[evident], later[evident], both[evident]
    ):
        return 0.0
    return float(-np.log(1.01 - persistence[evident]).sum())


def _order_matters(series: Ints, earlier: Floats, later: Floats, both: Bools) -> bool:
    """Whether, in some column, neighbours are more alike than any two readings of a series.

    Otherwise the key only groups the rows. Short series cannot show this, and pass.
    """
    starts = np.flatnonzero(np.diff(series, prepend=-1))
    if len(series) < SHORT_SERIES * len(starts):
        return True
    counts = np.add.reduceat(both.astype(float), starts, axis=1)
    means = np.add.reduceat(later, starts, axis=1) / np.maximum(counts, 1)
    centred = (later - means.repeat(np.diff(starts, append=len(series)), axis=1)) * both
    within = np.square(centred).sum(axis=1) / np.maximum(np.maximum(counts - 1, 0).sum(axis=1), 1)
    steps = counts.sum(axis=1)
    apart = np.square(later - earlier).sum(axis=1) / steps
    return bool((apart < 2 * within * (1 - 3 / np.sqrt(steps))).any())
