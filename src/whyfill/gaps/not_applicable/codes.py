"""Codes that name a row's subject: Namibia's missing code cannot be any other country's."""

from __future__ import annotations

import numpy as np

from whyfill.arrays import Floats, known
from whyfill.columns.oddities import words_of
from whyfill.gaps.not_applicable.gate import Cause, Clause
from whyfill.gaps.not_applicable.survey import Survey

FEWEST_CODES = 20
# The subjects may outnumber the codes by this factor.
MOST_SURPLUS = 1.5
FEWEST_REPEATS = 30
FEWEST_IDS, MOST_ROWS_PER_ID = 100, 10


def find_missing_codes(survey: Survey) -> None:
    columns, values = survey.columns, survey.table.values
    many = [
        at
        for at, c in enumerate(columns)
        if c.informative and c.is_label and c.level_count >= FEWEST_CODES
    ]
    for target in (at for at in survey.targets if at in many):
        count = columns[target].level_count
        for key in (at for at in many if count < columns[at].level_count <= MOST_SURPLUS * count):
            if not _one_to_one(survey.sample[key], survey.sample[target]):
                continue
            both = known(values[key], values[target])
            coded = np.unique(values[key, both])
            if len(coded) == count == len(np.unique(values[target, both])):
                clause = Clause(
                    key, np.setdiff1d(np.arange(columns[key].level_count, dtype=float), coded)
                )
                reason = (
                    f"never given for this {columns[key].label}, and each known value is another's"
                )
                survey.add(
                    Cause.NO_CODE,
                    [key],
                    target,
                    reason,
                    clause.holds(values[key]),
                    clauses=(clause,),
                )
                break


def find_missing_ids(survey: Survey) -> None:
    """A guessed id would put the row down to some other customer. A lookup may still give it."""
    for target in survey.targets:
        column = survey.columns[target]
        many = column.is_label and column.level_count >= max(
            FEWEST_IDS, column.count / MOST_ROWS_PER_ID
        )
        if many and words_of(column.name)[-1:] == ["id"]:
            reason = "an identifier, and any guess would be another subject's"
            survey.add(Cause.NO_CODE, [target], target, reason, survey.table.missing[target])


def _one_to_one(keys: Floats, codes: Floats) -> bool:
    both = known(keys, codes)
    keys, codes = keys[both], codes[both]
    pairs = len(np.unique(keys + 1j * codes))
    return (
        len(np.unique(keys)) == pairs == len(np.unique(codes))
        and len(keys) - pairs >= FEWEST_REPEATS
    )
