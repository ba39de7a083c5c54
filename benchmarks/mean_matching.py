"""Real tables with hidden cells, and miceforest's draws for them: the peer of `benchmarks.draws`."""

from __future__ import annotations

import warnings

import miceforest
import pandas as pd

from benchmarks import tables
from benchmarks.cache import cached

RATE = 0.2
MOST_ROWS = 1000


def with_gaps(name: str, mechanism: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    truth = tables.load(name).dropna().head(MOST_ROWS).reset_index(drop=True)
    return truth, tables.hide(truth, mechanism, RATE, seed=0)


@cached
def mean_matching(name: str, mechanism: str) -> pd.DataFrame:
    """One draw from miceforest with its default of five mean-matching candidates, in three rounds."""
    holed = with_gaps(name, mechanism)[1]
    data = holed.astype(dict.fromkeys(holed.select_dtypes(exclude="number"), "category"))
    with warnings.catch_warnings(action="ignore"):
        kernel = miceforest.ImputationKernel(
            data.set_axis([f"c{at}" for at in range(data.shape[1])], axis=1), random_state=0
        )
        kernel.mice(3)
    return kernel.complete_data().set_axis(holed.columns, axis=1)
