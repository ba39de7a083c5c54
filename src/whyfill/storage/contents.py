"""What a model file reveals of the table that it was fitted on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from whyfill.columns import Column
from whyfill.columns.labels import Labels
from whyfill.methods.combined import Combined
from whyfill.methods.plan import Plan


def columns_without_records(plan: Plan) -> list[Column]:
    """Forget the values of columns such as names or invoice numbers, where no fill needs them."""
    columns = list(plan.schema.columns)
    found = [*plan.exact.associations(), *(gate.association for gate in plan.gates)]
    needed = {at for association in found for at in (*association.sources, association.target)}
    needed.update(plan.time_order.sources if plan.time_order else ())
    for at, column in enumerate(columns):
        in_use = at in needed or any(column.label in rule.name for rule in plan.rules)
        if column.is_label and column.unusable and plan.why_not_filled(at) and not in_use:
            columns[at] = replace(column, codec=Labels(()), frequencies=None)
    return columns


def statement(plan: Plan) -> Iterator[str]:
    """Say in plain words what the file holds."""
    donors = plan.method.fitted.donors if isinstance(plan.method, Combined) else None
    if donors is None:
        yield "no rows of the fitted table"
    else:
        yield f"{len(donors.labels):,} rows of the fitted table, with their index labels"
    yield "each column's name, and its labels with their counts or its range and percentiles"
    columns = plan.schema.columns
    for lookup in plan.exact.lookups:
        [key], target = lookup.association.sources, lookup.association.target
        yield (
            f"a lookup: the {columns[target].label} of each of {len(lookup.keys):,} "
            f"values of {columns[key].label}"
        )
    for gate in plan.gates:
        if gate.spans:
            measured = columns[gate.association.target].label
            yield f"when {measured} was first and last measured in each series"
    yield "averages and fitted weights; those of a rare label describe the few rows that had it"
