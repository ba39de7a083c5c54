"""Tests of observed cells against the user's rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from whyfill.checking.breach import Breach, Test, spelled
from whyfill.columns import Column, Table
from whyfill.gaps.rules.boxes import observed_box
from whyfill.gaps.rules.clauses import Clause


def check_clause(clause: Clause, columns: Sequence[Column], table: Table) -> Iterator[Breach]:
    """The breach is put down to the column that the rule's broken part names first."""
    box = observed_box(columns, table, clause.columns)
    with np.errstate(all="ignore"):
        broken = np.broadcast_to(~clause.condition.possible(box), len(table))
    named = clause.named
    for at in named:
        rows = np.flatnonzero(broken & ~table.missing[at])
        broken = broken & table.missing[at]
        if len(rows):
            yield _breach(clause, at, columns, table, rows)


def _breach(
    clause: Clause, at: int, columns: Sequence[Column], table: Table, rows: np.ndarray
) -> Breach:
    column, observed, name = columns[at], table.values[at, rows], clause.rule.name
    for derivation in (d for d in clause.derivations(columns) if d.target == at):
        solved = derivation.solve([table.values[source, rows] for source in derivation.sources])
        expected = np.broadcast_to(column.grid.rounded(solved), rows.shape)
        reasons = spelled(
            lambda v: (
                f"it breaks {name}" if np.isnan(v) else f"expected {column.show(v)}, by {name}"
            ),
            expected,
        )
        size = np.nan_to_num(np.abs(observed - expected) / column.std, nan=1.0)
        return Breach(Test.RULE, at, rows, reasons, size, expected)
    size = np.nan_to_num(np.abs(observed - column.median) / (column.std or 1.0), nan=1.0)
    return Breach(Test.RULE, at, rows, f"it breaks {name}", size)
