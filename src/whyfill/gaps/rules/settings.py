"""`constant` and `leave` rules, applied to a worksheet as their conditions come to be known."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfill.arrays import Bools, Ints
from whyfill.filling import Step, Worksheet
from whyfill.filling.limits import Constraint, Limit, settle
from whyfill.gaps.rules.boxes import box_of
from whyfill.gaps.rules.conditions import Condition, certain
from whyfill.gaps.rules.quantities import columns_in


@dataclass(frozen=True, eq=False)
class Setting:
    """Sets the target's gaps to `value`, or leaves them if that is NaN."""

    name: str
    target: int
    value: float
    where: Condition | None

    @cached_property
    def sources(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(columns_in(self.where)))

    @property
    def targets(self) -> Sequence[int]:
        return [self.target]

    def applies(self, sheet: Worksheet, rows: Ints) -> Bools:
        if self.where is None:
            return np.ones(len(rows), dtype=bool)
        with np.errstate(all="ignore"):
            holds = certain(self.where, box_of(sheet, self.target, rows, self.sources))
        return np.broadcast_to(holds, rows.shape)

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        pinned = np.where(self.applies(sheet, rows), self.value, np.nan)
        yield Limit(self.name, None, pinned, pinned, binding=True)


class Settings:
    """The settings' progress on one worksheet. Each acts on a cell at most once."""

    def __init__(
        self,
        sheet: Worksheet,
        settings: Sequence[Setting],
        required: Mapping[int, Sequence[Constraint]],
    ) -> None:
        self._sheet, self._required = sheet, required
        self._settings = sorted(settings, key=lambda setting: not np.isnan(setting.value))
        self._waiting = {s: sheet.missing[s.target].copy() for s in settings}

    def apply(self) -> bool:
        """Act wherever a condition now holds, and say whether there was any such cell."""
        acted = False
        while sum(map(self._apply, self._settings)):
            acted = True
        return acted

    def gates(self) -> Iterator[tuple[int, Ints]]:
        """Yield the guesses that a condition waits on, last those that a setting may replace."""
        targets = {setting.target for setting in self._settings}
        pairs = [(source, s) for s in self._settings for source in s.sources if source != s.target]
        for source, setting in sorted(pairs, key=lambda pair: pair[0] in targets):
            loose = self._sheet.loose_rows(source)
            if len(rows := loose[self._waiting[setting][loose]]):
                yield source, rows

    def _apply(self, setting: Setting) -> bool:
        sheet, target = self._sheet, setting.target
        rows = np.flatnonzero(self._waiting[setting])
        if len(rows) == 0 or len(rows := rows[setting.applies(sheet, rows)]) == 0:
            return False
        rivals = [other for other in self._settings if other.target == target]
        if np.isnan(setting.value):
            sheet.leave(target, rows, f"{setting.name} says so")
        else:
            self._write(setting, rows)
            constants = [other for other in rivals if not np.isnan(other.value)]
            settle(sheet, target, rows, [*constants, *self._required.get(target, ())])
        self._waiting[setting][rows] = False
        for other in rivals:
            self._waiting[other][rows[sheet.step[target, rows] == Step.LEFT]] = False
        return True

    def _write(self, setting: Setting, rows: Ints) -> None:
        sheet, target, value = self._sheet, setting.target, setting.value
        exact = (
            {"probability": 1.0}
            if sheet.columns[target].is_label
            else {"low": value, "high": value}
        )
        sheet.write(target, rows, value, Step.RULE, setting.name, **exact)
        sheet.note_single_term(target, None, setting.name)
