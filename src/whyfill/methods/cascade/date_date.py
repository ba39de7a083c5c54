"""DATE-DATE: the target lies a usual distance, the median one, from another date."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfill.arrays import Floats
from whyfill.associations import Kind
from whyfill.columns import Column
from whyfill.columns.dates import Durations, spell_duration
from whyfill.methods.cascade.estimator import Estimator, spread_of
from whyfill.methods.cascade.link import Sample


@dataclass(frozen=True, eq=False)
class Difference(Estimator):
    """The target less the source, in seconds."""

    least: float
    median: float
    most: float

    def estimate(self, inputs: Sequence[Floats]) -> Floats:
        return inputs[0] + self.median

    def tell(self, columns: Sequence[Column], inputs: Sequence[float]) -> str:
        source = columns[self.association.sources[0]]
        return f"{self.association.description}, with {source.equals(inputs[0])}"

    def details(self, columns: Sequence[Column]) -> pd.DataFrame:
        seconds = np.array([self.least, self.median, self.most])
        return pd.DataFrame({"difference": Durations().decode(seconds)}, ["min", "median", "max"])


def learn(sample: Sample) -> Difference | None:
    lags = sample.truth - sample.inputs[0]
    ordered, middle = np.sort(lags), (len(lags) - 1) // 2
    least, median, most = ordered[[0, middle, -1]].tolist()
    # Leaving a row out moves the median one place at most, away from that row.
    misses = lags - np.where(lags < median, ordered[middle + 1], median)
    usually = "the same as"
    if median:
        usually = f"{spell_duration(abs(median))} {'after' if median > 0 else 'before'}"
    description = f"{sample.column.label} is usually {usually} {sample.source.label}"
    if not (association := sample.judge_numbers(Kind.DATE_DATE, misses, description)):
        return None
    return Difference(association, sample.coverage, spread_of(lags - median), least, median, most)
