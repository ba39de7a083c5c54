"""Every way that pandas holds a value gets the right datatype, and comes back as it was held."""

import datetime as dt
import enum
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tests.columns.learning import (
    DAYS,
    DRIVER,
    GAPS,
    MOMENTS,
    ROWS,
    WHOLE,
    constraints,
    fills,
    fit,
    holed,
    levels,
    objects,
    with_cells,
)
from tests.contract.checks import assert_explained, assert_only_gaps_changed, cells
from whyfill.columns.table import learn_schema

pytestmark = pytest.mark.filterwarnings("error")

Colour = enum.Enum("Colour", "RED GREEN BLUE")
CENTS = [Decimal(int(number)) / 100 for number in WHOLE]


def arrow(values, kind):
    return pd.array(pa.array(list(values), kind), dtype=pd.ArrowDtype(kind))


COLUMNS = {
    "float16": (DRIVER.astype("float16"), "FLOAT"),
    "float32": (DRIVER.round(1).astype("float32"), "FLOAT"),
    "Float32": (pd.array(DRIVER.round(2), dtype="Float32"), "FLOAT"),
    "whole floats": (WHOLE.astype(float), "NUMERIC"),
    "sparse": (pd.arrays.SparseArray(DRIVER.round(1)), "FLOAT"),
    "sparse labels": (pd.arrays.SparseArray(levels(*"abc")), "CAT_TEXT"),
    "Int8": (pd.array(WHOLE // 5, dtype="Int8"), "NUMERIC"),
    "UInt64": (pd.array(WHOLE.astype("uint64") + np.uint64(2**63), dtype="UInt64"), "NUMERIC"),
    "hashes": (levels(-(2**62), 5, 2**62 + 1).astype("Int64"), "CAT_TEXT"),
    "few integers": (levels(1, 2, 3).astype("Int64"), "CAT_NUM"),
    "int objects": (objects(WHOLE.tolist()), "NUMERIC"),
    "huge int objects": (objects(2**60 + number for number in WHOLE.tolist()), "NUMERIC"),
    "Decimal": (objects(cents.quantize(Decimal("0.01")) for cents in CENTS), "FLOAT"),
    "arrow decimal": (arrow(CENTS, pa.decimal128(38, 18)), "FLOAT"),
    "arrow float": (arrow(DRIVER.round(1), pa.float32()), "FLOAT"),
    "arrow text": (arrow(levels(*"abc"), pa.large_string()), "CAT_TEXT"),
    "arrow dictionary": (arrow(levels(*"abc"), pa.dictionary(pa.int8(), pa.string())), "CAT_TEXT"),
    "arrow zoned": (arrow(MOMENTS, pa.timestamp("s", "Asia/Tokyo")), "DATE"),
    "arrow date": (arrow(DAYS.date, pa.date64()), "DATE"),
    "arrow time": (arrow(MOMENTS.time, pa.time64("us")), "DATE"),
    "arrow duration": (arrow(WHOLE.tolist(), pa.duration("s")), "NUMERIC"),
    "boolean": (pd.array(DRIVER > 50, dtype="boolean"), "CAT_TEXT"),
    "category of numbers": (levels(1, 2, 3).astype("category"), "CAT_TEXT"),
    "intervals": (pd.arrays.IntervalArray.from_tuples(levels((0, 1), (1, 2), (2, 3))), "CAT_TEXT"),
    "bytes": (levels(b"a", b"b", b"\xff"), "CAT_TEXT"),
    "tuples": (levels((1, 2), (2, 3), (3, 4)), "CAT_TEXT"),
    "enums": (levels(*Colour), "CAT_TEXT"),
    "mixed objects": (levels(8, 10.5, "XL"), "CAT_TEXT"),
    "repeating text": (objects(f"part {number // 5}" for number in WHOLE), "TEXT"),
    "far dates": (np.array([f"{3000 + year}-01-01" for year in WHOLE], "M8[s]"), "DATE"),
    "zoned midnights": (DAYS.tz_localize("Europe/Berlin"), "DATE"),
    "fixed offset": (MOMENTS.tz_localize(dt.timezone(dt.timedelta(hours=5.5))), "DATE"),
    "datetime objects": (objects(MOMENTS.to_pydatetime()), "DATE"),
    "date objects": (objects(DAYS.date), "DATE"),
    "time objects": (objects(MOMENTS.time), "DATE"),
    "packed dates": (pd.array(DAYS.strftime("%Y%m%d").astype(int), dtype="Int32"), "DATE"),
    "quarters": (DAYS.to_period("Q-MAR"), "DATE"),
    "weeks": (DAYS.to_period("W"), "DATE"),
    "old months": (pd.PeriodIndex([f"{1200 + year}-01" for year in WHOLE], freq="M"), "DATE"),
    "nanoseconds": (pd.to_timedelta(WHOLE, unit="ns"), "FLOAT"),
    "negative hours": (pd.to_timedelta(WHOLE - 350, unit="h"), "NUMERIC"),
    "timedelta objects": (objects(dt.timedelta(minutes=m) for m in WHOLE.tolist()), "NUMERIC"),
}
# Their values are not numbers or timestamps, so only the terms' presence can be checked.
NOT_ADDED_UP = {"arrow time", "time objects", "packed dates", "old months", "arrow decimal"}


@pytest.mark.parametrize("name", COLUMNS)
def test_datatype_and_round_trip(name):
    values, datatype = COLUMNS[name]
    frame = holed(values)
    schema, table = learn_schema(frame)
    column, observed = schema.columns[1], frame["v"].iloc[GAPS:]
    assert column.datatype == datatype
    assert cells(pd.Series(column.codec.decode(table.values[1, GAPS:]), dtype=object)) == cells(
        observed.astype(object)
    )

    result = fit(frame).impute(frame)
    assert_only_gaps_changed(frame, result.data)
    filled = cells(result.data["v"].iloc[:GAPS])
    assert set(map(type, filled)) <= set(map(type, cells(observed)))
    if not column.is_label:
        assert all(observed.min() <= value <= observed.max() for value in filled)
    if name not in NOT_ADDED_UP:
        assert_explained(result, 0, "v")


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (np.full(ROWS, np.nan), "no observed values"),
        (arrow([None] * ROWS, pa.null()), "no observed values"),
        (np.full(ROWS, np.inf), "infinite"),
        (DRIVER * 1e300, "too large or small"),
        (DRIVER * 1e-300, "too large or small"),
        (objects([number] for number in WHOLE), "lists"),
        (arrow(([number] for number in WHOLE), pa.list_(pa.int64())), "lists"),
        (objects(f"INV-{at}" for at in range(ROWS)), "hardly a value repeats"),
        (DRIVER + 1j, "hardly a value repeats"),
    ],
)
def test_a_column_that_cannot_be_filled_is_left_with_the_reason(values, reason):
    frame = holed(values)
    summary = fit(frame).impute(frame).summary.loc["v"]
    assert summary["filled"] == 0
    assert reason in summary["why"]


