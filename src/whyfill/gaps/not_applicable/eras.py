"""Eras: a series' gaps before its measuring began, or after it ended."""

from __future__ import annotations

import numpy as np

from whyfill.arrays import Ints
from whyfill.gaps.not_applicable.gate import Cause, Spans, series_names
from whyfill.gaps.not_applicable.survey import Survey
from whyfill.phrases import listed

SHORTEST_ERA, SHORTEST_LIKE_ERA = 12, 4
# Eras that hold less of a column's gaps than this are just its longer breaks.
LEAST_SHARE = 0.1
# How often chance may put so long a run at an end of any of the series.
CHANCE = 1e-3
ORDINARY = 0.2


def find_eras(survey: Survey) -> None:
    targets = [at for at in survey.targets if survey.counts[at] >= SHORTEST_ERA]
    if not targets or survey.timeline is None or survey.order is None:
        return
    order = survey.timeline.order
    starts = np.flatnonzero(np.diff(survey.timeline.series[order], prepend=-1))
    stops = np.append(starts[1:], len(order))[: len(starts)]
    long, steps = stops - starts >= SHORTEST_ERA, np.arange(SHORTEST_ERA)[:, None]
    ends = order[np.hstack([starts[long] + steps, stops[long] - 1 - steps])]
    for target in targets:
        if (
            target not in survey.order.sources
            and survey.table.missing[target, ends].all(axis=0).any()
        ):
            _add_eras(survey, target, starts, stops)


def _add_eras(survey: Survey, target: int, starts: Ints, stops: Ints) -> None:
    timeline, time_order, table = survey.timeline, survey.order, survey.table
    assert timeline and time_order
    order = timeline.order
    read = np.flatnonzero(~table.missing[target, order])
    readings, same = table.values[target, order[read]], np.diff(timeline.series[order[read]]) == 0
    if not (np.diff(readings)[same] != 0).any():
        return
    padded = np.append(read, len(order))
    first = np.minimum(padded[np.searchsorted(read, starts)], stops)
    measured = first < stops
    last = np.where(measured, padded[np.searchsorted(read, stops) - 1], starts - 1)
    rate = 1 - len(read) / (last - first + 1)[measured].sum()

    def is_era(lengths: Ints) -> np.ndarray:
        return np.asarray((lengths >= SHORTEST_ERA) & (2 * len(starts) * rate**lengths < CHANCE))

    late, early = is_era(first - starts) & measured, is_era(stops - 1 - last)
    if not (late | early).any():
        return
    # Where one series began late, another's shorter wait is the same thing.
    late |= (
        late.any()
        & measured
        & (first - starts >= SHORTEST_LIKE_ERA)
        & (rate ** (first - starts) < CHANCE)
    )
    kept = late | early
    # Where readings are often missed anyway, the gaps next to the first and last may be just that.
    spared = min(int(np.log(ORDINARY) / np.log(rate)), SHORTEST_LIKE_ERA - 1) if rate else 0
    first, last = first - spared, np.minimum(last + spared, stops - 1)
    moments = np.append(timeline.moments[order], -np.inf)
    keys, by_index = time_order.group_by, not time_order.order_by
    spans = Spans(
        keys,
        by_index,
        tuple(series_names(table, order[starts[kept]], keys, by_index)),
        np.where(late, moments[first], -np.inf)[kept],
        np.where(early, moments[np.where(measured, last, -1)], np.inf)[kept],
        moments[stops - 1][kept],
    )
    shut = spans.holds(table, timeline, np.arange(len(table)))
    gaps = table.missing[target] & survey.unexplained(target)
    if (shut & gaps).sum() < max(SHORTEST_ERA, LEAST_SHARE * gaps.sum()):
        return
    ends = {"before its first": late, "after its last": early}
    when = " or ".join(text for text, some in ends.items() if some.any()) + " reading"
    series = listed([survey.columns[key].label for key in keys], "and") or "series"
    whose = f" for that {series}" if len(starts) > 1 else ""
    reason = f"missing in all {int(shut.sum()):,} rows {when}{whose}"
    survey.add(Cause.NOT_MEASURED, time_order.sources, target, reason, shut, spans=spans)
