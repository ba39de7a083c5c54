import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import whyfill
from benchmarks.draws import coverage, energy_distance
from tests.evaluation.tables import people

pytestmark = pytest.mark.filterwarnings("error")


def orders(rows=600):
    rng = np.random.default_rng(0)
    zone = rng.integers(12, size=rows)
    placed = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(300, size=rows), "D")
    net, post = rng.integers(500, 9000, rows) / 100, rng.integers(100, 900, rows) / 100
    return pd.DataFrame(
        {
            "zone": pd.Categorical([f"Z{at}" for at in zone]),
            "depot": np.array(["north", "east", "south"])[zone % 3],
            "net": net,
            "post": post,
            "total": (net + post).round(2),
            "items": pd.array(10 * rng.integers(1, 40, rows), "Int64"),
            "placed": placed,
            "sent": placed + pd.to_timedelta(rng.integers(0, 9, rows), "D"),
        },
        index=rng.permutation(rows),
    )


def test_draws_keep_the_promises():
    truth = orders()
    holed = whyfill.hide(truth, 0.25)
    before = holed.copy()
    for drawn in whyfill.fit(holed).draw(holed, n=3):
        assert drawn.notna().all(axis=None)
        assert_frame_equal(drawn.mask(holed.isna()), before)
        assert (drawn["items"] % 10 == 0).all()
        assert drawn["items"].between(holed["items"].min(), holed["items"].max()).all()
        assert np.allclose(drawn["net"] + drawn["post"], drawn["total"])
        assert (drawn["sent"] >= drawn["placed"]).all()
        assert (drawn["sent"] == drawn["sent"].dt.normalize()).all()
        assert len(drawn[["zone", "depot"]].drop_duplicates()) == 12
    assert_frame_equal(holed, before)


@pytest.mark.parametrize("method", ["combined", "cascade"])
def test_draws_differ_from_each_other_and_follow_the_seed(method):
    holed = whyfill.hide(people())
    model = whyfill.fit(holed, method=method)
    first, second = model.draw(holed, n=2)
    assert (first["income"] != second["income"])[holed["income"].isna()].mean() > 0.9
    assert first["id"].isna().equals(holed["id"].isna())
    assert_frame_equal(first, model.draw(holed, n=1)[0])
    assert not first.equals(model.draw(holed, n=1, seed=1)[0])


def test_drawing_leaves_the_models_fills_as_they_were():
    holed = whyfill.hide(people())
    model = whyfill.fit(holed)
    model.draw(holed, n=1)
    assert_frame_equal(model.impute(holed).data, whyfill.impute(holed).data)


def test_a_disabled_source_reaches_its_target_through_no_other_draw():
    holed = whyfill.hide(people(), 0.4, columns=["income", "age"])
    swapped = holed.assign(sector=holed["sector"].map({"farm": "shop"}).fillna("farm"))
    model = whyfill.fit(holed)

    def same_incomes(model):
        first, second = (model.draw(rows, n=1)[0]["income"] for rows in (holed, swapped))
        return first.equals(second)

    assert not same_incomes(model)
    assert same_incomes(model.disable(source="sector", target="income"))


def test_gaps_of_one_row_are_drawn_together():
    rng = np.random.default_rng(0)
    x = rng.normal(size=1000)
    table = pd.DataFrame({"x": x, "y": x + rng.normal(0, 0.5, 1000), "z": rng.normal(size=1000)})
    table.loc[:299, ["x", "y"]] = np.nan
    drawn = whyfill.fit(table).draw(table, n=1)[0][:300]
    assert drawn["x"].corr(drawn["y"]) == pytest.approx(0.89, abs=0.05)
    assert drawn["y"].std() == pytest.approx(1.12, abs=0.15)


