"""The paper's ways of choosing among a target's associations of one kind, and its last resorts.

Each fills what it can of the target's open cells, and leaves the rest to the next in the chain.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.filling import Step
from whyfill.methods.cascade.cat_num import LevelRanges, common_levels
from whyfill.methods.cascade.cells import (
    CELLS_AT_ONCE,
    Cells,
    Choice,
    Given,
    plain_interval,
    rank_count,
)
from whyfill.methods.cascade.estimator import Estimator
from whyfill.methods.cascade.frequencies import Frequencies

# Numbers that point to one level tend to be correlated: each further one counts for this much less.
REDUNDANCY = 0.25

Voter = tuple[LevelRanges, Given]


def least_error(cells: Cells, target: int, links: Sequence[Estimator]) -> None:
    """Use the association with the least error among those whose sources the row has."""
    for link in links:
        rows = cells.sheet.open_rows(target)
        if len(rows) == 0:
            return
        if (given := cells.consult(link, rows)) is None:
            continue
        estimates = link.estimate(given.inputs)
        found = ~np.isnan(estimates)
        if not found.any():
            cells.skip_level(link, given.inputs[0][0])
            continue
        reach = [side[found] for side in link.spread.reach(given.inputs)]
        rows = rows[given.present][found]
        cells.write_numbers(link, rows, estimates[found], reach, given.trust[found])
        if cells.sheet.note(target):
            told = link.tell(cells.columns, [values[0] for values in given.inputs])
            cells.note_number(link, told + cells.caveat([link]), estimates[0])


def highest_probability(cells: Cells, target: int, links: Sequence[Frequencies]) -> None:
    """Each source offers its level's most frequent value, and the likeliest offer is taken."""
    column, rows = cells.columns[target], cells.sheet.open_rows(target)
    shape = len(rows), rank_count(column)
    levels, weights = np.zeros(shape, dtype=np.intp), np.zeros(shape)
    best, winners, told = np.zeros(len(rows)), np.zeros(len(rows), dtype=np.intp), ""
    for place, link in enumerate(links):
        if (given := cells.consult(link, rows)) is None:
            continue
        codes = given.inputs[0].astype(np.intp)
        offered, weight = link.ranked(codes, shape[1])
        weight *= given.trust[:, None]
        chance = Choice(offered[:, 0], offered, weight).chances_of(offered[:, 0], column.shares)
        better = (link.totals[codes] > 0) & (chance > best[given.present])
        at = np.flatnonzero(given.present)[better]
        levels[at], weights[at] = offered[better], weight[better]
        best[at], winners[at] = chance[better], place
        if link.totals[codes[0]] == 0:
            cells.skip_level(link, codes[0])
        elif better[0] and cells.sheet.note(target):
            told = link.tell(cells.columns, codes[0]) + cells.caveat([link])
    if (found := best > 0).any():
        choice = Choice(levels[found, 0], levels[found], weights[found])
        reasons = [cells.reason(link) for link in links], winners[found]
        cells.write_levels(target, rows[found], choice, Step.CASCADE, reasons)
        if cells.sheet.note(target):
            cells.note_level(links[winners[0]], told, choice)


def most_conforming(cells: Cells, target: int, links: Sequence[LevelRanges]) -> None:
    """Take the level whose ranges hold most of the row's numbers; on a tie, the nearest means."""
    levels, rows = common_levels(cells.columns[target]), cells.sheet.open_rows(target)
    size = CELLS_AT_ONCE // len(levels)
    for start in range(0, len(rows), size):
        part = rows[start : start + size]
        voters = [(link, given) for link in links if (given := cells.consult(link, part))]
        if voters:
            _vote(cells, target, part, levels, voters)


