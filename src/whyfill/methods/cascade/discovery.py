"""Finding each target's associations: which sources to try, and on which rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from whyfill.arrays import Floats, Ints, known
from whyfill.columns import Column, Table
from whyfill.methods.cascade.chains import CHAINS, Family, Stage, family_of
from whyfill.methods.cascade.link import FEWEST_ROWS, Link, Sample, coded
from whyfill.methods.cascade.screening import is_well_screened, screen

LEARNED_ROWS = 6000
ROWS_PER_LEVEL = 30
SCREENED_ROWS = 3000
# With more candidates than this for one step of a target's chain, only the best screened are tried.
MOST_TRIED = 12
# A table with more columns than this tries half as many.
WIDE = 60
SLOPED_NUMBERS = 3
LEAST_SCREENED = 0.01


class Discovery:
    def __init__(self, columns: Sequence[Column], table: Table, shuffled: Ints, seed: int) -> None:
        self._columns, self._table, self._shuffled, self._seed = columns, table, shuffled, seed
        usable = [at for at, column in enumerate(columns) if column.informative]
        usable.sort(key=lambda at: columns[at].label)
        self._members = {
            family: np.array([at for at in usable if family_of(columns[at]) is family], np.intp)
            for family in Family
        }
        self._unscreened = np.array([not is_well_screened(column) for column in columns])

    def links_into(self, target: int) -> Iterator[Link]:
        """Yield the associations that count, in the order in which the chain tries them."""
        column = self._columns[target]
        if not column.informative:
            return
        rows = self._rows_with(target, self._shuffled)
        for stage in CHAINS[family_of(column)].stages:
            samples = (self._sample(s, target, rows) for s in self._candidates(stage, target))
            tried = [stage.learn(sample) for sample in samples if len(sample) >= FEWEST_ROWS]
            yield from sorted(filter(None, tried), key=_error)

    def _candidates(self, stage: Stage, target: int) -> list[tuple[int, ...]]:
        members = [self._members[family] for family in stage.sources]
        members = [sources[sources != target] for sources in members]
        most = MOST_TRIED if len(self._columns) <= WIDE else MOST_TRIED // 2
        if np.prod([len(sources) for sources in members]) <= most * len(members):
            return list(product(*(sources.tolist() for sources in members)))
        if len(members) == 1:
            return [(source,) for source in self._promising(members[0], target, most)]
        # A column can change a slope and yet, on its own, say nothing about the target.
        groups = self._ranked(members[0], target)[: most // SLOPED_NUMBERS].tolist()
        numbers = self._promising(members[1], target, most // len(groups))
        return list(product(groups, numbers))

    def _promising(self, sources: Ints, target: int, most: int) -> list[int]:
        """Return the best screened, and some of those that screening cannot judge."""
        ranked = self._ranked(sources, target)
        best = ranked[self._scores[target, ranked] > LEAST_SCREENED][:most]
        unjudged = ranked[self._unscreened[ranked] | self._unscreened[target]][:most]
        return list(dict.fromkeys([*best.tolist(), *unjudged.tolist()]))

    def _ranked(self, sources: Ints, target: int) -> Ints:
        return sources[np.argsort(-self._scores[target, sources], kind="stable")]

    @cached_property
    def _scores(self) -> Floats:
        return screen(self._columns, self._table.values[:, self._shuffled[:SCREENED_ROWS]])

    @cached_property
    def _all_shuffled(self) -> Ints:
        return np.random.default_rng(self._seed).permutation(len(self._table))

    def _rows_with(self, target: int, rows: Ints) -> Ints:
        return rows[known(coded(self._columns[target], self._table.values[target].take(rows)))]

    def _sample(self, sources: tuple[int, ...], target: int, rows: Ints) -> Sample:
        levels = max(self._columns[at].level_count for at in sources)
        wanted = max(LEARNED_ROWS, ROWS_PER_LEVEL * levels)
        if wanted > len(self._shuffled) and len(self._shuffled) < len(self._table):
            rows = self._rows_with(target, self._all_shuffled)
        rows = rows[:wanted]
        *inputs, truth = (
            coded(self._columns[at], self._table.values[at].take(rows)) for at in (*sources, target)
        )
        return Sample(self._columns, sources, target, inputs, truth, len(rows)).where(
            known(*inputs)
        )


def _error(link: Link) -> tuple[float, str]:
    return link.association.error, link.association.id
