import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal
from sklearn.impute import KNNImputer
from sklearn.metrics import f1_score, root_mean_squared_error

import whyfill
from tests.evaluation.tables import people

pytestmark = pytest.mark.filterwarnings("error")


class Spy:
    """An imputer that keeps what it was given and what it returned."""

    def __init__(self, fill=lambda holed: holed.ffill().bfill()):
        self.fill, self.given, self.returned = fill, [], []

    def __call__(self, holed):
        self.given.append(holed.copy())
        self.returned.append(self.fill(holed))
        return self.returned[-1]


def once(table, imputer, **options):
    return whyfill.evaluate(
        table, imputers={"mine": imputer}, method="combined", repeats=1, **options
    )


def mine(evaluation):
    return evaluation.scores.xs("mine", level="imputer")


def test_tells_the_columns_to_trust_from_the_others():
    table = people()
    evaluation = whyfill.evaluate(table)
    assert_frame_equal(table, people())
    assert evaluation.summary.index.tolist() == ["combined", "cascade", "mean or mode"]
    nrmse = evaluation.scores["nrmse"].unstack()
    assert "id" not in nrmse.index
    assert nrmse.loc["income", "combined"] < 0.5 < nrmse.loc["income", "mean or mode"]
    # A model that had seen the hidden cells would find each row's own among the similar rows.
    assert (nrmse.loc["noise"] > 0.85).all()
    assert 0.85 < evaluation.summary.loc["combined", "coverage"] < 0.98
    assert_frame_equal(evaluation.scores, whyfill.evaluate(table).scores)


def test_scores_agree_with_scikit_learn():
    def fill(holed):
        return holed.assign(children=holed["children"].interpolate() + 0.0).ffill().bfill()

    table, spy = people(), Spy(fill)
    scores = mine(once(table, spy, rate=0.3))
    hidden, filled = spy.given[0].isna(), spy.returned[0]

    def pair(name):
        return table[name][hidden[name]], filled[name][hidden[name]]

    assert scores["hidden"].tolist() == [120] * 5
    rmse = root_mean_squared_error(*pair("income"))
    assert scores.loc["income", "rmse"] == pytest.approx(rmse)
    assert scores.loc["income", "nrmse"] == pytest.approx(rmse / table["income"].std(), rel=0.002)
    assert scores.loc["sector", "f1"] == pytest.approx(f1_score(*pair("sector"), average="macro"))
    for name in ("sector", "age"):
        assert scores.loc[name, "wrong"] == np.not_equal(*pair(name)).sum()
    assert scores.loc["income", ["f1", "wrong", "coverage"]].isna().all()


def test_whole_numbers_are_rounded_before_they_are_judged():
    table = people()[["age", "children"]]
    scores = mine(once(table, lambda holed: holed.fillna(table + 0.3)))
    assert scores["rmse"].tolist() == pytest.approx([0.3, 0.3])
    assert scores["wrong"].tolist() == [0, 0]
    assert scores.loc["children", "f1"] == 1


def test_coverage_is_that_of_the_results_intervals():
    table, spy = people(), Spy(whyfill.impute)
    coverage = mine(once(table, spy, rate=0.3)).loc["income", "coverage"]
    cells = spy.returned[0].cells.query("column == 'income'")
    truth = table["income"].to_numpy()[cells["position"]]
    assert coverage == pytest.approx(((cells["low"] <= truth) & (truth <= cells["high"])).mean())


def test_leaving_cells_or_inventing_labels_earns_nothing():
    left = mine(once(people(), lambda holed: holed))
    assert left["left"].tolist() == left["hidden"].tolist()
    assert left.loc["sector", ["f1", "wrong_share"]].tolist() == [0, 1]
    assert left.loc["income", "nrmse"] > 0.7
    invented = mine(once(people(), lambda holed: holed.fillna({"sector": "other"})))
    assert invented.loc["sector", ["left", "f1", "wrong_share"]].tolist() == [0, 0, 1]


def test_dates_are_scored_in_days_and_a_whole_time_order_stays_whole():
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=200), "D")
    table = pd.DataFrame({"paid": days, "sum": rng.random(200)})
    evaluation = once(table, lambda h: h.fillna({"paid": table["paid"] + pd.Timedelta(days=2)}))
    assert mine(evaluation).loc["paid", "rmse"] == pytest.approx(2)
    assert evaluation.scores.loc[("paid", "combined"), "coverage"] > 0.6
    assert mine(once(table, Spy(), order_by="paid")).index.tolist() == ["sum"]


