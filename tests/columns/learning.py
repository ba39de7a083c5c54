"""Shared by the tests of columns: values that follow one driver, and what becomes of them."""

import numpy as np
import pandas as pd

import whyfill

ROWS = 150
GAPS = 12
DRIVER = np.random.default_rng(0).normal(50, 10, ROWS)
WHOLE = np.rint(7 * DRIVER).astype(int)
DAYS = pd.Timestamp("2023-01-01") + pd.to_timedelta(WHOLE, unit="D")
MOMENTS = DAYS + pd.to_timedelta(np.random.default_rng(1).integers(0, 86_400, ROWS), unit="s")


def objects(values):
    return pd.Series(list(values), dtype=object)


def levels(*labels):
    """Three labels, for low, middling and high values of the driver."""
    return objects(labels[at] for at in np.digitize(DRIVER, [45, 55]))


def with_cells(values, *cells):
    """Put some cells among the values, clear of the gaps."""
    series = objects(values)
    series.iloc[GAPS : GAPS + len(cells)] = list(cells)
    return series


def holed(values, name="v"):
    """Return the driver and the values, the first of which are hidden."""
    series = pd.Series(values)
    kept = np.where(np.arange(len(series)) < GAPS, -1, np.arange(len(series)))
    gappy = pd.Series(series.array.take(kept, allow_fill=True))
    if series.dtype == object:
        gappy = series.where(kept >= 0, None)
    return pd.DataFrame({"driver": DRIVER, name: gappy})


def fit(frame, **options):
    return whyfill.fit(frame, **{"method": "cascade", "order_by": (), **options})


def fills(values, name="v", **options):
    frame = holed(values, name)
    return fit(frame, **options).impute(frame).data[name].iloc[:GAPS].tolist()


def constraints(values, name="v", **options):
    return fit(pd.DataFrame({name: values}), **options).columns.loc[name]
