"""The table as the searches for gates see it, and what they have explained so far."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations.record import Kind, associate
from whyfill.associations.time_order import Timeline, TimeOrder
from whyfill.columns import Column, Table
from whyfill.gaps.not_applicable.gate import Cause, Gate

FEWEST_GAPS = 20
MOSTLY = 0.5
SAMPLED_ROWS = 2000
SAMPLED_CELLS = 400_000
# A column with fewer gaps than this in the sample has more of its own added.
SAMPLED_GAPS = 64


class Survey:
    """`targets` are the columns with gaps to explain, and `counts` is every column's gaps."""

    def __init__(
        self, columns: Sequence[Column], table: Table, shuffled: Ints, order: TimeOrder | None
    ) -> None:
        self.columns, self.table, self.order = columns, table, order
        self.shuffled = shuffled[
            : min(SAMPLED_ROWS, max(600, SAMPLED_CELLS // max(1, len(columns))))
        ]
        self.counts = np.array([np.count_nonzero(gaps) for gaps in table.missing], dtype=np.int64)
        self.targets = [at for at, c in enumerate(columns) if self.counts[at] and not c.unusable]
        self.gates: list[Gate] = []
        self._explained: dict[int, Bools] = {}

    @cached_property
    def timeline(self) -> Timeline | None:
        return self.order.timeline(self.columns, self.table) if self.order else None

    @cached_property
    def rows(self) -> Ints:
        """A random sample, with extra gaps of the columns that have few."""
        rows = self.shuffled
        if len(rows) == len(self.table):
            return rows
        seen = self.table.missing[:, rows].sum(axis=1)
        rare = [
            at for at in self.targets if seen[at] < SAMPLED_GAPS and self.counts[at] >= FEWEST_GAPS
        ]
        extra = [spread(np.flatnonzero(self.table.missing[at]), SAMPLED_GAPS) for at in rare]
        if not extra:
            return rows
        added = spread(np.setdiff1d(np.concatenate(extra), rows), len(rows))
        return np.random.default_rng(0).permutation(np.concatenate([rows, added]))

    @cached_property
    def sample(self) -> Floats:
        return self.table.values.take(self.rows, axis=1)

    @cached_property
    def sampled_gaps(self) -> Bools:
        return self.table.missing.take(self.rows, axis=1)

    def unexplained(self, target: int) -> Bools:
        """Mark the rows in which no gate found so far leaves `target`."""
        return ~self._explained.get(target, np.zeros(len(self.table), dtype=bool))

    def unexplained_count(self, target: int) -> int:
        explained = np.count_nonzero(self._explained[target]) if target in self._explained else 0
        return int(self.counts[target] - explained)

    def add(
        self,
        cause: Cause,
        sources: Sequence[int],
        target: int,
        reason: str,
        rows: Bools,
        **how: Any,
    ) -> None:
        """Record a gate that is shut in `rows`. Its strength is the share of the gaps in them."""
        gaps = rows & self.table.missing[target]
        association = associate(
            self.columns,
            Kind.NOT_APPLICABLE,
            sources,
            target,
            strength=gaps.sum() / self.counts[target],
            error=np.nan,
            support=int(rows.sum()),
            description=f"{self.columns[target].label} is {reason}",
        )
        self.gates.append(Gate(association, cause, reason, **how))
        self._explained[target] = gaps | ~self.unexplained(target)

    def between_readings(self, target: int, rows: Ints) -> tuple[Bools, int]:
        """Say which of these gaps have a reading on both sides, and how many runs they form."""
        if self.timeline is None:
            return np.zeros(len(rows), dtype=bool), 0
        before, after = self.timeline.around(self.table.values[target], rows)
        inner = (before >= 0) & (after >= 0)
        return inner, len(np.unique(before[inner]))


def spread(rows: Ints, most: int) -> Ints:
    """Return at most `most` of the rows, evenly spaced."""
    return rows[:: -(-len(rows) // most) or 1]
