"""The model and the fills that follow from a set of decisions."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Ints
from whyfill.explorer.decisions import Decisions, Edit
from whyfill.frames import to_pandas
from whyfill.model import Model
from whyfill.result import Result


class Outcome:
    """Masks are indexed [row, column]. `changed` marks the fills that differ from `previous`.

    `flags` holds, by column and then by row, why an observed cell looks wrong.
    """

    def __init__(
        self,
        edits: tuple[Edit, ...],
        decisions: Decisions,
        model: Model,
        unedited: Result,
        previous: Outcome | None,
    ) -> None:
        self.edits, self.decisions, self.model, self.unedited = edits, decisions, model, unedited
        self.result = unedited
        for (row, column), value in decisions.overrides.items():
            self.result = self.result.override(position=row, column=column, value=value)
        self.data = to_pandas(self.result.data).copy(deep=False)
        self.missing: Bools = self.result.missing.to_numpy(bool)
        self.filled: Bools = self.result.filled.to_numpy(bool)
        self.changed = np.zeros_like(self.missing)
        # Checking every observed cell can be slow, so the old flags stand until `check` is done.
        self.flags: dict[int, dict[int, str]] = previous.flags if previous else {}
        self._checked_by: Model | None = previous._checked_by if previous else None
        if previous is not None:
            self._compare(previous)

    def _compare(self, previous: Outcome) -> None:
        gaps = self.missing | previous.missing
        for at in np.flatnonzero(gaps.any(axis=0)).tolist():
            rows = np.flatnonzero(gaps[:, at])
            now, before = (frame.iloc[:, at].array[rows] for frame in (self.data, previous.data))
            self.changed[rows, at] = _differ(now, before)

    def check(self, frame: pd.DataFrame) -> bool:
        """Flag the observed cells that break a constraint, and say whether the flags changed."""
        if self._checked_by is self.model:
            return False
        found = self.model.check(frame)
        columns = found["column"].map(self.model.schema.position)
        flags = {
            int(at): dict(zip(cells["position"].tolist(), cells["reason"], strict=True))
            for at, cells in found.groupby(columns.to_numpy())
        }
        changed, self.flags, self._checked_by = flags != self.flags, flags, self.model
        return changed

    def marks(self, rows: Ints, column: int) -> list[str]:
        name = self.model.schema.columns[column].name
        overridden = [row for row, other in self.decisions.overrides if other == name]
        flags = self.flags.get(column, {})
        kinds = {
            "overridden": np.isin(rows, overridden),
            "filled": self.filled[rows, column],
            "left": self.missing[rows, column],
            "flagged": np.array([row in flags for row in rows.tolist()], dtype=bool),
        }
        marks: list[str] = np.select(list(kinds.values()), list(kinds), "observed").tolist()
        return marks


def _differ(now: Any, before: Any) -> Bools:
    if now.equals(before):
        return np.zeros(len(now), dtype=bool)
    differ: Bools = np.asarray(now.isna()) != np.asarray(before.isna())
    both = ~np.asarray(now.isna()) & ~differ
    differ[both] = np.asarray(now[both], dtype=object) != np.asarray(before[both], dtype=object)
    return differ
