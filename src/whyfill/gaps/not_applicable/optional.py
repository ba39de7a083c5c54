"""Optional columns, in which a blank means none: a comment, a gust, a last delinquency."""

from __future__ import annotations

import numpy as np

from whyfill.columns import Column
from whyfill.columns.oddities import words_of
from whyfill.gaps.not_applicable.gate import Cause
from whyfill.gaps.not_applicable.survey import FEWEST_GAPS, Survey
from whyfill.gaps.predictors import find_predictors

LEAST_MISSING = 0.5
LEAST_STRENGTH = 0.02
# Where most columns lack this share of their cells, the table is just sparse.
SPARSE = 0.3
TICKS = frozenset({"yes", "y", "x", "true", "checked", "selected", "✓", "✔"})
REMARK_WORDS = frozenset(
    {"comment", "comments", "note", "notes", "remark", "remarks", "reason", "other"}
)
ENDING_WORDS = frozenset(
    {"death", "died", "dod", "end", "ended", "exit", "left", "closed", "cancelled", "canceled"}
    | {"cancellation", "churn", "churned", "deleted", "termination", "terminated", "returned"}
    | {"refunded", "resolved"}
)


def find_optional(survey: Survey) -> None:
    rows, blank = len(survey.table), {}
    for target in survey.targets:
        column, count = survey.columns[target], int(survey.counts[target])
        if count < FEWEST_GAPS or (count <= LEAST_MISSING * rows and column.informative):
            continue
        answered = rows - count
        gaps = int(survey.unexplained(target).sum()) - answered
        mostly = gaps > LEAST_MISSING * (gaps + answered)
        if gaps >= FEWEST_GAPS and (evidence := _own_evidence(column, mostly)):
            _add(survey, target, target, evidence)
        elif gaps >= FEWEST_GAPS and mostly:
            blank[target] = survey.unexplained(target)[survey.shuffled]
    if not blank or _is_sparse(survey):
        return
    sample = survey.table.values.take(survey.shuffled, axis=1)
    gaps_of = survey.table.missing[np.ix_(list(blank), survey.shuffled)]
    found = find_predictors(survey.columns, sample, gaps_of, np.array(list(blank.values())))
    for target, predictors in zip(blank, found, strict=True):
        if predictors and (best := predictors[0]).strength >= LEAST_STRENGTH:
            _add(
                survey, best.column, target, f"its gaps follow {survey.columns[best.column].label}"
            )


def _is_sparse(survey: Survey) -> bool:
    """Whether most columns have many gaps, and not in the same rows as each other's."""
    gappy = [at for at in survey.targets if survey.counts[at] > SPARSE * len(survey.table)]
    gated = {gate.association.target for gate in survey.gates}
    return 2 * len(set(gappy) - gated) > len(survey.columns) and len(gappy) > 1


def _own_evidence(column: Column, mostly: bool) -> str | None:
    """Say what in the column itself shows that it is filled in only where there is something."""
    if not column.informative:
        only = column.show(0 if column.is_label else column.mean)
        ticked = only.strip().lower() in TICKS or (mostly and only == "1")
        return f"its only value is {only}" if ticked else None
    words = set(words_of(column.name))
    if mostly and column.is_label and words & REMARK_WORDS:
        return "it holds remarks"
    return "it dates an ending" if mostly and column.is_date and words & ENDING_WORDS else None


def _add(survey: Survey, source: int, target: int, evidence: str) -> None:
    share = survey.counts[target] / len(survey.table)
    reason = (
        f"blank in {min(share, 0.99):.0%} of rows and {evidence}, so a blank probably means none"
    )
    rows = survey.unexplained(target) & survey.table.missing[target]
    survey.add(Cause.BLANK_MEANS_NONE, [source], target, reason, rows)
