"""How often each level of a target goes with each level of a source, kept sparse."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints
from whyfill.associations import Kind
from whyfill.columns import Column
from whyfill.methods.cascade.link import Link, Sample, level_index, show

# Rows' worth of the column's own frequencies to add to each level's. The likeliest is taken.
PRIORS = np.array([0.1, 0.5, 2.0, 8.0, 32.0])
MOST_TABULATED_LEVELS = 200


@dataclass(frozen=True, eq=False)
class Frequencies(Link):
    """Entries `starts[s]` to `starts[s + 1]` are source level s's target levels, likeliest first.

    Of levels that are equally frequent, the more frequent in the whole column comes first.
    """

    starts: Ints
    levels: Ints
    counts: Ints
    totals: Ints
    prior: float

    def ranked(self, given: Ints, width: int) -> tuple[Ints, Floats]:
        """Return [row, rank] levels and weights. The weight left over is the column's own."""
        entries = self.starts[given, None] + np.arange(width)
        held = entries < self.starts[given + 1, None]
        entries = np.where(held, entries, 0)
        weights = self.counts[entries] * held / (self.totals[given, None] + self.prior)
        return self.levels[entries], weights

    def tell(self, columns: Sequence[Column], given: int) -> str:
        source = columns[self.association.sources[0]]
        return (
            f"the most frequent where {source.label} = {show(source, given)} "
            f"({self.counts[self.starts[given]]:,} of {self.totals[given]:,} rows)"
        )

    def details(self, columns: Sequence[Column]) -> pd.DataFrame:
        """Return the target's shares, in a row for each source level."""
        source, target = columns[self.association.sources[0]], columns[self.association.target]
        owners = np.repeat(np.arange(source.level_count), np.diff(self.starts))
        kept = (owners < MOST_TABULATED_LEVELS) & (self.levels < MOST_TABULATED_LEVELS)
        given, rows = np.unique(owners[kept], return_inverse=True)
        found, places = np.unique(self.levels[kept], return_inverse=True)
        shares = np.zeros((len(given), len(found)))
        shares[rows, places] = (self.counts / self.totals[owners])[kept]
        names = [show(target, level) for level in found]
        return pd.DataFrame(shares, level_index(source, given), names)


def learn_frequencies(sample: Sample, kind: Kind, description: str) -> Frequencies | None:
    source, shares = sample.source, sample.column.shares
    given, truth = sample.inputs[0].astype(np.intp), sample.truth.astype(np.intp)
    pairs, counts = np.unique(given * len(shares) + truth, return_counts=True)
    owners, levels = np.divmod(pairs, len(shares))
    # A share is under one row's worth, so it only breaks ties.
    scores = counts + shares[levels] / 2
    order = np.lexsort((-scores, owners))
    levels, counts, scores = levels[order], counts[order], scores[order]
    starts = np.searchsorted(owners, np.arange(source.level_count + 1))
    totals = np.bincount(given, minlength=source.level_count)

    first = starts[given]
    second = np.where(first + 1 < starts[given + 1], first + 1, first)
    overtaken = (levels[first] == truth) & (scores[first] - 1 < scores[second])
    guesses = np.where(
        totals[given] > 1, levels[np.where(overtaken, second, first)], shares.argmax()
    )
    if not (association := sample.judge_levels(kind, guesses, description)):
        return None
    held_out = (counts - 1 + PRIORS[:, None] * shares[levels]) / (
        totals[owners] - 1 + PRIORS[:, None]
    )
    prior = float(PRIORS[(np.log(held_out) @ counts).argmax()])
    return Frequencies(association, sample.coverage, starts, levels, counts, totals, prior)
