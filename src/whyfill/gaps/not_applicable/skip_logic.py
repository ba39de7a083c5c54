"""Skip logic: a question that is not put to some rows, as cigarettes a day to non-smokers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column
from whyfill.gaps.not_applicable.gate import Cause, Clause
from whyfill.gaps.not_applicable.screening import FEW_LEVELS, crowded_levels, suspect_gates
from whyfill.gaps.not_applicable.survey import FEWEST_GAPS, Survey, listed, spread

FEWEST_LEVEL_ROWS = 10
MOST_ANSWERED = 0.02
CHANCE = 1e-6
# A gate must hold this share of the gaps still unexplained, or the smaller share if it is large.
LEAST_SHARE, LEAST_SHARE_IF_LARGE, LARGE = 0.25, 0.1, 50
MOST_GATES = 4
MOST_LEVELS_LOOKED_INTO = 12
SHORTEST_OUTAGE = 10


def find_skip_logic(survey: Survey) -> None:
    targets = [at for at in survey.targets if survey.counts[at] >= FEWEST_GAPS]
    if not targets:
        return
    usable = [at for at, column in enumerate(survey.columns) if column.informative]
    screened = suspect_gates(survey.sample[usable], survey.sampled_gaps[targets])
    for target, suspects in zip(targets, screened, strict=True):
        suspects = [usable[at] for at in suspects]
        for _ in range(MOST_GATES):
            if not suspects or not _add_best(survey, target, suspects):
                break
            suspects = _suspects_within(survey, target, usable, survey.unexplained(target))
    for target, first in _first_clauses(survey, targets):
        within = survey.unexplained(target) & first.holds(survey.table.values[first.column])
        _add_best(survey, target, _suspects_within(survey, target, usable, within), first)


def _first_clauses(survey: Survey, targets: list[int]) -> Iterator[tuple[int, Clause]]:
    """Yield levels that may be one of two conditions, which only together shut a column."""
    gaps = survey.sampled_gaps[targets]
    for gate in survey.gates:
        if (target := gate.association.target) in targets:
            gaps[targets.index(target)] &= survey.unexplained(target)[survey.rows]
    tried: Counter[int] = Counter()
    for _, at, column, value in sorted(
        crowded_levels(survey.columns, survey.sample, gaps), reverse=True
    ):
        if tried[at] < MOST_GATES and tried.total() < MOST_LEVELS_LOOKED_INTO + 2 * len(
            survey.gates
        ):
            tried[at] += 1
            yield targets[at], Clause(column, np.array([value]))


def _suspects_within(survey: Survey, target: int, usable: list[int], within: Bools) -> list[int]:
    gaps = survey.table.missing[target]
    left = np.flatnonzero(gaps & within)
    if len(left) < FEWEST_GAPS:
        return []
    rows = survey.rows[within[survey.rows]]
    if len(survey.rows) < len(survey.table):
        rows = np.random.default_rng(0).permutation(np.union1d(rows, spread(left, 64)))
    sample = survey.table.values[np.ix_(usable, rows)]
    return [usable[at] for at in suspect_gates(sample, gaps[None, rows])[0]]


def _add_best(
    survey: Survey, target: int, suspects: list[int], first: Clause | None = None
) -> bool:
    values, gaps = survey.table.values, survey.table.missing[target]
    unexplained = survey.unexplained(target)
    within = unexplained & first.holds(values[first.column]) if first else unexplained
    total, found = int((gaps & unexplained).sum()), []
    for at in suspects:
        column, rows = survey.columns[at], np.flatnonzero(within & ~np.isnan(values[at]))
        for clause in _clauses(at, column, values[at, rows], gaps[rows]):
            held = rows[clause.holds(values[at, rows])]
            count = int(gaps[held].sum())
            many = clause.values is not None and column.level_count > FEW_LEVELS
            share = LEAST_SHARE_IF_LARGE if count >= LARGE and not many else LEAST_SHARE
            if (
                count >= max(FEWEST_GAPS, share * total)
                and _beyond_chance(count, len(held), float(gaps[rows].mean()))
                and not (many and _describes_levels(values[at, rows], values[target, rows]))
                and not _is_outage(survey, target, held)
            ):
                # Of gates that do about as well, the plainest is the likeliest to be the cause.
                plainness = (
                    0.9
                    if many
                    else 1.0 + 0.03 * column.is_label + 0.01 / (column.level_count or 99)
                )
                found.append((plainness * count, column.label, clause))
    if not found:
        return False
    clauses = (*([first] if first else []), max(found, key=lambda each: each[:2])[2])
    shut = np.logical_and.reduce([clause.holds(values[clause.column]) for clause in clauses])
    count, size = int((shut & gaps).sum()), int(shut.sum())
    where = " and ".join(_spell(clause, survey.columns[clause.column]) for clause in clauses)
    reason = (
        f"missing in {'all' if count == size else f'{count:,} of the'} {size:,} rows where {where}"
    )
    sources = [clause.column for clause in clauses]
    survey.add(Cause.SKIP_LOGIC, sources, target, reason, shut, clauses=clauses)
    return True


def _clauses(at: int, column: Column, cells: Floats, gaps: Bools) -> Iterator[Clause]:
    if gaps.all():
        return
    if column.level_count:
        codes = column.level_codes(cells)
        known = ~np.isnan(codes)
        shut = _shut_levels(codes[known].astype(np.intp), gaps[known], column.level_count)
        if len(shut):
            yield Clause(at, column.level_values(shut))
    if not column.is_label:
        low, high = _shut_below(cells, gaps), -_shut_below(-cells, gaps)
        if np.isfinite([low, high]).any():
            yield Clause(at, None, low, high)


def _shut_levels(codes: Ints, gaps: Bools, count: int) -> Ints:
    """Levels of enough rows that are hardly ever answered, and small ones that chance can't explain."""
    sizes, answered = (
        np.bincount(codes, minlength=count),
        np.bincount(codes[~gaps], minlength=count),
    )
    shut = (sizes >= FEWEST_LEVEL_ROWS) & (answered <= MOST_ANSWERED * sizes)
    if shut.any():
        rate = 1 - answered[~shut].sum() / max(1, sizes[~shut].sum())
        unlikely = count * rate ** (sizes - answered) < 0.05
        shut = unlikely & (shut | ((answered == 0) & (sizes >= 3)))
    return np.flatnonzero(shut)


