"""The peer of `benchmarks.draws`."""

from __future__ import annotations

import pandas as pd


def mean_matching(holed: pd.DataFrame) -> pd.DataFrame:
    """One draw from miceforest, with its default of five candidates to match, in three rounds."""
    import miceforest

    data = holed.astype(dict.fromkeys(holed.select_dtypes(exclude="number"), "category"))
    data.columns = [f"c{at}" for at in range(data.shape[1])]
    try:
        kernel = miceforest.ImputationKernel(data, random_state=0)
        kernel.mice(3)
    except ValueError:
        # Matching on labels' log odds fails where one is infinite. "fast" samples them instead.
        kernel = miceforest.ImputationKernel(data, mean_match_strategy="fast", random_state=0)
        kernel.mice(3)
    return kernel.complete_data().set_axis(holed.columns, axis=1)
