"""Running every test, and listing each suspect cell once."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from whyfill.associations.formula import Formula
from whyfill.associations.toggles import Switches
from whyfill.checking import rows as row_tests
from whyfill.checking.breach import Breach, Test
from whyfill.checking.cells import check_column
from whyfill.checking.estimates import check_estimates
from whyfill.checking.rules import check_clause
from whyfill.columns import Table
from whyfill.columns.table import column_positions, series_at
from whyfill.methods.plan import Plan
from whyfill.threads import one_blas_thread

FIELDS = ["position", "row", "column", "value", "expected", "test", "reason", "association"]


def check_cells(plan: Plan, switches: Switches, frame: pd.DataFrame) -> pd.DataFrame:
    """Return a row per observed cell that fails a test, under the gravest one, worst first."""
    table = plan.schema.encode(frame)
    places = column_positions(frame)
    breaches, sound = list(_breaches(plan, switches, table)), np.ones(len(table), dtype=bool)
    for breach in (breach for breach in breaches if breach.test > Test.ESTIMATE):
        sound[breach.rows] = False
    with one_blas_thread():
        breaches += check_estimates(plan, switches, table, sound)
    parts = [
        _listed(breach, plan, series_at(frame, places[plan.schema.columns[breach.column].name]))
        for breach in breaches
        if len(breach.rows) and breach.column not in table.absent
    ]
    if not parts:
        return pd.DataFrame(columns=FIELDS).astype({"position": np.int64})
    found = pd.concat(parts).sort_values(
        ["gravity", "size", "position"], ascending=[False, False, True], kind="stable"
    )
    found = found.drop_duplicates(["position", "at"]).reset_index(drop=True)
    found["row"] = table.index.to_flat_index().take(found["position"]).array
    return found[FIELDS]


def _breaches(plan: Plan, switches: Switches, table: Table) -> Iterator[Breach]:
    columns, exact = plan.schema.columns, plan.exact
    for clause in plan.rulebook.clauses:
        yield from check_clause(clause, columns, table)
    for at, column in enumerate(columns):
        yield from check_column(at, column, table, plan.time_order)
    # A relation between columns is tested once, though it is listed in each direction.
    formulas: dict[Hashable, Formula] = {}
    for formula in sorted(
        exact.formulas, key=lambda f: f.association.target != f.equation.members[0]
    ):
        if switches.is_on(formula.association):
            formulas.setdefault(formula.equation, formula)
    for formula in formulas.values():
        yield from row_tests.check_formula(formula, columns, table)
    for lookup in exact.lookups:
        if switches.is_on(lookup.association):
            yield row_tests.check_lookup(lookup, columns, table)
    orders = [order.association for order in exact.date_orders if order.later]
    orders += [order.association for order in plan.exact.number_orders if not order.above]
    for association in filter(switches.is_on, orders):
        yield row_tests.check_order(association, columns, table)
    for exclusion in exact.exclusions:
        association = exclusion.association
        if association.sources[0] < association.target and switches.is_on(association):
            yield row_tests.check_exclusion(exclusion, columns, table)
    for gate in plan.gates:
        if switches.is_on(gate.association):
            yield from row_tests.check_gate(gate, table)


def _listed(breach: Breach, plan: Plan, series: pd.Series) -> pd.DataFrame:
    column, count = plan.schema.columns[breach.column], len(breach.rows)
    points = np.broadcast_to(breach.expected, count)
    expected = np.full(count, None, dtype=object)
    if (single := ~np.isnan(points)).any():
        expected[single] = np.asarray(column.codec.decode(points[single]).astype(object))
    objects: dict[str, Any] = {
        "column": np.fromiter([column.name], dtype=object).repeat(count),
        "value": series.iloc[breach.rows].to_numpy(dtype=object),
        "expected": expected,
        "test": breach.test.name.lower().replace("_", " "),
        "reason": breach.reasons,
        "association": breach.association,
    }
    return pd.DataFrame(objects, dtype=object).assign(
        position=breach.rows, at=breach.column, gravity=int(breach.test), size=breach.size
    )