def test_heaps_rare_values_and_skew_keep_their_shares():
    rng = np.random.default_rng(0)
    x, group = rng.normal(size=4000), rng.integers(3, size=4000)
    truth = pd.DataFrame(
        {
            "x": x,
            "group": np.array(["a", "b", "c"])[group],
            "rain": np.maximum(x + rng.normal(size=4000), 0).round(2),
            "hours": np.where(rng.random(4000) < 0.4, 40, rng.integers(5, 70, 4000)),
            "rare": 1 * (rng.random(4000) < 0.03 + 0.05 * group),
            "cost": np.exp(0.5 * x + rng.normal(0, 0.6, 4000)),
        }
    )
    holed = truth.copy().astype({"hours": float, "rare": float})
    holed.loc[2000:, ["rain", "hours", "rare", "cost"]] = np.nan
    drawn = pd.concat(d[2000:] for d in whyfill.fit(holed, fill_all=True).draw(holed, n=6))
    seen = truth[:2000]
    for name, value, slack in (("rain", 0, 0.05), ("hours", 40, 0.05), ("rare", 1, 0.02)):
        share = (seen[name] == value).mean()
        assert (drawn[name] == value).mean() == pytest.approx(share, abs=slack)
    for name in ("rain", "cost"):
        assert drawn[name].mean() == pytest.approx(seen[name].mean(), rel=0.1)
        assert drawn[name].quantile(0.95) == pytest.approx(seen[name].quantile(0.95), rel=0.12)


def test_columns_that_nothing_predicts_keep_their_spread():
    rng = np.random.default_rng(0)
    alone = {
        "year": rng.integers(2007, 2010, 3000),
        "calls": rng.poisson(4, 3000),
        "town": [f"town {at}" for at in rng.integers(250, size=3000)],
    }
    for name, values in alone.items():
        holed = whyfill.hide(pd.DataFrame({name: values, "same": 1}), 0.5, columns=[name])
        drawn = whyfill.fit(holed, fill_all=True).draw(holed, n=1)[0][name][holed[name].isna()]
        shares = [cells.value_counts(normalize=True) for cells in (drawn, holed[name])]
        assert shares[0].sub(shares[1], fill_value=0).abs().max() < 0.08, name


def test_twins_that_are_both_missing_keep_their_spread():
    minutes = np.random.default_rng(0).normal(180, 50, 2000).round(1)
    holed = whyfill.hide(
        pd.DataFrame({"minutes": minutes, "charge": (0.17 * minutes).round(2)}), 0.3
    )
    drawn = pd.concat(t[holed.isna().all(axis=1)] for t in whyfill.fit(holed).draw(holed, n=4))
    assert drawn["minutes"].std() == pytest.approx(50, rel=0.12)


def test_a_curve_stays_a_curve():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 600)
    holed = whyfill.hide(pd.DataFrame({"x": x, "y": x**2 + rng.normal(0, 0.2, 600)}), columns="y")
    drawn = whyfill.fit(holed).draw(holed, n=1)[0][holed["y"].isna()]
    assert (drawn["y"] - drawn["x"] ** 2).std() < 0.3


def test_a_draw_is_nearer_the_truth_than_a_best_guess_is():
    truth = people(800).drop(columns="id")
    holed = whyfill.hide(truth, 0.3)
    model = whyfill.fit(holed)
    drawn, guessed = model.draw(holed, n=1)[0], model.impute(holed).data
    assert energy_distance(truth, drawn) < energy_distance(truth, guessed) / 2


@pytest.mark.parametrize("rows", [2, 3, 5, 9, 14, 30])
def test_tiny_tables_are_drawn_in_full(rows):
    holed = whyfill.hide(people(rows).drop(columns="id"), 0.3).assign(
        same=[None] + [1] * (rows - 1)
    )
    model = whyfill.fit(holed)
    for drawn in model.draw(holed, n=4):
        assert_frame_equal(drawn.isna(), model.impute(holed).data.isna())


@pytest.mark.parametrize("mechanism", ["mcar", "mar"])
def test_pooled_intervals_are_honest_where_one_fills_are_not(mechanism):
    # Few runs say little about coverage itself, which `benchmarks.draws` measures.
    found = coverage("x and y", mechanism, runs=80)
    assert (found["pooled"] >= 0.87).all()
    assert found["pooled"].mean() > found["one fill"].mean() + 0.05
    assert (found["bias"].abs() < 0.4 * found["std_error"]).all()
    assert (found["std_error"] / found["scatter"]).between(0.8, 1.25).all()
