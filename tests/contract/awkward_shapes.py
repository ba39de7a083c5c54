"""Frames that are awkward for their shape or their labels."""

import numpy as np
import pandas as pd

from tests.contract.samples import ROWS, Sample, base, beside, blank, pick, registry

CASES, case = registry()


@case
def all_missing_column(rng):
    """An empty column, which must be neither dropped nor invented."""
    return Sample(beside(rng).assign(unused=np.nan), may_stay_missing=("unused",))


@case
def all_missing_row(rng):
    """A row with nothing in it."""
    frame = beside(rng, kind=pick(rng, ["a", "b", "c"], "str"))
    frame.loc[7] = np.nan
    return Sample(frame)


@case
def one_row(rng):
    """A single row, so its gap has no evidence at all."""
    frame = base(rng, 1).assign(y=np.nan, kind="a")
    return Sample(frame, may_stay_missing=("y",))


@case
def zero_rows(rng):
    """What is left after a filter that matches nothing."""
    frame = base(rng).assign(kind="a").iloc[:0]
    return Sample(frame)


@case
def five_rows(rng):
    """The tiny frame that someone types in to try a library."""
    return Sample(blank(base(rng, 5).assign(kind=list("aabba")), rng, "y", "kind"))


@case
def one_column(rng):
    """No other column to learn from."""
    return Sample(beside(rng)[["y"]])


@case
def nothing_missing(rng):
    """A complete frame must come back as it was."""
    return Sample(base(rng).assign(count=np.arange(ROWS), kind=pick(rng, ["a", "b"], "str")))


@case
def duplicate_index(rng):
    """Repeated, unsorted row labels, as concat leaves them."""
    return Sample(beside(rng).set_axis(pd.Index(rng.integers(0, 30, ROWS), name="batch")))


@case
def multiindex_rows(rng):
    """Rows labelled by store and week."""
    index = pd.MultiIndex.from_product([list("cab"), range(ROWS // 3)], names=["store", "week"])
    return Sample(beside(rng).set_axis(index))


@case
def multiindex_columns(rng):
    """Two-level column labels, as groupby and agg give them."""
    labels = pd.MultiIndex.from_product([["sales"], ["min", "max"]], names=["field", "stat"])
    return Sample(beside(rng).set_axis(labels, axis=1))


@case
def integer_column_names(rng):
    """Integer labels that differ from the columns' positions."""
    return Sample(beside(rng, z=rng.normal(size=ROWS)).set_axis([2, 0, 2024], axis=1))


@case
def tuple_column_names(rng):
    """Tuples beside a string, as a flattened pivot leaves them."""
    labels = pd.Index(["x", ("sales", 2023), ("sales", 2024)], tupleize_cols=False)
    return Sample(beside(rng, z=rng.normal(size=ROWS)).set_axis(labels, axis=1))


@case
def names_with_markup(rng):
    """Survey headers with quotes, brackets, markup and a line break."""
    labels = ['Q1: "Why?" [a,b]', "<b>cost</b> {net} & 5%", "owner's\nrating €"]
    return Sample(beside(rng, z=rng.normal(size=ROWS)).set_axis(labels, axis=1))


@case
def more_columns_than_rows(rng):
    """Twenty rows of thirty related measurements."""
    values = rng.normal(size=(20, 2)) @ rng.normal(size=(2, 30)) + rng.normal(0, 0.3, (20, 30))
    full = pd.DataFrame(values).add_prefix("m")
    return Sample(blank(full, rng, *full.columns[::3], rate=0.1))
