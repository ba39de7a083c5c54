"""How well each column's values tell where another column has gaps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column

BINS = 8
# A link is believed at this many standard deviations, plus an allowance for the columns tried.
LEAST_DEVIATIONS = 3.0


@dataclass(frozen=True)
class Predictor:
    """`strength` is the share of the uncertainty about the gaps that the column removes."""

    column: int
    strength: float


def find_predictors(
    columns: Sequence[Column], sample: Floats, gaps: Bools, among: Bools | None = None
) -> list[list[Predictor]]:
    """For each row of [target, row] `gaps`, list the columns that predict it, strongest first.

    A G-test on the column's bins decides, over the rows where it has a value and `among` is true.
    """
    usable = [at for at, column in enumerate(columns) if column.informative]
    if not usable:
        return [[] for _ in gaps]
    bins = np.array([_bins(columns[at], sample[at]) for at in usable])
    among = np.ones(gaps.shape, dtype=bool) if among is None else among
    outcomes = np.concatenate([gaps & among, ~gaps & among], dtype=np.float32)
    counts = np.array([(bins == b).astype(np.float32) @ outcomes.T for b in range(BINS)], float)
    counts = counts.reshape(BINS, len(usable), 2, len(gaps))
    by_bin, by_outcome = counts.sum(axis=2), counts.sum(axis=0)
    before = _x_log_x(by_bin.sum(axis=0)) - _x_log_x(by_outcome).sum(axis=1)
    after = _x_log_x(by_bin).sum(axis=0) - _x_log_x(counts).sum(axis=(0, 2))
    statistic = 2 * np.maximum(before - after, 0)
    freedom = np.maximum((by_bin > 0).sum(axis=0) - 1, 1)
    # Wilson and Hilferty's cube root turns a chi-square into a normal deviate.
    deviations = (np.cbrt(statistic / freedom) - 1 + 2 / (9 * freedom)) * np.sqrt(4.5 * freedom)
    believed = deviations > np.sqrt(LEAST_DEVIATIONS**2 + 2 * np.log(len(usable)))
    strengths = (statistic - freedom) / np.maximum(2 * before.max(axis=0), 1e-9)
    return [
        [
            Predictor(usable[at], float(own[at]))
            for at in np.argsort(-own, kind="stable")
            if kept[at]
        ]
        for own, kept in zip(strengths.T, believed.T, strict=True)
    ]


def _bins(column: Column, values: Floats) -> Ints:
    """Number the commonest labels, or equal shares of the numbers; -1 where there is no value."""
    if column.is_label or column.percentiles is None:
        bins = np.minimum(values, BINS - 1)
    else:
        cuts = column.percentiles[np.arange(1, BINS) * len(column.percentiles) // BINS]
        cuts = np.unique(np.where(cuts < column.grid.high, cuts, np.nextafter(cuts, -np.inf)))
        bins = np.searchsorted(cuts, values).astype(float)
    return np.where(np.isnan(values), -1, bins).astype(np.int8)


def _x_log_x(counts: Floats) -> Floats:
    return counts * np.log(np.maximum(counts, 1))
