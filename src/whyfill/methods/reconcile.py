"""Making a row's guesses agree with each other and with its observed cells.

Guesses are made firm one column at a time. Each is first moved to within the limits that the
firm cells set, and whatever then follows exactly replaces the guesses that remain.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from whyfill.filling import Step, Worksheet
from whyfill.filling.derive import Derivation, derive
from whyfill.filling.limits import Constraint, settle


def reconcile(
    sheet: Worksheet,
    derivations: Sequence[Derivation],
    rules: Mapping[int, Sequence[Constraint]],
    learned: Mapping[int, Sequence[Constraint]],
) -> None:
    for target in _settling_order(sheet, derivations):
        rows = sheet.loose_rows(target)
        if len(rows):
            settle(sheet, target, rows, [*rules.get(target, ()), *learned.get(target, ())])
            derive(sheet, derivations, rules, changed=target)


def _settling_order(sheet: Worksheet, derivations: Sequence[Derivation]) -> list[int]:
    """Keys before what they give, and coarse columns before the fine ones that can absorb them."""
    live = [d for d in derivations if d.association is None or sheet.switches.is_on(d.association)]
    keys = {d.sources[0] for d in live if d.step is Step.LOOKUP}
    derivable = {d.target for d in live}

    def rank(at: int) -> tuple[bool, bool, float, str]:
        size = sheet.columns[at].value_count
        return (
            at not in keys,
            at not in keys and at in derivable,
            -size if at in keys else size,
            sheet.columns[at].label,
        )

    return sorted(np.flatnonzero(~sheet.firm.all(axis=1)).tolist(), key=rank)
