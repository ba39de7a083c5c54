"""The cascade's use of a worksheet: reading sources, and writing fills with their uncertainty."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Floats, Ints, known, quantiles
from whyfill.columns import Column
from whyfill.filling import Step, Worksheet
from whyfill.filling.worksheet import Reason
from whyfill.methods.cascade.estimator import TAIL
from whyfill.methods.cascade.link import Link, coded, show

MOST_RANKS = 20
CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Given:
    """A link's sources, in those of the rows asked about that have them all: `present` says which.

    `trust` is 1 for observed sources, and less where a source is itself a fill.
    """

    present: Bools
    inputs: Sequence[Floats]
    trust: Floats


@dataclass(frozen=True, eq=False)
class Choice:
    """A level for each row. The runners-up and their weights are [row, rank].

    The weight that they leave over is shared out by the column's own frequencies.
    """

    chosen: Ints
    levels: Ints
    weights: Floats

    def chances_of(self, levels: Ints, shares: Floats) -> Floats:
        ranked = (self.weights * (self.levels == levels[:, None])).sum(axis=1)
        return np.asarray(ranked + self.rest * shares[levels])

    def all_chances(self, shares: Floats, rows: slice) -> Floats:
        chances = self.rest[rows, None] * shares
        np.add.at(
            chances, (np.arange(len(chances))[:, None], self.levels[rows]), self.weights[rows]
        )
        return chances

    @property
    def rest(self) -> Floats:
        return np.asarray(np.maximum(1 - self.weights.sum(axis=1), 0))


class Cells:
    """A worksheet, and the share of its column's variation that each fill so far explains."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet, self.columns = sheet, sheet.columns
        self._trust = np.ones(sheet.values.shape, dtype=np.float32)

    def consult(self, link: Link, rows: Ints) -> Given | None:
        """Read a link's sources, or return None if it can apply to none of the rows.

        An earlier fill serves as a source, unless it is just its column's mean or mode.
        """
        sheet, association = self.sheet, link.association
        read = sheet.consult(association, rows, guesses=True)
        if read is None:
            return None
        inputs, trust = [], np.ones(len(rows))
        for source, values in zip(association.sources, read, strict=True):
            typical = sheet.step[source, rows] == Step.COLUMN
            inputs.append(np.where(typical, np.nan, coded(self.columns[source], values)))
            trust *= self._trust[source, rows]
            note = sheet.note(association.target)
            if note and np.isnan(inputs[-1][0]) and not np.isnan(values[0]):
                note.skip(association.id, self._why_unusable(source))
        present = known(*inputs)
        if not present.any():
            return None
        return Given(present, [values[present] for values in inputs], trust[present])

    def _why_unusable(self, source: int) -> str:
        column, value = self.columns[source], self.sheet.values[source, 0]
        if column.level_count and not self.sheet.missing[source, 0]:
            return f"{column.equals(value)} was not seen in fitting"
        return self.sheet.why_absent(source)

    def skip_level(self, link: Link, level: float) -> None:
        """Note that a link learned nothing for the explained row's level."""
        association = link.association
        if note := self.sheet.note(association.target):
            source, target = self.columns[association.sources[0]], self.columns[association.target]
            given = f"{source.label} = {show(source, level)}"
            note.skip(association.id, f"too few rows had {target.label} with {given}")

    def reason(self, link: Link) -> str:
        association = link.association
        named = " and ".join(self.columns[source].label for source in association.sources)
        return f"estimated from {named}, by {association.kind}"

    def caveat(self, links: Sequence[Link]) -> str:
        """Name the explained row's sources that are fills themselves."""
        sources = [source for link in links for source in link.association.sources]
        filled = [self.columns[at].label for at in sources if self.sheet.missing[at, 0]]
        return f", after filling {' and '.join(filled)}" if filled else ""

    def write_numbers(
        self, link: Link, rows: Ints, estimates: Floats, reach: Sequence[Floats], trust: Floats
    ) -> None:
        """Write snapped estimates. Intervals widen towards the column's own as trust falls."""
        association = link.association
        target, column = association.target, self.columns[association.target]
        # Only a date difference may leave the observed range.
        snap = column.grid.nearest if column.is_date else column.grid.snap
        low, high = plain_interval(column)
        doubt = (high - low) / 2 * np.sqrt(association.strength * (1 - trust))
        values = snap(estimates)
        self.sheet.write(
            target,
            rows,
            values,
            Step.CASCADE,
            self.reason(link),
            low=snap(estimates - np.hypot(reach[0], doubt)),
            high=snap(estimates + np.hypot(reach[1], doubt)),
        )
        self._trust[target, rows] = association.strength * trust

    def write_levels(
        self, target: int, rows: Ints, choice: Choice, step: Step, reason: Reason
    ) -> None:
        sheet, column = self.sheet, self.columns[target]
        shares, values = column.shares, column.level_values(choice.chosen)
        chance = choice.chances_of(choice.chosen, shares)
        if column.is_label:
            sheet.write(target, rows, values, step, reason, probability=chance)
            odds = choice.weights + choice.rest[:, None] * shares[choice.levels]
            sheet.keep_odds(target, rows, choice.levels, odds * (choice.weights > 0))
        else:
            low, high = _level_interval(column, choice)
            sheet.write(target, rows, values, step, reason, low=low, high=high)
        usual = shares[choice.chosen]
        self._trust[target, rows] = np.clip((chance - usual) / np.maximum(1 - usual, 1e-9), 0, 1)

    def note_number(self, link: Link, description: str, estimate: float) -> None:
        """Explain the number just written: the link's term, then any rounding."""
        target = link.association.target
        note, column = self.sheet.note(target), self.columns[target]
        assert note is not None
        note.start(column.mean)
        note.reach(link.association.id, description, estimate)
        self.sheet.note_snapping(target)

    def note_level(self, link: Link, description: str, choice: Choice) -> None:
        target = link.association.target
        note, column = self.sheet.note(target), self.columns[target]
        assert note is not None
        if column.is_label:
            note.start(column.shares)
            chances = choice.all_chances(column.shares, slice(1))[0]
            note.reach(link.association.id, description, chances)
        else:
            self.sheet.note_single_term(target, link.association.id, description)


def rank_count(column: Column) -> int:
    return min(column.level_count, MOST_RANKS)


def plain_interval(column: Column) -> Floats:
    assert column.percentiles is not None
    return quantiles(column.percentiles, [TAIL - 0.005, 1.005 - TAIL])


def _level_interval(column: Column, choice: Choice) -> tuple[Floats, Floats]:
    """For numeric levels, cut off as much of each tail as its 5% allows."""
    size, parts = max(1, CELLS_AT_ONCE // column.level_count), []
    for start in range(0, len(choice.chosen), size):
        below = choice.all_chances(column.shares, slice(start, start + size)).cumsum(axis=1)[:, :-1]
        parts.append([(below <= TAIL).sum(axis=1), (below < 1 - TAIL).sum(axis=1)])
    low, high = np.concatenate(parts, axis=1)
    return column.level_values(low), column.level_values(high)
