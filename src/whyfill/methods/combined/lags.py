"""DATE-DATE in the combined method: a date is a related date plus a lag, modelled as a column."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from whyfill.arrays import Floats
from whyfill.columns import Column
from whyfill.columns.dates import Durations
from whyfill.columns.inference import learn_column

FEWEST_ROWS = 3
# The lag must vary by less than this share of either date's own deviation.
MOST_RELATIVE_SPREAD = 0.7
MOST_PER_DATE = 3


@dataclass(frozen=True, eq=False)
class Lag:
    """The duration `late - early`, described as a column of its own."""

    early: int
    late: int
    column: Column

    def of(self, values: Floats) -> Floats:
        return self.column.tamed(values[self.late] - values[self.early])


def find_lags(columns: Sequence[Column], sample: Floats) -> list[Lag]:
    """Return the lags between related dates, the steadiest first."""
    dates = [at for at, column in enumerate(columns) if column.is_date and column.informative]
    pairs = []
    for one, other in combinations(dates, 2):
        lags = sample[other] - sample[one]
        lags = lags[~np.isnan(lags)]
        if len(lags) >= FEWEST_ROWS and lags.std() < MOST_RELATIVE_SPREAD * min(
            columns[one].std, columns[other].std
        ):
            pairs.append((lags.std(), (one, other) if lags.mean() >= 0 else (other, one)))
    found, uses = [], np.zeros(len(columns))
    for _, (early, late) in sorted(pairs):
        if min(uses[early], uses[late]) < MOST_PER_DATE - 1:
            uses[[early, late]] += 1
            lags = sample[late] - sample[early]
            name = f"{columns[late].label} − {columns[early].label}"
            durations = pd.Series(Durations().decode(lags[~np.isnan(lags)]))
            found.append(Lag(early, late, learn_column(name, name, durations, None)[0]))
    return found