def _vote(cells: Cells, target: int, rows: Ints, levels: Ints, voters: Sequence[Voter]) -> None:
    column = cells.columns[target]
    distances, evidence = np.zeros((2, len(rows), len(levels)))
    heard = np.zeros(len(rows))
    conforming = np.zeros((len(voters), len(rows), len(levels)), dtype=bool)
    for place, (link, given) in enumerate(voters):
        at, numbers = np.flatnonzero(given.present), given.inputs[0]
        apart = link.distances(numbers, levels)
        conforming[place, at] = link.conforms(numbers, levels)
        distances[at] += np.minimum(apart / cells.columns[link.association.sources[0]].std, 1e6)
        evidence[at] += given.trust[:, None] * link.log_densities(apart, levels)
        heard[at] += 1
    votes = conforming.sum(axis=0, dtype=np.int16)
    most = votes.max(axis=1)
    tied, found = votes == most[:, None], most > 0
    places = np.where(tied, distances, np.inf).argmin(axis=1)
    backing = conforming[:, np.arange(len(rows)), places]
    tempered = evidence[found] / (1 + REDUNDANCY * (heard[found, None] - 1))
    choice = _weighed(levels, places[found], tempered, column.shares, rank_count(column))
    if found.any():
        reasons = [cells.reason(link) for link, _ in voters], backing.argmax(axis=0)[found]
        cells.write_levels(target, rows[found], choice, Step.CASCADE, reasons)
    if (note := cells.sheet.note(target)) and found[0]:
        _tell_vote(cells, voters, backing[:, 0], int(tied.sum()), choice)
    elif note:
        for link, given in voters:
            number = cells.columns[link.association.sources[0]].equals(given.inputs[0][0])
            note.skip(link.association.id, f"{number} is in the range of no {column.label}")


def _tell_vote(
    cells: Cells, voters: Sequence[Voter], backing: Bools, tied: int, choice: Choice
) -> None:
    backers = list(compress(voters, backing))
    held = " and ".join(
        link.tell(cells.columns, given.inputs[0][0], choice.chosen[0]) for link, given in backers
    )
    nearest = f", and its means are the nearest of {tied} that hold as many" if tied > 1 else ""
    caveat = cells.caveat([link for link, _ in voters])
    cells.note_level(backers[0][0], f"its range holds {held}{nearest}{caveat}", choice)


def _weighed(levels: Ints, places: Ints, evidence: Floats, shares: Floats, width: int) -> Choice:
    """Turn the evidence for each level into probabilities, by Bayes' rule."""
    weights = shares[levels] * np.exp(evidence - evidence.max(axis=1, keepdims=True))
    weights *= shares[levels].sum() / weights.sum(axis=1, keepdims=True)
    ranks = np.where(np.arange(len(levels)) == places[:, None], -2.0, -weights)
    order = np.argsort(ranks, axis=1, kind="stable")[:, :width]
    return Choice(levels[places], levels[order], np.take_along_axis(weights, order, axis=1))


def most_frequent(cells: Cells, target: int) -> None:
    column, rows = cells.columns[target], cells.sheet.open_rows(target)
    levels = np.full((len(rows), rank_count(column)), column.shares.argmax())
    choice = Choice(levels[:, 0], levels, np.zeros(levels.shape))
    cells.write_levels(target, rows, choice, Step.COLUMN, "the column's most frequent value")
    if note := cells.sheet.note(target):
        note.start(column.shares if column.is_label else cells.sheet.values[target, 0])


def mean(cells: Cells, target: int) -> None:
    _fill_with(cells, target, cells.columns[target].mean, "the column's mean")


def median(cells: Cells, target: int) -> None:
    _fill_with(cells, target, cells.columns[target].median, "the column's median")


def _fill_with(cells: Cells, target: int, typical: float, reason: str) -> None:
    sheet, column = cells.sheet, cells.columns[target]
    (value,), (low, high) = column.grid.snap(np.array([typical])), plain_interval(column)
    sheet.write(target, sheet.open_rows(target), value, Step.COLUMN, reason, low=low, high=high)
    if note := sheet.note(target):
        note.start(value)
