import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pytest

import whyfill
from tests.explorer.tables import (
    AGE,
    BY_HEIGHT,
    HOSTILE,
    NOTE,
    WARD,
    WEIGHT,
    hostile,
    patients,
)
from whyfill.explorer import with_indicators
from whyfill.explorer.decisions import Edit
from whyfill.explorer.session import Session


def dated():
    days = pd.to_timedelta(np.random.default_rng(0).integers(900, size=240), "D")
    return patients().assign(seen=(pd.Timestamp("2020") + days).where(np.arange(240) % 9 > 0))


TABLES = {
    "plain": patients(),
    "hostile text": hostile(),
    "repeated labels": patients().set_axis([7] * 240),
    "dates as labels": patients().set_axis(pd.date_range("2020", periods=240, tz="UTC")),
    "numbers as names": patients().set_axis(range(5), axis=1),
    "tuples as names": patients().set_axis(
        pd.MultiIndex.from_product([["a"], list("vwxyz")]), axis=1
    ),
}


def run(code, df):
    variables = {"df": df}
    exec(code, variables)
    return variables["out"]


def test_the_code_is_short():
    session = Session(patients(), "df", {})
    assert session.code("out") == "import whyfill\n\nout = whyfill.impute(df).data"
    session.apply(Edit("toggle", False, subject=BY_HEIGHT))
    session.apply(Edit("constant", "0", AGE))
    session.apply(Edit("override", "70.5", WEIGHT, 1))
    assert session.code("out").splitlines()[2:] == [
        "out = (",
        "    whyfill.impute(",
        "        df,",
        '        rules=[whyfill.constant("age", 0)],',
        '        disabled=["NUM-NUM: height -> weight"],',
        "    )",
        '    .override(1, "weight", 70.5)',
        "    .data",
        ")",
    ]


@pytest.mark.parametrize("name", TABLES)
def test_the_code_rebuilds_the_frame_after_every_kind_of_edit(name):
    df = TABLES[name]
    session = Session(df, "df", {})
    found = session.settle().model.associations
    strongest = found[found["kind"] == "NUM-NUM"]["strength"].idxmax()
    for edit in [
        Edit("toggle", False, subject=strongest),
        Edit("mark", True, AGE, subject="-999"),
        Edit("type", "FLOAT", AGE),
        Edit("constant", f"{HOSTILE}\n\u2028", NOTE),
        Edit("override", "70.5", WEIGHT, 1),
        Edit("override", df.iloc[0, WARD], WARD, 2),
        Edit("method", "cascade"),
    ]:
        session.apply(edit)
    result = session.settle().result
    assert not session.notices
    pd.testing.assert_frame_equal(run(session.code("out"), df), result.data)
    marked = run(session.code("out", indicators=True), df)
    pd.testing.assert_frame_equal(marked, with_indicators(result))


@pytest.mark.parametrize(
    "options",
    [
        {"rules": [whyfill.constant("seen", pd.Timestamp("2021-02-03"), where="age > 50")]},
        {"rules": [whyfill.constant("seen", dt.datetime(2021, 2, 3)), whyfill.require("age < 40")]},
        {"na_values": [np.float64(-999), np.inf], "seed": np.int64(4)},
        {"columns": pd.Index(["weight"]), "disabled": {"source": "ward"}},
        {"order_by": "seen", "group_by": "ward", "fill_all": True},
    ],
)
def test_the_code_repeats_the_callers_options(options):
    code = Session(dated(), "df", options).code("out")
    pd.testing.assert_frame_equal(run(code, dated()), whyfill.impute(dated(), **options).data)


def test_the_code_gives_polars_for_polars():
    df = pl.from_pandas(patients())
    out = run(Session(df, "df", {}).code("out", indicators=True), df)
    assert out["weight_was_missing"].equals(df["weight"].is_null())


def test_the_code_for_an_unnamed_frame_never_fills_another():
    with pytest.raises(NameError, match="your_frame"):
        run(Session(patients(), None, {}).code("out"), patients())


def test_an_indicator_never_replaces_a_column():
    df = patients().assign(age_was_missing=5)
    out = with_indicators(whyfill.impute(df))
    assert (out["age_was_missing"] == 5).all()
    assert out["age_was_missing_"].equals(df["age"].isna())
