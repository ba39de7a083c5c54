import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import whyfill
from tests.evaluation.tables import people

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("mechanism", ["mcar", "mar", "mnar"])
def test_hides_the_rate_and_changes_nothing_else(mechanism):
    table = people().set_axis(np.arange(400) // 2)
    before = table.copy()
    holed = whyfill.hide(table, 0.3, mechanism)
    assert_frame_equal(table, before)
    assert holed.isna().to_numpy().mean() == pytest.approx(0.3, abs=0.003)
    assert ((holed == table) | holed.isna()).all(axis=None)
    assert_frame_equal(holed, whyfill.hide(table, 0.3, mechanism))
    assert not holed.equals(whyfill.hide(table, 0.3, mechanism, seed=1))


@pytest.mark.parametrize(
    ("mechanism", "by", "deciding"),
    [("mcar", None, None), ("mar", "age", "age"), ("mnar", None, "noise")],
)
def test_gaps_depend_on_what_the_mechanism_says_and_on_nothing_else(mechanism, by, deciding):
    table = people(4000)
    gaps = whyfill.hide(table, 0.3, mechanism, columns=["noise"], by=by).isna()
    assert gaps.sum().loc[lambda count: count > 0].to_dict() == {"noise": 1200}
    for name in ("age", "noise", "children"):
        link = table[name].corr(gaps["noise"])
        assert link > 0.3 if name == deciding else abs(link) < 0.06


def test_mar_is_driven_by_a_whole_column_that_matters():
    table = people(2000).drop(columns="sector")
    gaps = whyfill.hide(table, 0.3, "mar", columns="income")["income"].isna()
    assert table["age"].corr(gaps) > 0.3
    assert whyfill.hide(table, 0.3, "mar").notna().all().sum() == 1


def test_the_rate_counts_known_cells_only():
    table = pd.DataFrame({"x": [1.0, np.nan] * 50})
    assert whyfill.hide(table, 0.2)["x"].count() == 40
    assert whyfill.hide(table, 0)["x"].count() == 50
    assert whyfill.hide(table, 1)["x"].count() == 0


def test_every_dtype_keeps_its_values():
    table = pd.DataFrame(
        {
            "huge": np.arange(20) + 2**60,
            "flag": [True, False] * 10,
            "kind": pd.Categorical(["a", "b"] * 10),
            "when": pd.date_range("2020-01-01", periods=20, tz="Europe/Oslo"),
            "count": pd.array(range(20), "Int8"),
        }
    )
    holed = whyfill.hide(table, 0.5, "mnar")
    assert holed.dtypes.tolist() == ["Int64", "boolean", *table.dtypes[2:]]
    for name, cells in holed.items():
        assert cells.count() == 10
        assert cells.dropna().tolist() == table[name][cells.notna()].tolist()


def test_polars_comes_back_as_polars():
    table = pl.from_pandas(people())
    holed = whyfill.hide(table, 0.25)
    assert holed.schema == table.schema
    assert holed.null_count().row(0) == (100,) * 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rate": 20}, "share from 0 to 1"),
        ({"mechanism": "random"}, "'mcar', 'mar', 'mnar'"),
        ({"columns": ["incme"]}, "Did you mean 'income'"),
        ({"by": "age"}, "add mechanism='mar'"),
        ({"mechanism": "mar", "rate": 0.9}, "Lower the rate"),
        ({"mechanism": "mar", "columns": ["age"], "by": "age"}, "outside `columns`"),
    ],
)
def test_bad_arguments_name_the_remedy(arguments, message):
    with pytest.raises(ValueError, match=message):
        whyfill.hide(people(), **arguments)


def test_mar_needs_a_second_column():
    with pytest.raises(ValueError, match="another column"):
        whyfill.hide(people()[["age"]], mechanism="mar")
