import inspect
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import estimator_checks

import whyfill
from tests.pipelines.tables import orders
from whyfill.sklearn import Imputer

NUMBERS = ["seats", "price", "total", "rating"]


@estimator_checks.parametrize_with_checks(
    [Imputer(), Imputer(method="cascade", add_indicator=True)]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_global_output_transform_pandas",
    ],
)
def test_scikit_learns_checks_of_names_and_output(check):
    getattr(estimator_checks, check)("Imputer", Imputer(add_indicator=True))


def test_it_takes_every_option_of_fit():
    options = set(inspect.signature(whyfill.fit).parameters) - {"df", "unknown"}
    assert set(Imputer().get_params()) == options | {"add_indicator"}


@pytest.mark.parametrize("method", ["combined", "cascade"])
def test_fills_are_those_of_the_pandas_call(method):
    old, new = orders(), orders(seed=1)
    options = {"method": method, "disabled": [{"source": "plan"}], "seed": 3}
    model, imputer = whyfill.fit(old, fill_all=True, **options), clone(Imputer(**options))
    pd.testing.assert_frame_equal(imputer.fit_transform(old), model.impute(old).data)
    pd.testing.assert_frame_equal(imputer.transform(new), model.impute(new).data)
    pd.testing.assert_frame_equal(
        pickle.loads(pickle.dumps(imputer)).transform(new), model.impute(new).data
    )


def test_an_array_gets_the_fills_of_a_frame_and_is_not_changed():
    array = orders()[NUMBERS].to_numpy()
    before, filled = array.copy(), Imputer().fit_transform(array)
    np.testing.assert_array_equal(filled, whyfill.impute(pd.DataFrame(array), fill_all=True).data)
    np.testing.assert_array_equal(array, before)
    assert filled.flags.writeable


def test_a_list_of_labels_and_numbers_keeps_its_gaps_and_types():
    filled = Imputer().fit_transform([["a", 1], ["b", 5]] * 5 + [[np.nan, 5], ["a", np.nan]])
    assert filled[-2:].tolist() == [["b", 5], ["a", 1]]


def test_cells_that_whyfill_would_leave_are_filled():
    frame = orders().assign(invoice=lambda f: [f"INV-{at}" if at % 9 else None for at in f.index])
    assert whyfill.impute(frame).data["invoice"].isna().any()
    assert Imputer().fit_transform(frame).notna().all(axis=None)


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.from_pandas, np.asarray])
@pytest.mark.parametrize("output", ["default", "pandas", "polars"])
def test_indicators_mark_the_columns_that_had_gaps_in_fit(kind, output):
    old, new = orders()[NUMBERS], orders(seed=1)[NUMBERS].assign(price=np.nan)
    new.loc[0, "rating"] = -999
    imputer = Imputer(add_indicator=True, na_values=[-999]).set_output(transform=output)
    out = np.asarray(imputer.fit(kind(old)).transform(kind(new)), dtype=float)
    gappy = ["seats", "total", "rating"]
    assert list(imputer.get_feature_names_out(NUMBERS)[4:]) == [
        f"missingindicator_{n}" for n in gappy
    ]
    np.testing.assert_array_equal(out[:, 4:], new[gappy].isna() | (new[gappy] == -999))
    assert (out[:, :4] > 0).all()


def test_polars_in_and_pandas_out_keeps_the_types():
    frame = orders()
    out = Imputer().set_output(transform="pandas").fit_transform(pl.from_pandas(frame))
    assert out["total"].dtype == float
    np.testing.assert_array_equal(out["total"], Imputer().fit_transform(frame)["total"])


def test_a_grid_search_over_a_mixed_table():
    frame = orders()
    encode = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["city", "plan"]),
        ("passthrough", make_column_selector(dtype_include="number")),
    )
    search = GridSearchCV(
        make_pipeline(Imputer(), encode, Ridge()),
        {"imputer__method": ["combined", "cascade"]},
        cv=2,
        error_score="raise",
    )
    assert search.fit(frame.drop(columns="price"), frame["price"]).best_score_ > 0.8
