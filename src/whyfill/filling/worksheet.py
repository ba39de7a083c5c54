"""The state of a batch of rows while they are filled."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations import Association
from whyfill.associations.time_order import Timeline
from whyfill.associations.toggles import Switches
from whyfill.columns import Column, Table
from whyfill.filling.notes import Note
from whyfill.filling.origins import Origins

# One reason for all the rows, or a list of reasons and each row's position in it.
Reason = str | tuple[Sequence[str], Ints]

# Columns may be guessed on several threads at once.
_numbering = threading.Lock()


class Step(IntEnum):
    """How a cell got its value. From COMBINED on, it is a guess."""

    OBSERVED = 0
    OPEN = 1
    LEFT = 2
    OVERRIDE = 3
    RULE = 4
    FORMULA = 5
    LOOKUP = 6
    COMBINED = 7
    CASCADE = 8
    COLUMN = 9


class Worksheet:
    """Some rows of a table, indexed [column, row of the sheet].

    Every value that a fill depends on must come through `read`. That is what keeps a disabled
    source from reaching a target through other fills, and what lists an explanation's sources.

    With `explain`, the sheet holds one row and keeps a Note for each cell.

    Attributes:
        rows: The position in the table of each row of the sheet.
        part: Which of the table's sheets this is.
        firm: Cells that others must agree with: observed, exact, or already reconciled.
        guessing: Set while a method runs. What it reads matters only to those who use its guesses.
        odds: For a guessed label column, [row, rank] arrays of its likeliest levels and their
            probabilities.
    """

    def __init__(
        self,
        columns: Sequence[Column],
        table: Table,
        rows: Ints,
        switches: Switches,
        timeline: Timeline | None = None,
        *,
        part: int = 0,
        explain: bool = False,
    ) -> None:
        self.columns, self.table, self.rows = columns, table, rows
        self.switches, self.timeline, self.part = switches, timeline, part
        self.values: Floats = table.values.take(rows, axis=1)
        self.missing: Bools = table.missing.take(rows, axis=1)
        self.firm: Bools = ~self.missing
        self.step = self.missing.astype(np.int8)
        self.reasons: dict[str, int] = {}
        self.reason = np.zeros(self.values.shape, dtype=np.int32)
        self.low, self.high, self.probability = (np.empty(self.values.shape) for _ in range(3))
        self.odds: dict[int, tuple[Ints, Floats]] = {}
        self._notes = {at: Note() for at in range(len(columns))} if explain else None
        everything = range(len(columns))
        gappy = np.flatnonzero(self.missing.any(axis=1)).tolist()
        watched = everything if explain else frozenset().union(*map(switches.blocked, gappy))
        self._origins = Origins(watched, self.missing, table.absent)
        self.guessing = False

    def open_rows(self, target: int) -> Ints:
        """Return the rows in which `target` has been neither filled nor left."""
        # Beside the member itself, NumPy would first widen every step to 64 bits.
        return np.flatnonzero(self.step[target] == Step.OPEN.value)

    def loose_rows(self, target: int) -> Ints:
        """Return the rows in which `target` is open, or is a guess that may still be changed."""
        return np.flatnonzero(~self.firm[target] & (self.step[target] != Step.LEFT.value))

    def note(self, target: int) -> Note | None:
        return None if self._notes is None else self._notes[target]

    def read(
        self, source: int, target: int, rows: Ints, *, guesses: bool = False, by_rule: bool = False
    ) -> Floats:
        """Return `source` as `target` may see it: NaN where it is absent, disabled or not firm.

        A user's rule outranks toggles, so it sees disabled sources too.
        """
        values: Floats = self.values[source].take(rows)
        shown = np.ones(len(rows), dtype=bool) if guesses else self.firm[source].take(rows)
        if self._origins.is_traced(source):
            blocked = frozenset() if by_rule else self.switches.blocked(target)
            if source in blocked:
                return np.full(len(rows), np.nan)
            shown &= ~self._origins.pass_on(
                source, target, rows, shown, blocked, guessing=self.guessing
            )
        np.putmask(values, ~shown, np.nan)
        return values

    def consult(
        self, association: Association, rows: Ints, *, guesses: bool = False
    ) -> list[Floats] | None:
        """Read an association's sources, or return None if it is disabled.

        In an explanation, an association that cannot apply is noted as skipped.
        """
        target = association.target
        note = self.note(target) if len(rows) else None
        if not self.switches.is_on(association):
            if note:
                note.skip(association.id, "it is disabled")
            return None
        inputs = [
            self.read(source, target, rows, guesses=guesses) for source in association.sources
        ]
        for source, values in zip(association.sources, inputs, strict=True):
            if note and np.isnan(values[0]):
                note.skip(association.id, self.why_absent(source))
        return inputs

    def why_absent(self, source: int) -> str:
        """Say why the explained row's `source` could not be used."""
        column, value = self.columns[source], self.values[source, :1]
        if source in self.table.absent:
            return f"the frame has no column {column.label}"
        if self.missing[source, 0]:
            return f"{column.label} is missing"
        if np.isnan(value[0]):
            unseen = (
                "a label that was not seen in fitting" if column.is_label else "no usable value"
            )
            return f"{column.label} holds {unseen}"
        if np.isnan(column.tamed(value)[0]):
            return f"{column.equals(value[0])} is a wild outlier"
        return f"{column.label} is disabled"

    def sources_of(self, target: int) -> list[int]:
        """Return the explained row's observed columns that `target` depends on."""
        return self._origins.sources_of(target)

    def write(
        self,
        target: int,
        rows: Ints,
        values: Floats | float,
        step: Step,
        reason: Reason,
        *,
        low: Any = np.nan,
        high: Any = np.nan,
        probability: Any = np.nan,
    ) -> None:
        """Fill cells. Exact steps are firm at once; guesses wait to be reconciled."""
        self.values[target][rows] = values
        self.step[target][rows] = step
        self.firm[target][rows] = Step.LEFT < step < Step.COMBINED
        self.low[target][rows], self.high[target][rows] = low, high
        self.probability[target][rows] = probability
        texts, which = ([reason], 0) if isinstance(reason, str) else reason
        with _numbering:
            codes = np.array([self.reasons.setdefault(text, len(self.reasons)) for text in texts])
        self.reason[target][rows] = codes[which]

    def leave(
        self, target: int, rows: Ints, reason: Reason, association: str | None = None
    ) -> None:
        """Leave cells empty, even if they had been filled."""
        self.write(target, rows, np.nan, Step.LEFT, reason)
        if len(rows) and (note := self.note(target)):
            note.start(None)
            if association:
                note.add(
                    association,
                    reason if isinstance(reason, str) else reason[0][reason[1][0]],
                    None,
                )

    def keep_odds(self, target: int, rows: Ints, levels: Ints, probabilities: Floats) -> None:
        """Remember a label's runners-up, in case reconciling rules out the first choice."""
        if target not in self.odds:
            shape = (len(self.rows), levels.shape[1])
            self.odds[target] = np.zeros(shape, dtype=np.int32), np.zeros(shape, dtype=np.float32)
        kept_levels, kept = self.odds[target]
        width = min(levels.shape[1], kept.shape[1])
        kept_levels[rows, :width], kept[rows, :width] = levels[:, :width], probabilities[:, :width]

    def reweigh(self, target: int, rows: Ints) -> None:
        """Give labels that were overruled the probability that the method had for the new one."""
        codes = self.values[target, rows].astype(np.intp)
        chances = self.columns[target].shares[codes] * (1 - self.probability[target, rows])
        if target in self.odds:
            levels, probabilities = (kept[rows] for kept in self.odds[target])
            ranked = (probabilities * (levels == codes[:, None])).sum(axis=1)
            chances = np.where(ranked > 0, ranked, chances)
        self.probability[target, rows] = chances

    def note_single_term(self, target: int, association: str | None, description: str) -> None:
        """Explain the cell just written by one term, from the column's mean or frequencies."""
        if note := self.note(target):
            column = self.columns[target]
            note.start(column.shares if column.is_label else column.mean)
            self.note_change(target, association, description)

    def note_snapping(self, target: int) -> None:
        """Add the term from the explained number's estimate to the valid value that was written."""
        if note := self.note(target):
            column, value = self.columns[target], self.values[target, 0]
            if abs(value - note.total) > 1e-9 * column.std:
                low, high = column.grid.low, column.grid.high
                held = note.total < low == value or note.total > high == value
                note.reach(None, "keeping to the observed range" if held else "rounding", value)

    def note_change(self, target: int, association: str | None, description: str) -> None:
        """Add the term that brings the explained cell's note up to its present value."""
        if note := self.note(target):
            column, value = self.columns[target], self.values[target, 0]
            if not column.is_label:
                note.reach(association, description, value)
                return
            others = np.maximum(note.total, 1e-12)
            others[int(value)] = 0
            chance = self.probability[target, 0]
            chances = others * (1 - chance) / max(others.sum(), 1e-300)
            chances[int(value)] = chance
            note.reach(association, description, chances)