def _shut_below(cells: Floats, gaps: Bools) -> float:
    """Return the value below which the column is not answered, if the gaps stop sharply there.

    Gaps that thin out slowly are ordinary ones, which merely grow likelier towards one end.
    """
    answers = cells[~gaps]
    spared = min(len(answers) - 1, int(MOST_ANSWERED * gaps.sum()))
    near = np.flatnonzero(cells <= np.partition(answers, spared)[spared])
    near = near[np.argsort(cells[near])]
    starts = np.flatnonzero(np.diff(cells[near]) > 0) + 1
    if len(starts) == 0:
        return -np.inf
    scores = np.cumsum(np.where(gaps[near], 1, 1 - 1 / MOST_ANSWERED))[starts - 1]
    size = int(starts[scores.argmax()])
    if scores.max() < 0 or size < FEWEST_LEVEL_ROWS:
        return -np.inf
    edge = float(cells[near[size]])
    beyond, later = cells[cells >= edge], gaps[cells >= edge]
    window = min(len(beyond) - 1, max(FEWEST_GAPS, size // 4))
    next_rate = later[beyond <= np.partition(beyond, window)[window]].mean()
    sharp = next_rate <= (1 + later.mean()) / 2 and later.mean() ** size < 1e-3
    return edge if sharp else -np.inf


def _beyond_chance(count: int, size: int, rate: float) -> bool:
    """Chernoff's bound on `count` gaps in `size` rows; it is rate ** size where all are gaps."""
    share, answered = count / size, size - count
    surprise = count * np.log(share / rate)
    surprise += answered * np.log((1 - share) / (1 - rate)) if answered else 0
    return bool(share > rate and surprise > -np.log(CHANCE))


def _describes_levels(keys: Floats, answers: Floats) -> bool:
    """Whether the target is a fact about each level, as a patient's height: one gap, repeated."""
    rows = np.flatnonzero(~np.isnan(answers))
    rows = rows[np.argsort(keys[rows], kind="stable")]
    repeats = np.diff(keys[rows]) == 0
    return bool((np.diff(answers[rows])[repeats] != 0).sum() <= 0.01 * repeats.sum())


def _is_outage(survey: Survey, target: int, rows: Ints) -> bool:
    """Whether these gaps are just one break in each series, which some column happens to mark."""
    inner, runs = survey.between_readings(target, rows)
    if survey.timeline is None or inner.mean() < 0.9 or len(rows) < SHORTEST_OUTAGE * runs:
        return False
    return runs <= 1 + len(np.unique(survey.timeline.series[rows]))


def _spell(clause: Clause, column: Column) -> str:
    if clause.values is not None:
        return f"{column.label} = {listed([column.show(v) for v in clause.values.tolist()], 'or')}"
    ends = (("<", clause.low), (">", clause.high))
    return f"{column.label} " + " or ".join(
        f"{sign} {column.show(end)}" for sign, end in ends if np.isfinite(end)
    )
