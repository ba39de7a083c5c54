import datetime as dt
from decimal import Decimal

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import whyfill
from tests.pipelines.tables import orders

ROWS = 60


def gappy(values, dtype):
    cells = [None if at % 7 == 3 else values[at % len(values)] for at in range(ROWS)]
    return pl.Series("x", cells, dtype=dtype)


def beside_a_number(series):
    return pl.DataFrame({"n": [at % 3 for at in range(len(series))], "x": series})


@pytest.mark.parametrize("method", ["combined", "cascade"])
def test_fills_are_those_of_the_pandas_call(method):
    frame = orders()
    expected = whyfill.impute(frame, method=method)
    result = whyfill.impute(pl.from_pandas(frame), method=method)
    assert expected.filled.to_numpy().sum() > 100
    assert_frame_equal(result.data, pl.from_pandas(expected.data), check_exact=True)
    pd.testing.assert_frame_equal(result.filled, expected.filled, check_column_type=False)


def test_a_model_moves_between_pandas_and_polars():
    old, new = orders(), orders(seed=1)
    expected = whyfill.fit(old).impute(new).data
    from_pandas = whyfill.fit(old).impute(pl.from_pandas(new)).data
    assert_frame_equal(from_pandas, pl.from_pandas(expected), check_exact=True)
    pd.testing.assert_frame_equal(whyfill.fit(pl.from_pandas(old)).impute(new).data, expected)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([1, 5, 9], pl.Int8),
        ([2**60 + 1, 2**60 + 3, 2**60 + 7], pl.Int64),
        ([2**63 + 1, 2**63 + 3, 2**63 + 7], pl.UInt64),
        ([0.1, 0.7, 1.3], pl.Float32),
        ([True, False, True], pl.Boolean),
        (["007", "NA", ""], pl.String),
        (["b", "a", "c"], pl.Categorical),
        (["low", "mid", "high"], pl.Enum(["low", "mid", "unused", "high"])),
        ([dt.date(1500, 1, 1), dt.date(2024, 2, 29), dt.date(2024, 3, 9)], pl.Date),
        ([dt.datetime(2024, 1, day, 9) for day in (1, 2, 3)], pl.Datetime("ms", "Asia/Tokyo")),
        ([10**18 + 1, 10**18 + 10**9 + 2, 10**18 + 10**10], pl.Datetime("ns")),
        ([dt.timedelta(hours=hours) for hours in (1, 2, 5)], pl.Duration("us")),
        ([dt.time(9), dt.time(12, 30), dt.time(17)], pl.Time),
        ([Decimal("1.50"), Decimal("2.25"), Decimal("10.00")], pl.Decimal(12, 2)),
        ([b"a", b"\xff", b"c"], pl.Binary),
    ],
    ids=lambda value: str(value)[:14],
)
def test_schema_and_observed_cells_survive(values, dtype):
    frame = beside_a_number(gappy(values, dtype))
    filled = whyfill.impute(frame).data
    observed = frame["x"].is_not_null()
    assert filled.schema == frame.schema
    assert filled["x"].null_count() == 0
    assert_frame_equal(filled.filter(observed), frame.filter(observed), check_exact=True)


@pytest.mark.parametrize(
    "series",
    [
        gappy([[1], [2, 3]], pl.List(pl.Int16)),
        gappy([{"a": 1}, {"a": None}], pl.Struct({"a": pl.Int8})),
        gappy([None], pl.Null),
        gappy([None], pl.Date),
        *([pl.Series("x", [10**30, 1, 2], pl.Int128)] if hasattr(pl, "Int128") else []),
    ],
    ids=lambda series: str(series.dtype),
)
def test_columns_with_nothing_to_fill_pass_through(series):
    frame = beside_a_number(series)
    assert_frame_equal(whyfill.impute(frame).data, frame)


def test_nan_is_filled_like_null_and_kept_when_left():
    frame = beside_a_number(gappy([1.5, 2.5, float("nan"), 3.5], pl.Float64))
    assert whyfill.impute(frame).data["x"].is_finite().fill_null(False).all()
    assert_frame_equal(whyfill.impute(frame, columns=["n"]).data, frame)


@pytest.mark.parametrize("dtype", [pl.Null, pl.String, pl.Float64, pl.Enum(["other"])])
def test_new_rows_that_lack_a_whole_column_take_its_labels(dtype):
    model = whyfill.fit(beside_a_number(gappy(["a", "b", "c"], pl.String)))
    new = beside_a_number(pl.Series([None] * 3, dtype=dtype))
    assert model.impute(new).data["x"].to_list() == ["a", "b", "c"]


def test_overrides_and_draws_stay_polars():
    frame = beside_a_number(gappy([1, 5, 9], pl.Int16))
    result = whyfill.impute(frame)
    assert result.explain(3, "x").value == 1
    changed = result.override(3, "x", 7).data
    assert (changed.schema, changed["x"][3], result.data["x"][3]) == (frame.schema, 7, 1)
    assert [draw.schema for draw in whyfill.fit(frame).draw(frame, n=2)] == [frame.schema] * 2


def test_a_lazy_frame_is_refused_with_the_remedy():
    with pytest.raises(TypeError, match=r"collect\(\)"):
        whyfill.impute(pl.LazyFrame({"x": [1, None]}))
