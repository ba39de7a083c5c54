"""CAT-NUM: a number's range, mean and distribution for each level of a categorical column.

It is read both ways: a level gives its mean, and a number picks the levels whose range holds it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats, Ints, quantiles
from whyfill.associations import Kind
from whyfill.columns import Column
from whyfill.columns.distributions import fit_distribution
from whyfill.methods.cascade.estimator import Estimator, spread_by_level
from whyfill.methods.cascade.link import FEWEST_ROWS, Link, Sample, level_index, show

# Only this many of the most frequent levels get a distribution, or can be picked by a number.
MOST_LEVELS = 100
MOST_JUDGED_CELLS = 100_000
PERCENTILES = (np.arange(50) + 0.5) / 50
# Levels are weighed by Student's t, so that one odd number does not rule a level out.
DEGREES_OF_FREEDOM = 5


@dataclass(frozen=True, eq=False)
class Ranges:
    """A number's statistics for each level, NaN for a level that it was never seen with."""

    counts: Ints
    lows: Floats
    highs: Floats
    means: Floats
    percentiles: dict[int, Floats]

    def table(self, group: Column, number: Column) -> pd.DataFrame:
        levels = np.flatnonzero(self.counts)
        fits = {level: fit_distribution(values) for level, values in self.percentiles.items()}
        statistics = {"min": self.lows, "max": self.highs, "mean": self.means}
        return pd.DataFrame(
            {
                "count": self.counts[levels],
                **{
                    name: [number.codec.quantity(value) for value in values[levels]]
                    for name, values in statistics.items()
                },
                "distribution": [str(fits[at]) if at in fits else None for at in levels.tolist()],
                "error": [fits[at].error if at in fits else np.nan for at in levels.tolist()],
            },
            level_index(group, levels),
        )


@dataclass(frozen=True, eq=False)
class LevelMeans(Estimator):
    """From the categorical column to the number."""

    ranges: Ranges

    def estimate(self, inputs: Sequence[Floats]) -> Floats:
        return self.ranges.means[inputs[0].astype(np.intp)]

    def tell(self, columns: Sequence[Column], inputs: Sequence[float]) -> str:
        group, rows = columns[self.association.sources[0]], self.ranges.counts[int(inputs[0])]
        counted = f"{rows:,} rows" if rows > 1 else "row"
        return f"the mean of the {counted} where {group.label} = {show(group, inputs[0])}"

    def details(self, columns: Sequence[Column]) -> pd.DataFrame:
        association = self.association
        return self.ranges.table(columns[association.sources[0]], columns[association.target])


@dataclass(frozen=True, eq=False)
class LevelRanges(Link):
    """From the number to the categorical column. Its matrices are [row, `common_levels`]."""

    ranges: Ranges
    deviations: Floats

    def conforms(self, numbers: Floats, levels: Ints) -> Bools:
        lows, highs = self.ranges.lows[levels], self.ranges.highs[levels]
        return np.asarray((lows <= numbers[:, None]) & (numbers[:, None] <= highs))

    def distances(self, numbers: Floats, levels: Ints) -> Floats:
        """Return the distances from the levels' means; infinite for a level that has none."""
        distances = np.abs(numbers[:, None] - self.ranges.means[levels])
        return np.where(self.ranges.counts[levels] > 0, distances, np.inf)

    def log_densities(self, distances: Floats, levels: Ints) -> Floats:
        """Weigh the levels. One that was never seen with the number is as unlikely as any."""
        deviations = self.deviations[levels]
        squares = np.square(np.minimum(distances / deviations, 1e6)) / DEGREES_OF_FREEDOM
        return np.asarray(-np.log(deviations) - (DEGREES_OF_FREEDOM + 1) / 2 * np.log1p(squares))

    def tell(self, columns: Sequence[Column], value: float, level: int) -> str:
        number = columns[self.association.sources[0]]
        low, high = number.show(self.ranges.lows[level]), number.show(self.ranges.highs[level])
        return f"{number.equals(value)} ({low} to {high})"

    def details(self, columns: Sequence[Column]) -> pd.DataFrame:
        association = self.association
        return self.ranges.table(columns[association.target], columns[association.sources[0]])