def test_an_infinite_decimal_does_not_turn_fills_into_floats():
    assert {type(value) for value in fills(with_cells(CENTS, Decimal("Infinity")))} == {Decimal}


def test_a_fill_between_just_two_months_is_explained_exactly():
    frame = pd.DataFrame({"v": pd.PeriodIndex(["2023-01", None, "2023-06"], freq="M")})
    assert_explained(fit(frame, method="combined").impute(frame), 1, "v")


def test_constraints_of_numbers():
    found = constraints(DRIVER)
    expected = [ROWS, DRIVER.min(), DRIVER.max(), DRIVER.mean()]
    assert found[["count", "min", "max", "mean"]].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("family", "parameters"),
    [("normal", (0, 3)), ("uniform", (2, 9)), ("lognormal", (1, 1.5)), ("gamma", (3, 2))],
)
def test_the_fitted_distribution_is_the_one_drawn_from(family, parameters):
    found = constraints(getattr(np.random.default_rng(0), family)(*parameters, 5000))
    name, _, fitted = found["distribution"].partition("(")
    assert name == family
    assert [float(p) for p in fitted[:-1].split(",")] == pytest.approx(parameters, abs=0.2)
    assert found["error"] < 0.03


def test_constraints_of_labels_and_dates():
    assert constraints(list("aabbbc"))["frequencies"] == {"b": 3, "a": 2, "c": 1}
    found = constraints(DAYS.strftime("%d/%m/%Y"))
    assert found[["first", "last", "format"]].tolist() == [DAYS.min(), DAYS.max(), "%d/%m/%Y"]


def test_types_overrule_the_judgement():
    assert set(fills(WHOLE // 10 * 7.0 + WHOLE % 2, types={"v": "CAT_NUM"})) <= set(
        WHOLE // 10 * 7.0 + WHOLE % 2
    )
    assert constraints(levels(1, 2, 3), types={"v": "numeric"})["type"] == "NUMERIC"
    assert constraints(levels("007", "012", "090"), types={"v": "NUMERIC"})["max"] == 90
    assert constraints([20240131, 20240201], types={"v": "DATE"})["last"].day == 1


@pytest.mark.parametrize(("values", "wanted"), [(list("abc"), "FLOAT"), (DRIVER, "DATE")])
def test_a_type_that_cannot_hold_the_values_is_refused(values, wanted):
    with pytest.raises(ValueError, match=f"Cannot treat 'v' as {wanted}: it holds values such as"):
        constraints(values, types={"v": wanted})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (DAYS.strftime("%d/%m/%Y"), DAYS),
        (DAYS, DAYS.strftime("%Y-%m-%d %H:%M:%S").astype("string")),
        (DAYS, DAYS.tz_localize("UTC")),
        (DAYS.tz_localize("Asia/Tokyo"), DAYS),
        ([f"${number:,}" for number in 10 * WHOLE], 10.0 * WHOLE),
        (WHOLE.astype(float), pd.array(WHOLE.astype(str), dtype="string")),
    ],
)
def test_new_rows_may_hold_a_column_in_another_dtype(old, new):
    filled = fit(holed(old)).impute(holed(new)).data["v"]
    assert filled.dtype == holed(new)["v"].dtype
    assert filled.tolist()[:GAPS] == fills(new)