def test_pattern_copies_runs_and_cells_that_go_missing_together():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(1000, 3)).cumsum(axis=0), columns=list("abc"))
    table.loc[500:519, ["a", "b"]] = np.nan
    table = table.assign(day=pd.date_range("2020", periods=1000)).sample(frac=1, random_state=0)
    spy = Spy()
    once(table, spy, mechanism="pattern", order_by="day")
    hidden = (spy.given[0].isna() & table.notna()).sort_index()
    assert hidden.sum().to_dict() == pytest.approx({"a": 98, "b": 98, "c": 0, "day": 0}, abs=1)
    assert (hidden["a"] != hidden["b"]).sum() <= 2
    assert (hidden["a"].astype(int).diff() == 1).sum() <= 8


def test_options_reach_the_refits_and_markers_reach_no_imputer():
    table, spy = people().drop(columns="id"), Spy()
    table.loc[:40, "income"] = -1
    options = {"columns": ["income"], "na_values": [-1]}
    usual = once(table, spy, **options).scores["nrmse"]["income"]
    assert spy.given[0]["income"].min() > 0
    assert spy.given[0].drop(columns="income").notna().all(axis=None)
    blind = once(table, spy, disabled=[{"source": "sector"}], **options).scores["nrmse"]["income"]
    assert blind["combined"] > 2 * usual["combined"]


def test_takes_arrays_bare_functions_and_polars():
    table = pl.from_pandas(people()[["age", "income", "children"]])
    evaluation = whyfill.evaluate(table, imputers=KNNImputer().fit_transform, repeats=1)
    assert evaluation.summary.loc["fit_transform", "left"] == 0


def test_a_target_adds_accuracy_and_fidelity_from_training_rows_alone():
    table = people()
    oracle, zeros = Spy(lambda h: table.loc[h.index]), lambda h: h.fillna({"income": 0, "age": 0})
    imputers = {"oracle": oracle, "zeros": zeros}
    prediction = whyfill.evaluate(
        table, target="sector", imputers=imputers, rate=0.5, repeats=1
    ).prediction
    assert [len(holed) for holed in oracle.given] == [400, 280]
    assert oracle.given[1]["sector"].notna().all()
    assert prediction.loc["oracle"].tolist() == prediction.loc["nothing hidden"].tolist()
    assert prediction.loc["oracle", "accuracy"] > 0.9 > prediction.loc["zeros", "fidelity"]


def test_a_number_as_target_gets_r_squared_and_no_fidelity():
    holed = whyfill.hide(people(), 0.02)
    prediction = once(holed, Spy(), target="income").prediction
    assert prediction.loc["nothing hidden", "accuracy"] > 0.7
    assert prediction["fidelity"].isna().all()


def test_names_stay_text_in_the_chart():
    name = '"><img src=x> $a$'
    table = people().rename(columns={"income": name, "age": ("a", 1), "noise": 7})
    evaluation = whyfill.evaluate(table, imputers={"<i>": Spy()}, target="sector", repeats=1)
    page = evaluation._repr_html_()
    assert "<img" not in page and "<i>" not in page
    assert "&quot;&gt;&lt;img src=x&gt; $a$" in page
    assert name in repr(evaluation)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rate": 0}, "nothing to score"),
        ({"repeats": 0}, "number of rounds"),
        ({"mechanism": "pattern"}, "no gaps"),
        ({"columns": ["id"]}, "no column to evaluate"),
        ({"target": "id"}, "Cannot predict 'id'"),
        ({"target": "sectr"}, "Did you mean 'sector'"),
        ({"colums": []}, "Did you mean 'columns'"),
        ({"imputers": KNNImputer()}, "pass its fit_transform"),
        ({"imputers": {"combined": Spy()}}, "Two imputers"),
        ({"imputers": lambda holed: None}, "returned NoneType"),
        ({"imputers": lambda holed: holed.dropna()}, "of 400 rows"),
        ({"imputers": lambda holed: holed.drop(columns="age")}, "no column 'age'"),
        ({"imputers": lambda holed: holed.sort_values("noise")}, "rows in their order"),
    ],
)
def test_bad_arguments_name_the_remedy(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        whyfill.evaluate(people(), **arguments)
