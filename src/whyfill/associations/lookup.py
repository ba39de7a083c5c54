"""LOOKUP: one column fixes another, as a postcode gives the city."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints, ascending_order, known
from whyfill.associations.record import Association, Kind, associate
from whyfill.columns import Column

# Evidence is the repeats of a key that the target's most common value would not explain.
LEAST_EVIDENCE = 15
MOST_VIOLATED = 0.01
SCREENED_ROWS = 20_000
SCREENED_PAIRS = 128
MOST_PER_TARGET = 6
NEARBY_KEYS = np.arange(-24, 24)
MOST_NEIGHBOURS_AGREEING = 0.75


@dataclass(frozen=True, eq=False)
class Lookup:
    """Sorted `keys` of the source, and the value of the target that each of them `gives`."""

    association: Association
    keys: Floats
    gives: Floats
    confidence: float

    def solve(self, inputs: Sequence[Floats]) -> Floats:
        """Return the target for each key, or NaN for one that was never seen with it."""
        at = np.minimum(np.searchsorted(self.keys, inputs[0]), len(self.keys) - 1)
        return np.where(self.keys[at] == inputs[0], self.gives[at], np.nan)

    def keys_near(self, guesses: Floats, given: Floats) -> Floats:
        """Return [row, candidate] keys around each guess, first among those that give `given`."""
        order = np.lexsort((self.keys, self.gives))
        # Complex numbers sort by their real part, then by their imaginary one.
        pairs = self.gives[order] + 1j * self.keys[order]
        at = np.searchsorted(pairs, np.nan_to_num(given) + 1j * guesses)[:, None] + NEARBY_KEYS
        return self.keys[order.take(at, mode="clip")]


def find_lookups(columns: Sequence[Column], values: Floats, shuffled: Ints) -> list[Lookup]:
    """Screen pairs of columns on the `shuffled` rows, then learn the tables from all rows."""
    sample = values[:, shuffled[:SCREENED_ROWS]]
    targets = np.array([column.informative for column in columns], dtype=bool)
    found: list[Lookup] = []
    per_target = np.zeros(len(columns), dtype=int)
    keys = [at for at, c in enumerate(columns) if c.informative or c.level_count > 1]
    for key in sorted(keys, key=lambda at: not columns[at].is_label):
        for target in _candidates(sample, key, targets, columns[key]):
            if per_target[target] < MOST_PER_TARGET and (
                lookup := _learn(columns, values, key, target)
            ):
                found.append(lookup)
                per_target[target] += 1
    return sorted(found, key=lambda lookup: -lookup.confidence)


def _candidates(sample: Floats, key: int, targets: np.ndarray, column: Column) -> Iterator[int]:
    """Yield the columns on which rows with the same key nearly always agree."""
    keys = sample[key, : 20 * SCREENED_PAIRS if column.is_categorical else None]
    order = ascending_order(keys)
    repeats = np.flatnonzero(keys[order[1:]] == keys[order[:-1]])
    if len(repeats) < LEAST_EVIDENCE:
        return
    repeats = repeats[:: max(1, len(repeats) // SCREENED_PAIRS)]
    difference = sample[:, order[repeats]] - sample[:, order[repeats + 1]]
    differ, agree = np.abs(difference) > 0, difference == 0
    if not column.is_label and column.grid.values is None and len(sample) > 3:
        # In a table with duplicated rows, any measurement would seem to fix every other.
        agree &= differ.any(axis=0)
    agreeing = agree.sum(axis=1)
    likely = targets & (agreeing >= 8) & (differ.sum(axis=1) <= 0.05 * agreeing)
    likely[key] = False
    yield from np.flatnonzero(likely).tolist()


def _is_only_a_trend(gives: Floats, repeats: int) -> bool:
    """Whether a measurement repeats by chance, and merely close values agree nearly as often."""
    return bool(repeats < len(gives) and (np.diff(gives) == 0).mean() > MOST_NEIGHBOURS_AGREEING)


def _learn(columns: Sequence[Column], values: Floats, key: int, target: int) -> Lookup | None:
    both = known(values[key], values[target])
    keys, key_codes = np.unique(values[key, both], return_inverse=True)
    answers, answer_codes = np.unique(values[target, both], return_inverse=True)
    pairs, counts = np.unique(key_codes * len(answers) + answer_codes, return_counts=True)
    by_count = np.lexsort((-counts, pairs // len(answers)))
    best = by_count[np.flatnonzero(np.diff(pairs[by_count] // len(answers), prepend=-1))]
    support = len(key_codes)
    violations, repeats = support - counts[best].sum(), support - len(keys)
    evidence = repeats * (1 - np.bincount(answer_codes).max() / support)
    if evidence < LEAST_EVIDENCE or violations > MOST_VIOLATED * evidence:
        return None
    gives = answers[pairs[best] % len(answers)]
    if not columns[key].is_label and _is_only_a_trend(gives, repeats):
        return None
    misses = gives[key_codes] - values[target, both]
    wrong = violations / repeats
    association = associate(
        columns,
        Kind.LOOKUP,
        [key],
        target,
        strength=1 - violations / evidence,
        error=wrong if columns[target].is_label else np.sqrt(np.square(misses).sum() / repeats),
        support=support,
        description=f"{columns[key].label} gives {columns[target].label}",
    )
    decided = 2 * counts[best] > np.bincount(key_codes)
    return Lookup(association, keys[decided], gives[decided], float(1 - wrong))
