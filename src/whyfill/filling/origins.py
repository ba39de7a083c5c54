"""Tracing which observed cells went into each fill of a worksheet."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from whyfill.arrays import Bools, Ints


class Origins:
    """Only the `watched` columns are traced. What a guess took is kept apart from the rest."""

    def __init__(self, watched: Iterable[int], missing: Bools, absent: frozenset[int]) -> None:
        self._watched_set = frozenset(watched)
        self._watched = np.array(sorted(self._watched_set), dtype=np.intp)
        self._missing, self._absent = missing, absent
        self._origins: dict[tuple[int, bool], Bools] = {}
        # Columns that had a say in whether a source rests on a blocked one, and so is hidden.
        self._swayed: dict[int, set[int]] = {}

    def is_traced(self, source: int) -> bool:
        """Whether `source` is watched, or has taken a value from a column that is."""
        recorded = (source, False) in self._origins or (source, True) in self._origins
        return recorded or source in self._watched_set

    def pass_on(
        self,
        source: int,
        target: int,
        rows: Ints,
        shown: Bools,
        blocked: frozenset[int],
        *,
        guessing: bool,
    ) -> Bools:
        """Record that `target` reads `source`, and mark the rows where a blocked column bars it."""
        origins = self._of(source, False).take(rows, axis=0)
        origins |= self._of(source, True).take(rows, axis=0) & shown[:, None]
        tainted, swayed = np.zeros(len(rows), dtype=bool), self._swayed.get(source, set())
        if blocked:
            tainted |= origins[:, np.isin(self._watched, list(blocked))].any(axis=1)
            swayed = swayed.union(self._watched[origins[tainted].any(axis=0)].tolist())
            origins[tainted] = False
        self._swayed.setdefault(target, set()).update(swayed - blocked)
        own = self._of(target, guessing)
        own[rows] = own.take(rows, axis=0) | origins
        return tainted

    def sources_of(self, target: int) -> list[int]:
        """Return the observed columns that `target` depends on, in a sheet of one row."""
        origins = self._of(target, False)[0] | self._of(target, True)[0]
        return sorted({*self._watched[origins].tolist(), *self._swayed.get(target, ())})

    def _of(self, column: int, guessed: bool) -> Bools:
        """[row, watched column]: whether that column's observed value went into this cell."""
        if (column, guessed) not in self._origins:
            observed = ~self._missing[column] & (column not in self._absent and not guessed)
            self._origins.setdefault(
                (column, guessed), observed[:, None] & (self._watched == column)
            )
        return self._origins[column, guessed]
