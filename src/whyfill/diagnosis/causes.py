"""Putting the likely cause of each column's gaps into words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Ints
from whyfill.associations.time_order import Timeline
from whyfill.gaps.not_applicable import Cause, Gate, find_gates
from whyfill.gaps.not_applicable.survey import listed
from whyfill.gaps.predictors import find_predictors
from whyfill.methods.learning import Reading

SAMPLED_ROWS = 20_000
SAMPLED_CELLS = 2_000_000
MOST_PREDICTORS = 3
FEWEST_JUDGED = 10
# Two columns go missing together if their gaps are this closely correlated.
LEAST_CORRELATION = 0.7
SHORTEST_MEAN_RUN = 3.0


@dataclass(frozen=True)
class Finding:
    """`left` holds the rows in which the column does not apply."""

    text: str
    predictors: list[int]
    left: Ints


def find_causes(reading: Reading) -> list[Finding]:
    columns, table, order = reading.schema.columns, reading.table, reading.time_order
    timeline = order and order.timeline(columns, table)
    gates: list[list[Gate]] = [[] for _ in columns]
    left = np.zeros(table.missing.shape, dtype=bool)
    for gate in find_gates(columns, table, reading.shuffled, order):
        gates[gate.association.target].append(gate)
        left[gate.association.target, gate.shut_gaps(table, timeline)] = True
    rows = reading.shuffled[: min(SAMPLED_ROWS, SAMPLED_CELLS // max(1, len(columns)))]
    gaps = table.missing[:, rows]
    predictors = find_predictors(columns, table.values[:, rows], gaps, ~left[:, rows])
    partners = _partners(gaps & ~left[:, rows])

    def names(positions: list[int]) -> str:
        return listed([columns[at].label for at in positions], "and")

    findings = []
    for at, column in enumerate(columns):
        ordinary = table.missing[at] & ~left[at]
        count, best = int(ordinary.sum()), [p.column for p in predictors[at][:MOST_PREDICTORS]]
        signs = [
            *([f"go together with those of {names(partners[at])}"] if partners[at] else []),
            *(
                [f"come in runs of about {run:.0f} rows"]
                if (run := _mean_run(ordinary, timeline))
                else []
            ),
            *([f"depend on {names(best)}"] if best else []),
        ]
        sentences = [_of_gate(gate) for gate in gates[at]]
        subject = f"The other {count:,} gaps" if sentences else "The gaps"
        if count and column.count == 0 and column.unusable:
            sentences.append(f"{column.unusable.capitalize()}.")
        elif count and signs:
            sentences.append(f"{subject} {listed(signs, 'and')}.")
        elif count >= FEWEST_JUDGED:
            sentences.append(
                f"{subject} follow no other column, but may depend on the missing values themselves."
            )
        elif count:
            sentences.append("Too few others to judge." if sentences else "Too few gaps to judge.")
        gating = [
            s
            for gate in gates[at]
            for s in gate.association.sources
            if s != at and not gate.lacking
        ]
        findings.append(
            Finding(
                " ".join(sentences) or "No gaps.",
                list(dict.fromkeys(gating + best)),
                np.flatnonzero(left[at]),
            )
        )
    return findings


def _of_gate(gate: Gate) -> str:
    if gate.cause is Cause.BLANK_MEANS_NONE:
        return f"{gate.cause.capitalize()}: {gate.reason.rpartition(', so ')[0]}."
    return f"{gate.cause.capitalize()}: {gate.reason}."


def _partners(gaps: Bools) -> list[list[int]]:
    marks, counts = gaps.astype(np.float32), gaps.sum(axis=1)
    rates, both = counts / max(1, gaps.shape[1]), marks @ marks.T
    spreads = np.sqrt(counts * (1 - rates)) + 1e-9
    together = (
        both - np.outer(counts, rates) > LEAST_CORRELATION * np.outer(spreads, spreads) + 1e-3
    )
    together &= (both >= 2) & (LEAST_CORRELATION**2 * gaps.shape[1] > 25)
    np.fill_diagonal(together, False)
    return [np.flatnonzero(row).tolist() for row in together]


def _mean_run(gaps: Bools, timeline: Timeline | None) -> float | None:
    """Return the mean length of runs of gaps, if it is well above what chance would give."""
    ordered = gaps if timeline is None else gaps[timeline.order]
    count = int(ordered.sum())
    if count < FEWEST_JUDGED or count == len(ordered):
        return None
    length = count / int((np.diff(ordered, prepend=False) & ordered).sum())
    return length if length * (1 - count / len(ordered)) >= SHORTEST_MEAN_RUN else None
