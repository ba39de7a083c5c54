"""Hiding cells of tables whose truth is known."""

import numpy as np
import pandas as pd

import whyfill


def generator(seed=0):
    return np.random.default_rng(seed)


def holed(truth, columns=None, rate=0.15, seed=1):
    hidden = pd.DataFrame(generator(seed).random(truth.shape) < rate, truth.index, truth.columns)
    return truth.mask(hidden & truth.columns.isin(columns or truth.columns))


def recovered(truth, column, **options):
    """Hide some of one column. Return the result, and the fills beside their true values."""
    result = whyfill.impute(holed(truth, [column]), **options)
    rows = result.missing[column]
    return result, result.data.loc[rows, column], truth.loc[rows, column]


def rmse(fills, truth):
    return float(np.sqrt(np.mean(np.square(fills - truth))))


def descriptions(frame, kind):
    listed = whyfill.fit(frame).associations
    return listed.loc[listed["kind"] == kind, "description"].tolist()


def row(like, **cells):
    """One row with the dtypes of `like`, missing all but the given cells."""
    made = like.iloc[:0].reindex([0])
    for name, value in cells.items():
        made.loc[0, name] = value
    return made
