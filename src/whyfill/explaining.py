"""Turning the note kept on a cell into an Explanation, in the column's own units."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from whyfill.columns import Column, DataType
from whyfill.explanation import Explanation, Skipped, Term
from whyfill.filling import Note, Step, Worksheet
from whyfill.filling.fills import Fills

MOST_PROBABILITIES = 200


def explain_cell(
    columns: Sequence[Column],
    at: int,
    fills: Fills,
    place: int,
    row: Hashable,
    value: Any,
    sheet: Worksheet | None,
) -> Explanation:
    """Explain the gap at `place` in column `at`. `sheet` is its row, filled again with notes."""
    column, cells = columns[at], fills.columns[at]
    step, point = Step(cells.step[place]), float(cells.values[place])
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    bare = Explanation(
        row, column.name, value, step.name.lower(), fills.reasons[cells.reason[place]]
    )
    if (
        sheet is None
        or (note := sheet.note(at)) is None
        or (step is Step.LEFT and sheet.step[at, 0] != step)
    ):
        return bare
    told = replace(
        bare,
        sources=tuple(columns[source].name for source in sheet.sources_of(at)),
        terms=tuple(
            Term(association, description, None) for association, description, _ in note.terms
        ),
        skipped=tuple(Skipped(*skip) for skip in note.skipped),
        similar=note.similar,
    )
    if step is Step.LEFT or note.baseline is None:
        return told
    if column.is_label:
        return _with_probabilities(told, column, note, int(point), float(cells.probability[place]))
    ends = np.array([cells.low[place], cells.high[place]])
    low, high = (None, None) if np.isnan(ends).any() else column.codec.decode(ends).tolist()
    totals = [*accumulate([note.baseline, *(effect for _, _, effect in note.terms)])]
    quantities = [column.codec.quantity(float(total)) for total in [*totals[:-1], point]]
    if isinstance(value, float) and not column.is_date:
        quantities[-1] = value
    return _with_effects(replace(told, low=low, high=high), quantities)


def _with_probabilities(
    told: Explanation, column: Column, note: Note, code: int, probability: float
) -> Explanation:
    chances = np.array(note.total, dtype=float)
    chances[code] = probability
    likeliest = [
        c for c in np.argsort(-chances, kind="stable")[:MOST_PROBABILITIES] if chances[c] > 1e-12
    ]
    codes = np.array(likeliest if code in likeliest else [*likeliest, code])
    levels = column.codec.decode(codes.astype(float)).tolist()
    told = replace(told, probabilities=dict(zip(levels, chances[codes].tolist(), strict=True)))
    if column.datatype is DataType.TEXT:
        return told
    totals = [
        *accumulate(float(part[code]) for part in [note.baseline, *(e for _, _, e in note.terms)])
    ]
    return _with_effects(told, [*totals[:-1], probability])


def _with_effects(told: Explanation, totals: list[Any]) -> Explanation:
    """Give each term the step between two running totals, the last of which is the outcome."""
    effects = [after - before for before, after in pairwise(totals)]
    terms = [replace(term, effect=effect) for term, effect in zip(told.terms, effects, strict=True)]
    terms.sort(key=lambda term: abs(term.effect), reverse=True)
    return replace(told, baseline=totals[0], terms=tuple(terms))
