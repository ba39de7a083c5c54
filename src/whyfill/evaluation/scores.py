"""How close an imputer's fills came to the hidden truth, column by column."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints, root_mean_square
from whyfill.columns import Column, DataType

SCORES = ["hidden", "left", "rmse", "nrmse", "f1", "wrong", "wrong_share", "coverage"]


@dataclass(frozen=True, eq=False)
class Recovery:
    """One column's hidden cells on its number line; several rounds' may be joined.

    A guess is NaN where the cell was left, and `covered` is NaN where it had no interval.
    """

    truth: Floats
    guesses: Floats
    covered: Floats


def column_scores(column: Column, recovery: Recovery) -> dict[str, float]:
    """A cell that was left counts as a wrong value, and in the RMSE as the column's mean."""
    truth, guesses = recovery.truth, recovery.guesses
    left, judged = np.isnan(guesses), recovery.covered[~np.isnan(recovery.covered)]
    scores = dict.fromkeys(SCORES, np.nan) | {"hidden": len(truth), "left": int(left.sum())}
    if not column.is_label:
        error = root_mean_square(np.where(left, column.mean, guesses) - truth)
        scores |= {"rmse": column.error_in_units(error), "nrmse": error / column.std}
        scores["coverage"] = float(judged.mean()) if len(judged) else np.nan
    if column.is_label or column.datatype in (DataType.NUMERIC, DataType.CAT_NUM):
        chosen = np.where(left, -np.inf, _whole_values(column, guesses))
        wrong = int(np.count_nonzero(chosen != truth))
        scores |= {"wrong": wrong, "wrong_share": wrong / len(truth)}
        if column.is_label or column.is_categorical:
            scores["f1"] = macro_f1(truth, chosen)
    return scores


def macro_f1(truth: Floats, chosen: Floats) -> float:
    """Average F1 over the levels that occur on either side. An infinite choice is no level."""
    levels, codes = np.unique(np.concatenate([truth, chosen]), return_inverse=True)
    hits: Ints = np.bincount(codes[: len(truth)][truth == chosen], minlength=len(levels))
    return float((2 * hits / np.bincount(codes))[np.isfinite(levels)].mean())


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """From a row per column and imputer, a row per imputer: counts summed, the rest averaged."""
    by_imputer = scores.groupby(level="imputer", sort=False)
    counts = by_imputer[["hidden", "left", "wrong"]].sum(min_count=1)
    means = by_imputer[["nrmse", "f1", "wrong_share", "coverage"]].mean()
    return counts.join(means)[[name for name in SCORES if name != "rmse"]]


def _whole_values(column: Column, guesses: Floats) -> Floats:
    """Round as the paper does, so that an imputer that says 2.4 children has said 2."""
    if column.is_label:
        return guesses
    return np.rint(guesses) if column.grid.values is None else column.grid.nearest(guesses)
