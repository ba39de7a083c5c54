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
        if np.prod([len(sources) for sources in members]) <= MOST_TRIED * len(members):
            return list(product(*(sources.tolist() for sources in members)))
        if len(members) == 1:
            return [(source,) for source in self._promising(members[0], target, MOST_TRIED)]
        groups = self._promising(members[0], target, 3)
        numbers = self._promising(members[1], target, MOST_TRIED // max(3, len(groups)))
        return list(product(groups, numbers))

    def _promising(self, sources: Ints, target: int, most: int) -> list[int]:
        """Return the best screened, and some of those that screening cannot judge."""
        scores = self._scores[target, sources]
        order = np.argsort(-scores, kind="stable")
        sources, scores = sources[order], scores[order]
        unjudged = self._unscreened[sources] | self._unscreened[target]
        best = [
            *sources[scores > LEAST_SCREENED][:most].tolist(),
            *sources[unjudged][:most].tolist(),
        ]
        return list(dict.fromkeys(best))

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
