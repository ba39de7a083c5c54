"""Filling the cells that follow exactly from the firm ones, until nothing more follows."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats
from whyfill.associations import Association
from whyfill.filling.limits import Constraint, settle
from whyfill.filling.worksheet import Step, Worksheet


@dataclass(frozen=True, eq=False)
class Derivation:
    """One way to compute a target from its sources' values. `solve` gives NaN where it cannot."""

    target: int
    sources: tuple[int, ...]
    solve: Callable[[Sequence[Floats]], Floats]
    step: Step
    description: str
    association: Association | None = None
    tolerance: float = 0.0
    confidence: float = 1.0


def derive(
    sheet: Worksheet,
    derivations: Sequence[Derivation],
    rules: Mapping[int, Sequence[Constraint]],
    changed: int | None = None,
) -> None:
    """Apply the derivations, or only those set off by the column that `changed`.

    A derived cell replaces a guess, and is itself subject only to the user's `rules`.
    """
    waiting = deque(d for d in derivations if changed is None or changed in d.sources)
    while waiting:
        derivation = waiting.popleft()
        if _apply(sheet, derivation, rules.get(derivation.target, ())):
            waiting.extend(
                [d for d in derivations if derivation.target in d.sources and d not in waiting]
            )


def _apply(sheet: Worksheet, derivation: Derivation, rules: Sequence[Constraint]) -> bool:
    target, association = derivation.target, derivation.association
    rows = sheet.loose_rows(target)
    if len(rows) == 0:
        return False
    if association is None:
        inputs = [sheet.read(source, target, rows, by_rule=True) for source in derivation.sources]
    elif (consulted := sheet.consult(association, rows)) is None:
        return False
    else:
        inputs = consulted
    column, note = sheet.columns[target], sheet.note(target)
    solved = derivation.solve(inputs)
    found = ~np.isnan(solved)
    named = association.id if association else None
    if not found.any():
        if note and named:
            given = _given(sheet, derivation.sources, inputs)
            note.skip(named, f"it gives no value for {given}")
        return False
    rows, solved = rows[found], solved[found]
    if not column.is_label and derivation.step is not Step.LOOKUP:
        solved = column.grid.rounded(solved)
    guessed = sheet.step[target, rows] != Step.OPEN
    changed = sheet.values[target, rows] != solved
    sheet.values[target, rows] = solved
    fresh = solved[~guessed]
    sheet.write(
        target,
        rows[~guessed],
        fresh,
        derivation.step,
        derivation.description,
        low=np.nan if column.is_label else column.grid.rounded(fresh - derivation.tolerance),
        high=np.nan if column.is_label else column.grid.rounded(fresh + derivation.tolerance),
        probability=derivation.confidence if column.is_label else np.nan,
    )
    if column.is_label:
        sheet.reweigh(target, rows[guessed & changed])
    if note:
        described = f"{derivation.description}, with {_given(sheet, derivation.sources, inputs)}"
        note.skipped = [skip for skip in note.skipped if skip[0] != named]
        if not guessed[0]:
            sheet.note_single_term(target, named, described)
        elif changed[0]:
            sheet.note_change(target, named, f"agreeing with {described},")
    settle(sheet, target, rows, rules)
    return True


def _given(sheet: Worksheet, sources: Sequence[int], inputs: Sequence[Floats]) -> str:
    pairs = zip(sources, inputs, strict=True)
    return " and ".join(sheet.columns[s].equals(v[0]) for s, v in pairs if not np.isnan(v[0]))
