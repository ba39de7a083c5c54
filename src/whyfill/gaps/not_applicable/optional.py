"""Optional columns, in which a blank means none: a comment, a gust, a last delinquency."""

from __future__ import annotations

import numpy as np

from whyfill.columns import Column
from whyfill.columns.oddities import words_of
from whyfill.gaps.not_applicable.gate import Cause, Gate
from whyfill.gaps.not_applicable.survey import FEWEST_GAPS, MOSTLY, Survey
from whyfill.gaps.predictors import find_predictors

# How much of the uncertainty about the gaps another column must remove: where they are most of
# the column, and where they are fewer but its name suggests that it is optional.
LEAST_STRENGTH, LEAST_STRENGTH_IF_FEWER = 0.02, 0.3
# Past these shares of gaps, a column of dates or any other is optional whatever predicts them.
RARE_DATE, RARE_VALUE = 0.8, 0.95
# Where most columns lack this share of their cells, the table is just sparse.
SPARSE = 0.3
# Remarks need only be blank this often.
OFTEN = 0.4
CONCLUSION = ", so a blank probably means none"
TICKS = frozenset({"yes", "y", "x", "true", "checked", "selected", "✓", "✔"})
REMARK_WORDS = frozenset({"comment", "comments", "note", "notes", "remark", "remarks", "reason"})
EXTRA_WORDS = frozenset({"other", "secondary", "additional", "extra", "optional", "suffix"})
ENDING_WORDS = frozenset(
    {"death", "died", "dod", "end", "ended", "exit", "left", "closed", "cancelled", "canceled"}
    | {"cancellation", "churn", "churned", "deleted", "termination", "terminated", "returned"}
    | {"refunded", "resolved"}
)


def find_optional(survey: Survey) -> None:
    sparse = _is_sparse(survey)
    needed: dict[int, tuple[float, str | None]] = {}
    for target in (at for at in survey.targets if survey.counts[at] >= FEWEST_GAPS):
        column, gaps = survey.columns[target], survey.unexplained_count(target)
        share = gaps / (gaps + len(survey.table) - survey.counts[target])
        if gaps < FEWEST_GAPS:
            continue
        if not column.informative:
            only = column.show(0 if column.is_label else column.mean)
            if only.strip().lower() in TICKS or (share > MOSTLY and only == "1" and not sparse):
                _add(survey, target, target, f"its only value is {only}")
        elif sparse:
            continue
        elif share <= (OFTEN if _holds_remarks(column) else MOSTLY):
            if _hint_in_name(column):
                needed[target] = LEAST_STRENGTH_IF_FEWER, None
        elif share > (RARE_DATE if column.is_date else RARE_VALUE):
            needed[target] = LEAST_STRENGTH, _hint_in_name(column) or "only rarely filled in"
        else:
            needed[target] = LEAST_STRENGTH, _hint_in_name(column)
    if not needed:
        return
    rows = survey.shuffled
    found = find_predictors(
        survey.columns,
        survey.table.values.take(rows, axis=1),
        survey.table.missing[:, rows][list(needed)],
        np.array([survey.unexplained(target)[rows] for target in needed]),
    )
    for (target, (least, hint)), predictors in zip(needed.items(), found, strict=True):
        if predictors and predictors[0].strength >= least:
            source = predictors[0].column
            _add(survey, source, target, f"its gaps follow {survey.columns[source].label}")
        elif hint:
            _add(survey, target, target, hint)


def _is_sparse(survey: Survey) -> bool:
    gappy = [
        at for at in survey.targets if survey.unexplained_count(at) > SPARSE * len(survey.table)
    ]
    return 2 * len(gappy) > len(survey.columns) and len(gappy) > 1


def _holds_remarks(column: Column) -> bool:
    return column.is_label and not REMARK_WORDS.isdisjoint(words_of(column.name))


def _hint_in_name(column: Column) -> str | None:
    words = set(words_of(column.name))
    if _holds_remarks(column):
        return "it holds remarks"
    if column.is_date and words & ENDING_WORDS:
        return "it dates an ending"
    if {"since", "last"} <= words:
        return "it counts from an event"
    return "it is named as an extra" if words & EXTRA_WORDS else None


def _add(survey: Survey, source: int, target: int, evidence: str) -> None:
    share = min(0.99, survey.counts[target] / len(survey.table))
    reason = f"blank in {share:.0%} of rows and {evidence}{CONCLUSION}"
    # Among so many gaps, a tail or a pair of conditions that holds nothing else is mere detail.
    survey.gates = [g for g in survey.gates if g.association.target != target or _is_plain(g)]
    survey.add(Cause.BLANK_MEANS_NONE, [source], target, reason, survey.table.missing[target])


def _is_plain(gate: Gate) -> bool:
    one_level = len(gate.clauses) == 1 and gate.clauses[0].values is not None
    return one_level or gate.cause is not Cause.SKIP_LOGIC
