"""Frames that are awkward for their values."""

import numpy as np
import pandas as pd

from tests.contract.samples import (
    ROWS,
    Sample,
    base,
    beside,
    blank,
    each_row,
    every,
    pick,
    registry,
)

CASES, case = registry()


@case
def infinities(rng):
    """Ratios with a division by zero; inf is an observed value, never a fill."""
    frame = beside(rng, ratio=rng.lognormal(size=ROWS))
    frame.loc[frame["ratio"].dropna().index[:3], "ratio"] = [np.inf, np.inf, -np.inf]
    return Sample(frame)


@case
def constant_columns(rng):
    """A number and a label that never vary."""
    return Sample(beside(rng, rate=0.2, country="NZ"))


@case
def collinear_columns(rng):
    """One temperature in three units, plus an exact copy."""
    c = rng.normal(15, 8, ROWS)
    return Sample(beside(rng, celsius=c, copy=c, fahrenheit=1.8 * c + 32, kelvin=c + 273.15))


@case
def huge_offset(rng):
    """Readings of 1e9 plus small noise, which float32 cannot tell apart."""
    start = 1e9 + 20 + rng.normal(size=ROWS)
    return Sample(beside(rng, start=start, end=start + rng.normal(5, 0.1, ROWS)))


@case
def wild_outliers(rng):
    """Two typing errors must not drag the fills of ordinary rows with them."""
    frame = beside(rng)
    frame.loc[frame["y"].dropna().index[:2], "y"] = [1e6, 9e7]
    gaps = frame["y"].isna()
    return Sample(frame, each_row(lambda f: f["y"][gaps].between(0, 250), "y is ordinary"))


@case
def heavy_skew(rng):
    """Positive incomes that span orders of magnitude."""
    full = base(rng)
    full["income"] = np.exp(full["x"] / 5 + rng.normal(0, 0.5, ROWS))
    return Sample(blank(full, rng, "income"), every("income", lambda v: v >= 0, "non-negative"))


@case
def zero_inflated(rng):
    """Claims that are mostly exactly zero, and never below it."""
    full = base(rng)
    full["claim"] = np.where(full["x"] > 56, rng.gamma(4, 200, ROWS), 0.0)
    return Sample(blank(full, rng, "claim"), every("claim", lambda v: v >= 0, "non-negative"))


@case
def rare_categories(rng):
    """Labels seen only once, some in rows that have another gap."""
    frame = beside(rng, payment=pick(rng, ["card", "card", "cash"], "str"))
    frame.loc[frame.index[frame["y"].isna()][:2], "payment"] = ["cheque", "voucher"]
    frame.loc[frame.index[frame["y"].notna()][:2], "payment"] = ["barter", "credit"]
    return Sample(frame)


@case
def numeric_codes(rng):
    """Three status codes held as numbers; there is no status 368."""
    codes = [200, 404, 500]
    frame = beside(rng, status=pick(rng, codes, float))
    return Sample(frame, every("status", lambda v: v in codes, "a known code"))


@case
def mostly_missing(rng):
    """A column that is 95% missing."""
    return Sample(blank(base(rng, 200), rng, "y", rate=0.95))


@case
def never_observed_together(rng):
    """An old and a new survey question, each put to half of the rows."""
    full = base(rng).assign(z=lambda f: f["x"] + rng.normal(size=ROWS))
    return Sample(blank(full, rng, "y", "z", rate=0.5, apart=True))


@case
def identifiers_and_free_text(rng):
    """Unique ids and comments may stay missing, but must not block other columns."""
    ids = [f"INV-{number:05d}" for number in rng.choice(10**5, ROWS, replace=False)]
    notes = [f"Customer rang about order {i}, call back" for i in range(ROWS)]
    return Sample(beside(rng, invoice=ids, note=notes), may_stay_missing=("invoice", "note"))


@case
def lists_and_dicts(rng):
    """Unhashable JSON values may stay missing, but must not block other columns."""
    tags = pd.Series([["new", "sale"][: i % 3] for i in range(ROWS)], dtype=object)
    meta = pd.Series([{"version": i % 4} for i in range(ROWS)], dtype=object)
    return Sample(beside(rng, tags=tags, meta=meta), may_stay_missing=("tags", "meta"))
