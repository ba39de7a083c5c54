"""The levels or tails of one column in which another is hardly ever answered."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column
from whyfill.gaps.not_applicable.gate import Clause
from whyfill.gaps.not_applicable.survey import FEWEST_GAPS
from whyfill.phrases import listed

FEWEST_ROWS = 10
# Stray answers may be this share as frequent behind a gate as they are outside it.
MOST_ANSWERED = 0.025
# Beside a small tail, gaps may stay this share of the way from their usual rate to certainty.
MOST_LINGERING = 0.25
CHANCE = 1e-3


def propose_clauses(at: int, column: Column, cells: Floats, gaps: Bools) -> Iterator[Clause]:
    if column.level_count:
        codes = column.level_codes(cells)
        known = ~np.isnan(codes)
        shut = _shut_levels(codes[known].astype(np.intp), gaps[known], column.level_count)
        if len(shut):
            yield Clause(at, column.level_values(shut))
    if not column.is_label:
        tails = Clause(at, None, _shut_below(cells, gaps), -_shut_below(-cells, gaps))
        if len(held := cells[tails.holds(cells)]):
            yield tails if np.ptp(held) else Clause(at, held[:1].copy())


def spell_clause(clause: Clause, column: Column) -> str:
    if clause.values is not None:
        return f"{column.label} = {listed([column.show(v) for v in clause.values.tolist()], 'or')}"
    if clause.low == np.inf:
        return f"{column.label} has a value"
    ends = {"<": clause.low, ">": clause.high}
    tails = [f"{sign} {column.show(end)}" for sign, end in ends.items() if np.isfinite(end)]
    return f"{column.label} {' or '.join(tails)}"


def _shut_levels(codes: Ints, gaps: Bools, count: int) -> Ints:
    """Once a large level is shut, small unanswered ones join it, unless chance explains them."""
    sizes, answered = (
        np.bincount(codes, minlength=count),
        np.bincount(codes[~gaps], minlength=count),
    )
    shut = (sizes >= FEWEST_ROWS) & (answered <= MOST_ANSWERED * sizes)
    if shut.any():
        usual = answered[~shut].sum() / max(1, sizes[~shut].sum())
        shut &= answered <= MOST_ANSWERED * usual * sizes
        shut |= shut.any() & (answered == 0) & (sizes >= 3)
        shut &= count * (1 - usual) ** (sizes - answered) < 0.05
    return np.flatnonzero(shut)


def _shut_below(cells: Floats, gaps: Bools) -> float:
    """Return the value below which the column is not answered, if the gaps stop sharply there."""
    answers = cells[~gaps]
    spared = min(len(answers) - 1, int(MOST_ANSWERED * gaps.sum()))
    near = np.flatnonzero(cells <= np.partition(answers, spared)[spared])
    near = near[np.argsort(cells[near])]
    starts = np.flatnonzero(np.diff(cells[near]) > 0) + 1
    if len(starts) == 0:
        return -np.inf
    answered = np.cumsum(~gaps[near])[starts - 1]
    usual = (len(answers) - answered + 0.5) / (len(cells) - starts)
    scores = starts - answered / (MOST_ANSWERED * usual)
    size = int(starts[scores.argmax()])
    if scores.max() < 0 or size < FEWEST_ROWS:
        return -np.inf
    edge = float(cells[near[size]])
    return edge if _is_cliff(size, cells[cells >= edge], gaps[cells >= edge]) else -np.inf


def _is_cliff(size: int, cells: Floats, gaps: Bools) -> bool:
    """Whether the gaps fall to their usual rate in the rows just above a tail of `size` rows.

    Gaps that thin out slowly are ordinary ones, which merely grow likelier towards one end.
    """

    def rate_in_first(count: int) -> float:
        last = min(len(cells) - 1, max(FEWEST_GAPS, count))
        return float(gaps[cells <= np.partition(cells, last)[last]].mean())

    usual, beside, nearby = float(gaps.mean()), rate_in_first(size // 4), rate_in_first(size)
    if usual**size > CHANCE or beside > (1 + usual) / 2:
        return False
    lingering = max(beside, nearby)
    return lingering <= usual + MOST_LINGERING * (1 - usual) or lingering**size < CHANCE**8
