"""Putting the likely cause of each column's gaps into words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Ints
from whyfill.associations.time_order import Timeline
from whyfill.columns import Column
from whyfill.gaps.not_applicable import Cause, Gate, find_gates
from whyfill.gaps.not_applicable.optional import CONCLUSION
from whyfill.gaps.predictors import find_predictors
from whyfill.methods.learning import Reading
from whyfill.phrases import listed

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
    timeline = order.timeline(columns, table) if order else None
    gates: list[list[Gate]] = [[] for _ in columns]
    left = np.zeros(table.missing.shape, dtype=bool)
    for gate in find_gates(columns, table, reading.shuffled, order):
        gates[gate.association.target].append(gate)
        left[gate.association.target, gate.shut_gaps(table, timeline)] = True
    rows = reading.shuffled[: min(SAMPLED_ROWS, SAMPLED_CELLS // max(1, len(columns)))]
    gaps = table.missing[:, rows]
    predictors = find_predictors(columns, table.values[:, rows], gaps, ~left[:, rows])
    partners = _partners(gaps & ~left[:, rows])

    findings = []
    for at, column in enumerate(columns):
        ordinary = table.missing[at] & ~left[at]
        best = [predictor.column for predictor in predictors[at][:MOST_PREDICTORS]]
        sentences = _of_gates(gates[at])
        if ordinary.any() and column.count == 0 and column.unusable:
            sentences.append(f"{column.unusable.capitalize()}.")
        elif count := int(ordinary.sum()):
            signs = _signs(columns, partners[at], _mean_run(ordinary, timeline), best)
            sentences.append(_of_ordinary(count, signs, others=bool(sentences)))
        gating = [s for gate in gates[at] if not gate.lacking for s in gate.association.sources]
        named = [source for source in dict.fromkeys(gating + best) if source != at]
        findings.append(Finding(" ".join(sentences) or "No gaps.", named, np.flatnonzero(left[at])))
    return findings


def _of_gates(gates: list[Gate]) -> list[str]:
    reasons: dict[Cause, list[str]] = {}
    for gate in gates:
        reasons.setdefault(gate.cause, []).append(gate.reason.removesuffix(CONCLUSION))
    return [f"{cause.capitalize()}: {'; '.join(each)}." for cause, each in reasons.items()]


def _signs(
    columns: Sequence[Column], partners: list[int], run: float | None, predictors: list[int]
) -> list[str]:
    def names(positions: list[int]) -> str:
        return listed([columns[at].label for at in positions], "and")

    signs = [f"go together with those of {names(partners)}"] if partners else []
    signs += [f"come in runs of about {run:.0f} rows"] if run else []
    return signs + ([f"depend on {names(predictors)}"] if predictors else [])


def _of_ordinary(count: int, signs: list[str], *, others: bool) -> str:
    subject = f"The other {count:,} gaps" if others else "The gaps"
    if signs:
        return f"{subject} {listed(signs, 'and')}."
    if count >= FEWEST_JUDGED:
        return f"{subject} follow no other column, but may depend on the missing values."
    return f"Too few {'others' if others else 'gaps'} to judge."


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
