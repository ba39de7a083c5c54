"""Rows in which nothing happened: a cancelled flight lacks all that a flight would fill in."""

from __future__ import annotations

import numpy as np

from whyfill.arrays import Bools
from whyfill.columns import Column
from whyfill.gaps.not_applicable.gate import Cause
from whyfill.gaps.not_applicable.survey import FEWEST_GAPS, Survey
from whyfill.phrases import listed

FEWEST_COLUMNS = 4
# Without a date or a time among them, the columns must be this share of all those with gaps.
LEAST_SHARE = 0.8
# Where the others are missing, each must be missing this often.
TOGETHER = 0.9
LEAST_DEVIATIONS = 6.0
MOST_GROUPS = 3


def find_non_events(survey: Survey) -> None:
    pool = [at for at in survey.targets if survey.counts[at] >= FEWEST_GAPS]
    for _ in range(MOST_GROUPS):
        if len(pool) < FEWEST_COLUMNS:
            return
        group = [pool[at] for at in _tightest_group(survey.sampled_gaps[pool])]
        if not group:
            return
        if len(group) >= FEWEST_COLUMNS:
            _add_group(survey, sorted(group))
        pool = [at for at in pool if at not in group]


def _tightest_group(gaps: Bools) -> list[int]:
    """Start from the pair that most often goes missing together, and add those that go with it."""
    marks, rates = gaps.astype(np.float32), gaps.mean(axis=1)
    spreads = np.sqrt(rates * (1 - rates)) + 1e-9
    alike = (marks @ marks.T / gaps.shape[1] - np.outer(rates, rates)) / np.outer(spreads, spreads)
    np.fill_diagonal(alike, 0)
    if alike.max() * np.sqrt(gaps.shape[1]) < LEAST_DEVIATIONS:
        return []
    group = list(divmod(int(alike.argmax()), len(gaps)))
    rows = np.flatnonzero(gaps[group].all(axis=0))
    while len(rows):
        shares = gaps[:, rows].mean(axis=1)
        shares[group], shares[shares < (1 + rates) / 2] = 0, 0
        if not shares.any() or (len(group) >= FEWEST_COLUMNS and shares.max() < TOGETHER):
            break
        group.append(int(shares.argmax()))
        rows = rows[gaps[group[-1], rows]]
    return group


def _add_group(survey: Survey, group: list[int]) -> None:
    missing, columns = survey.table.missing, survey.columns
    lacking = missing[group].sum(axis=0)
    shut = lacking == len(group)
    count = int(shut.sum())
    nearly = missing[group][:, lacking == len(group) - 1]
    if count < max(FEWEST_GAPS, TOGETHER * (count + (~nearly).sum(axis=1).max())):
        return
    rows = np.flatnonzero(shut)
    # A column such as the aircraft, whose own gaps all fall in those rows, goes with them.
    along = [
        at
        for at in survey.targets
        if at not in group
        and missing[at, rows].sum() >= max(FEWEST_GAPS, TOGETHER * survey.counts[at])
    ]
    if not any(_is_moment(columns[at]) for at in group):
        outage = survey.between_readings(group[0], rows)[0].mean() > 0.1
        if outage or len(group + along) < LEAST_SHARE * len(survey.targets):
            return
    for target in group + along:
        if (shut & missing[target] & survey.unexplained(target)).sum() >= FEWEST_GAPS:
            others = [at for at in group if at != target]
            reason = (
                f"missing along with {listed([columns[at].label for at in others], 'and')} in "
                f"{int(missing[target, rows].sum()):,} rows, as if nothing took place in them"
            )
            survey.add(Cause.NOTHING_HAPPENED, others, target, reason, shut, lacking=tuple(others))


def _is_moment(column: Column) -> bool:
    return column.is_date or getattr(column.codec, "clock", False)
