"""Skip logic: a question that is not put to some rows, as cigarettes a day to non-smokers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations.time_order import calendar_part
from whyfill.columns import Column
from whyfill.columns.oddities import words_of
from whyfill.gaps.not_applicable.clauses import propose_clauses, spell_clause
from whyfill.gaps.not_applicable.gate import Cause, Clause
from whyfill.gaps.not_applicable.screening import FEW_LEVELS, crowded_levels, suspect_gates
from whyfill.gaps.not_applicable.survey import FEWEST_GAPS, MOSTLY, Survey, spread

CHANCE = 1e-6
# A gate must hold this share of the gaps still unexplained, or the smaller share if it is large.
LEAST_SHARE, LEAST_SHARE_IF_LARGE, LARGE = 0.25, 0.1, 50
# Two columns that are never both filled in, as debit and credit, must explain more.
LEAST_SHARE_IF_EXCLUSIVE = 0.7
# In a column that is mostly gaps, some set of levels or pair of conditions always holds no answer.
LEAST_SHARE_IF_INTRICATE = 0.8
MOST_GATES = 4
MOST_LEVELS_LOOKED_INTO = 12
SHORTEST_OUTAGE = 10
OPPOSITES = [
    *(("debit", "credit"), ("dr", "cr"), ("deposit", "withdrawal"), ("in", "out")),
    *(("income", "expense"), ("inflow", "outflow"), ("paid", "received"), ("buy", "sell")),
]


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


def find_alternatives(survey: Survey) -> None:
    """Once a blank is known to mean none, a column given only in those rows is its alternative."""
    gaps = survey.table.missing
    for at in sorted(_optional(survey)):
        given = np.flatnonzero(~gaps[at])
        for target in survey.targets:
            if survey.unexplained_count(target) >= FEWEST_GAPS and gaps[target, given].all():
                _add_best(survey, target, [at])


def _optional(survey: Survey) -> set[int]:
    return {g.association.target for g in survey.gates if g.cause is Cause.BLANK_MEANS_NONE}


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
    sample = survey.table.values.take(rows, axis=1)[usable]
    return [usable[at] for at in suspect_gates(sample, gaps[None, rows])[0]]


def _add_best(
    survey: Survey, target: int, suspects: list[int], first: Clause | None = None
) -> bool:
    values, gaps = survey.table.values, survey.table.missing[target]
    found = [each for at in suspects for each in _credible_clauses(survey, target, at, first)]
    if not found:
        return False
    clauses = (*([first] if first else []), max(found, key=lambda each: each[:2])[2])
    shut = np.logical_and.reduce([clause.holds(values[clause.column]) for clause in clauses])
    count, size = int((shut & gaps).sum()), int(shut.sum())
    where = " and ".join(spell_clause(clause, survey.columns[clause.column]) for clause in clauses)
    extent = "all" if count == size else f"{count:,} of the"
    sources = [clause.column for clause in clauses]
    timed = all(survey.columns[at].is_date or calendar_part(survey.columns[at]) for at in sources)
    cause = Cause.NOT_MEASURED if timed else Cause.SKIP_LOGIC
    reason = f"missing in {extent} {size:,} rows where {where}"
    survey.add(cause, sources, target, reason, shut, clauses=clauses)
    return True


def _credible_clauses(
    survey: Survey, target: int, at: int, first: Clause | None
) -> Iterator[tuple[float, str, Clause]]:
    """Yield the ways in which column `at` shuts the target, each with its merit."""
    values, gaps, column = survey.table.values, survey.table.missing[target], survey.columns[at]
    within = survey.unexplained(target)
    total = survey.unexplained_count(target)
    mostly = total > MOSTLY * within.sum()
    if first:
        within &= first.holds(values[first.column])
    rows = np.flatnonzero(within & ~np.isnan(values[at]))
    cells, lacking = values[at, rows], gaps[rows]
    exclusive = bool(lacking.all())
    if exclusive and not (
        at in _optional(survey) or _are_opposites(column, survey.columns[target])
    ):
        return
    clauses = [Clause(at, low=np.inf)] if exclusive else propose_clauses(at, column, cells, lacking)
    for clause in clauses:
        held = rows[clause.holds(cells)]
        count = int(gaps[held].sum())
        many = clause.values is not None and column.level_count > FEW_LEVELS
        share = LEAST_SHARE_IF_LARGE if count >= LARGE and not many else LEAST_SHARE
        if exclusive:
            share = LEAST_SHARE_IF_EXCLUSIVE
        elif mostly and (many or first):
            share = LEAST_SHARE_IF_INTRICATE if count == len(held) else np.inf
        if (
            count >= max(FEWEST_GAPS, share * total)
            and _beyond_chance(count, len(held), float(gaps[within if exclusive else rows].mean()))
            and not (many and _describes_levels(cells, values[target, rows]))
            and not _is_outage(survey, target, held)
        ):
            # Of gates that do about as well, the plainest is the likeliest to be the cause.
            plainness = 1.0 + 0.03 * column.is_label + 0.01 / (column.level_count or 99)
            yield count * (0.9 if many or exclusive else plainness), column.label, clause


def _are_opposites(one: Column, other: Column) -> bool:
    """Only names tell a ledger from a questionnaire that asks each half a different question."""
    words, others = ({word.removesuffix("s") for word in words_of(c.name)} for c in (one, other))
    return any((a in words and b in others) or (b in words and a in others) for a, b in OPPOSITES)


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
