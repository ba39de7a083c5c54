"""Running the searches for gates, the most specific first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from whyfill.arrays import Ints
from whyfill.associations import Association
from whyfill.associations.time_order import TimeOrder
from whyfill.columns import Column, Table
from whyfill.gaps.not_applicable.codes import find_missing_codes, find_missing_ids
from whyfill.gaps.not_applicable.eras import find_eras
from whyfill.gaps.not_applicable.gate import Gate
from whyfill.gaps.not_applicable.non_events import find_non_events
from whyfill.gaps.not_applicable.optional import find_optional
from whyfill.gaps.not_applicable.skip_logic import find_alternatives, find_skip_logic
from whyfill.gaps.not_applicable.survey import Survey

SEARCHES = (
    find_missing_ids,
    find_missing_codes,
    find_skip_logic,
    find_eras,
    find_non_events,
    find_optional,
    find_alternatives,
)


def find_gates(
    columns: Sequence[Column], table: Table, shuffled: Ints, time_order: TimeOrder | None
) -> tuple[Gate, ...]:
    survey = Survey(columns, table, shuffled, time_order)
    for search in SEARCHES:
        search(survey)
    shared: dict[str, Association] = {}
    for gate in survey.gates:
        own = gate.association
        if (earlier := shared.setdefault(own.id, own)) is not own:
            shared[own.id] = replace(
                earlier,
                strength=min(1.0, earlier.strength + own.strength),
                support=earlier.support + own.support,
                description=f"{earlier.description}, and {gate.reason}",
            )
    return tuple(replace(gate, association=shared[gate.association.id]) for gate in survey.gates)
