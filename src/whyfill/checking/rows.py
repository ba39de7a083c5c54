"""Tests of a row's cells against each other, by what was learned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations import Association
from whyfill.associations.exclusion import Exclusion
from whyfill.associations.formula import Formula
from whyfill.associations.lookup import Lookup
from whyfill.checking.breach import Breach, Test, spelled
from whyfill.columns import Column, Table
from whyfill.gaps.not_applicable import Gate

# A formula's result may be off by this many times its rounding error.
TOLERANCES = 3.0


def check_formula(formula: Formula, columns: Sequence[Column], table: Table) -> Iterator[Breach]:
    """Blame the result, unless another member is far out and solving for it brings it back."""
    association = formula.association
    column, observed = columns[association.target], table.values[association.target]
    solved = formula.equation.solve(
        association.target, list(table.values[list(association.sources)])
    )
    allowed = TOLERANCES * formula.tolerance + column.grid.unit / 2 + 1e-6 * column.std
    rows = np.flatnonzero(np.abs(solved - observed) > allowed)
    equation = formula.equation
    for member in association.sources:
        other, cells = columns[member], table.values[member, rows]
        mended = equation.solve(member, list(table.values[:, rows][list(equation.others(member))]))
        blamed = (
            ~_is_usual(other, cells) & _is_usual(other, mended) & ~_is_usual(column, solved[rows])
        )
        yield _against(
            Test.FORMULA,
            association,
            member,
            other,
            rows[blamed],
            cells[blamed],
            other.grid.rounded(mended[blamed]),
        )
        rows = rows[~blamed]
    yield _against(
        Test.FORMULA,
        association,
        association.target,
        column,
        rows,
        observed[rows],
        column.grid.rounded(solved[rows]),
    )


def _is_usual(column: Column, values: Floats) -> Bools:
    assert column.percentiles is not None
    return np.asarray((values >= column.percentiles[1]) & (values <= column.percentiles[-2]))


def check_lookup(lookup: Lookup, columns: Sequence[Column], table: Table) -> Breach:
    association = lookup.association
    column, observed = columns[association.target], table.values[association.target]
    given = lookup.solve([table.values[association.sources[0]]])
    rows = np.flatnonzero(np.abs(given - observed) > (0 if column.is_label else 1e-4 * column.std))
    return _against(
        Test.LOOKUP, association, association.target, column, rows, observed[rows], given[rows]
    )


def _against(
    test: Test,
    association: Association,
    at: int,
    column: Column,
    rows: Ints,
    observed: Floats,
    expected: Floats,
) -> Breach:
    reasons = spelled(
        lambda value: f"expected {column.show(value)}, since {association.description}", expected
    )
    size = 1.0 if column.is_label else np.abs(observed - expected) / (column.std or 1.0)
    return Breach(test, at, rows, reasons, size, expected, association.id)


def check_order(association: Association, columns: Sequence[Column], table: Table) -> Breach:
    """A date must not precede its source, and a number must not exceed it."""
    source, target = association.sources[0], association.target
    sign, bound = (-1, "{} or later") if columns[target].is_date else (1, "at most {}")
    excess = sign * (table.values[target] - table.values[source])
    rows = np.flatnonzero(excess > 0)
    reasons = spelled(
        lambda v: (
            f"expected {bound.format(columns[source].show(v))}, since {association.description}"
        ),
        table.values[source, rows],
    )
    size = excess[rows] / (columns[target].std or 1.0)
    return Breach(Test.ORDER, target, rows, reasons, size, association=association.id)


def check_exclusion(exclusion: Exclusion, columns: Sequence[Column], table: Table) -> Breach:
    association = exclusion.association
    source, target = association.sources[0], association.target
    given, found = (columns[at].level_codes(table.values[at]) for at in (source, target))
    rows = np.flatnonzero(~np.isnan(given + found))
    rows = rows[exclusion.barred[given[rows].astype(np.intp), found[rows].astype(np.intp)]]
    reasons = spelled(
        lambda value: (
            f"expected another value: this hardly ever goes with {columns[source].equals(value)}"
        ),
        table.values[source, rows],
    )
    return Breach(Test.CONTRADICTION, target, rows, reasons, association=association.id)


def check_gate(gate: Gate, table: Table) -> Iterator[Breach]:
    target = gate.association.target
    if gate.clauses:
        rows = np.flatnonzero(~np.isnan(table.values[target]))
        cells = [table.values[clause.column, rows] for clause in gate.clauses]
        reason = f"expected no value: the column is {gate.reason}"
        shut = rows[gate.shut(table, None, rows, cells)]
        yield Breach(Test.NOT_APPLICABLE, target, shut, reason, association=gate.association.id)