def learn_means(sample: Sample) -> LevelMeans | None:
    group, misses = sample.source, misses_of_means(sample)
    description = f"{sample.column.label} differs by {group.label}"
    if not (association := sample.judge_numbers(Kind.CAT_NUM, misses, description)):
        return None
    return LevelMeans(
        association,
        sample.coverage,
        spread_by_level(misses, sample.inputs[0], group.level_count),
        _ranges(group, sample.inputs[0].astype(np.intp), sample.truth, with_percentiles=True),
    )


def learn_ranges(sample: Sample) -> LevelRanges | None:
    group, number = sample.column, sample.source
    levels, numbers = sample.truth.astype(np.intp), sample.inputs[0]
    ranges = _ranges(group, levels, numbers, with_percentiles=False)
    description = f"each {group.label} has its own range of {number.label}"
    guesses = _held_out_levels(group, ranges, levels, numbers)
    if not (association := sample.judge_levels(Kind.CAT_NUM, guesses, description)):
        return None
    squares = np.square((numbers - ranges.means[levels]) / number.std)
    pooled = squares.sum() / max(1, len(levels) - np.count_nonzero(ranges.counts)) + 1e-4
    variances = (np.bincount(levels, squares, group.level_count) + 2 * pooled) / (ranges.counts + 1)
    ranges = _ranges(group, levels, numbers, with_percentiles=True)
    return LevelRanges(association, sample.coverage, ranges, number.std * np.sqrt(variances))


def misses_of_means(sample: Sample) -> Floats:
    """Return each row's distance from the mean of its level's other rows, or else of all others."""
    levels, plain = sample.inputs[0].astype(np.intp), sample.plain_misses()
    centred = sample.truth - sample.truth.mean()
    others = np.bincount(levels)[levels] - 1
    means = (np.bincount(levels, centred)[levels] - centred) / np.maximum(others, 1)
    return np.where(others > 0, centred - means, plain)


def common_levels(group: Column) -> Ints:
    return np.argsort(-group.shares, kind="stable")[:MOST_LEVELS]


def _ranges(group: Column, levels: Ints, numbers: Floats, *, with_percentiles: bool) -> Ranges:
    counts = np.bincount(levels, minlength=group.level_count)
    lows, highs = np.full((2, group.level_count), np.nan)
    lows[levels] = highs[levels] = numbers
    np.minimum.at(lows, levels, numbers)
    np.maximum.at(highs, levels, numbers)
    means = lows + np.bincount(levels, numbers - lows[levels], len(counts)) / np.maximum(counts, 1)
    percentiles = {
        level: quantiles(np.sort(numbers[levels == level]), PERCENTILES)
        for level in (common_levels(group).tolist() if with_percentiles else ())
        if counts[level] >= FEWEST_ROWS
    }
    return Ranges(counts, lows, highs, means, percentiles)


def _held_out_levels(group: Column, ranges: Ranges, levels: Ints, numbers: Floats) -> Ints:
    """Pick a level for each of the first rows, with that row left out of its own level."""
    common = common_levels(group)
    inside = np.ones(len(levels), dtype=bool)
    for ends in (ranges.lows, ranges.highs):
        at_end = numbers == ends[levels]
        inside &= ~at_end | (np.bincount(levels, at_end)[levels] > 1)
    judged = slice(MOST_JUDGED_CELLS // len(common))
    x, own = numbers[judged], common[:, None] == levels[judged]
    counts, lows, highs, means = (
        values[common, None] for values in (ranges.counts, ranges.lows, ranges.highs, ranges.means)
    )
    conforms = np.where(own, inside[judged], (lows <= x) & (x <= highs))
    distances = np.abs(x - means) * np.where(own, counts / np.maximum(counts - 1, 1), 1)
    # Where no level conforms, the first is the most frequent, which the chain would fall back on.
    return np.asarray(common[np.where(conforms, distances, np.inf).argmin(axis=0)])
