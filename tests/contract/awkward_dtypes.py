"""Frames that are awkward for their dtypes."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from tests.contract.samples import (
    ROWS,
    Sample,
    base,
    beside,
    blank,
    dates_as_text,
    days,
    every,
    money,
    pick,
    registry,
)

CASES, case = registry()


@case
def plain_floats(rng):
    """The control: nothing but float64."""
    return Sample(beside(rng, z=rng.normal(size=ROWS)))


@case
def counts_as_floats(rng):
    """Counts that became float64 because they have gaps, as read_csv gives them."""
    return Sample(beside(rng, visits=rng.poisson(20, ROWS).astype(float)))


@case
def nullable_int(rng):
    """Int64 with pd.NA."""
    return Sample(beside(rng, age=pd.array(rng.integers(18, 90, ROWS), dtype="Int64")))


@case
def nullable_float(rng):
    """Float64 with pd.NA."""
    return Sample(beside(rng, score=pd.array(rng.normal(size=ROWS), dtype="Float64")))


@case
def nullable_boolean(rng):
    """The boolean extension dtype with pd.NA."""
    return Sample(beside(rng, member=pick(rng, [True, False], "boolean")))


@case
def nullable_string(rng):
    """The string extension dtype with pd.NA."""
    return Sample(beside(rng, colour=pick(rng, ["red", "green", "blue"], "string")))


@case
def default_str(rng):
    """The pandas 3 str dtype, with labels that only look missing."""
    return Sample(beside(rng, region=pick(rng, ["NA", "EU", "None", "São Paulo"], "str")))


@case
def arrow_numbers(rng):
    """Arrow-backed integers and doubles."""
    count = pd.array(rng.integers(0, 500, ROWS), dtype="int64[pyarrow]")
    ratio = pd.array(rng.random(ROWS), dtype="double[pyarrow]")
    return Sample(beside(rng, count=count, ratio=ratio))


@case
def arrow_text_and_bool(rng):
    """Arrow-backed strings and booleans."""
    plan = pick(rng, ["free", "pro", "team"], pd.ArrowDtype(pa.string()))
    return Sample(beside(rng, plan=plan, paid=pick(rng, [True, False], "bool[pyarrow]")))


@case
def arrow_dates(rng):
    """Arrow-backed timestamps and dates."""
    at = days(rng).astype("timestamp[us][pyarrow]")
    return Sample(beside(rng, at=at, on=days(rng).dt.date.astype("date32[pyarrow]")))


@case
def arrow_decimal(rng):
    """An Arrow decimal column, as a database export gives it."""
    return Sample(beside(rng, fee=pd.array(money(rng), dtype=pd.ArrowDtype(pa.decimal128(9, 2)))))


@case
def object_mixed(rng):
    """A spreadsheet column that mixes numbers and words."""
    return Sample(beside(rng, size=pick(rng, [8, 10, 10.5, "S", "XL"], object)))


@case
def object_decimal(rng):
    """Decimal objects, which must be filled with Decimal objects."""
    return Sample(beside(rng, fee=pd.Series(money(rng), dtype=object)))


@case
def object_date(rng):
    """datetime.date objects, which must be filled with dates."""
    return Sample(beside(rng, born=days(rng).dt.date))


@case
def bool_with_none(rng):
    """True, False and None in an object column."""
    frame = beside(rng, smoker=pick(rng, [True, False], object))
    frame.loc[frame["smoker"].isna(), "smoker"] = None
    return Sample(frame)


@case
def mixed_missing_markers(rng):
    """None, NaN and pd.NA in one object column, as concat leaves them."""
    frame = beside(rng, team=pick(rng, ["north", "south", "west"], object))
    gaps = frame.index[frame["team"].isna()]
    frame.loc[gaps[0::3], "team"] = None
    frame.loc[gaps[1::3], "team"] = pd.NA
    return Sample(frame)


@case
def ordered_category(rng):
    """An ordered category whose order is not alphabetical."""
    levels = ["low", "medium", "high"]
    return Sample(beside(rng, risk=pick(rng, levels, pd.CategoricalDtype(levels, ordered=True))))


@case
def unused_categories(rng):
    """Categories left over from a filter must be kept but never used as a fill."""
    dtype = pd.CategoricalDtype(["archived", "open", "spam", "closed", "held"])
    return Sample(beside(rng, state=pick(rng, ["open", "closed", "held"], dtype)))


@case
def interval_categories(rng):
    """Bins made by pd.cut."""
    return Sample(beside(rng, band=pd.cut(rng.uniform(1, 90, ROWS), [0, 18, 40, 65, 90])))


@case
def timezone_across_dst(rng):
    """Zoned half-hours through the night on which 02:30 happens twice."""
    at = pd.date_range("2023-10-28", periods=ROWS, freq="30min", tz="Europe/Berlin")
    frame = beside(rng, at=at)
    frame.loc[[53, 54], "at"] = pd.NaT
    return Sample(frame)


@case
def datetime_units(rng):
    """Second and millisecond units, with dates too old for nanoseconds."""
    years = rng.integers(1400, 1900, ROWS)
    built = np.array([f"{year}-06-01" for year in years], dtype="datetime64[s]")
    seen = np.datetime64("2024-03-01", "ms") + rng.integers(0, 10**9, ROWS).astype("m8[ms]")
    return Sample(beside(rng, built=built, seen=seen))


@case
def timedeltas(rng):
    """Durations."""
    return Sample(beside(rng, wait=pd.to_timedelta(rng.integers(60, 7200, ROWS), unit="s")))


@case
def periods(rng):
    """Monthly periods."""
    return Sample(beside(rng, month=days(rng).dt.to_period("M")))


@case
def iso_dates_as_text(rng):
    """Dates such as 2023-04-09, held as text."""
    return dates_as_text(rng, "%Y-%m-%d")


@case
def day_first_dates_as_text(rng):
    """Dates such as 29/04/2023, held as text."""
    return dates_as_text(rng, "%d/%m/%Y")


@case
def numbers_as_text(rng):
    """Amounts such as '12.50', held as text and to be filled in that spelling."""
    frame = beside(rng, fee=[str(amount) for amount in money(rng)])
    verify = every("fee", lambda v: re.fullmatch(r"\d{1,3}\.\d\d", v), "spelled like '12.50'")
    return Sample(frame, verify, may_be_new=("fee",))


@case
def codes_with_leading_zeros(rng):
    """A few text codes that look like numbers but cannot be averaged."""
    return Sample(beside(rng, branch=pick(rng, ["007", "012", "090", "450"], "str")))


@case
def integers_beyond_float(rng):
    """Integers above 2**53, which do not survive a trip through float64."""
    ticks = 2**60 + rng.integers(0, 10**6, ROWS)
    return Sample(beside(rng, tick=pd.array(ticks, dtype="Int64")).assign(key=ticks[::-1]))


@case
def uint8(rng):
    """Bytes that saturate at 0 and 255, where an overshoot would wrap around."""
    red = rng.integers(0, 256, ROWS)
    green = pd.array(np.clip(2 * red - 128, 0, 255), dtype="UInt8")
    frame = blank(base(rng).assign(red=red.astype("uint8"), green=green), rng, "green")
    return Sample(frame, every("green", lambda v: 0 <= v <= 255, "a byte"))


@case
def float32(rng):
    """float32 next to float64; each must keep its width."""
    return Sample(beside(rng, signal=rng.normal(size=ROWS).astype("float32")))
