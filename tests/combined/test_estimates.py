"""Each part of the combined method recovers the relation that it is there for.

Bounds are multiples of the planted noise, which no imputer can beat.
"""

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.combined.planted import generator, holed, recovered, rmse, row

ROWS = 1200


def kinds(result, column):
    position = int(np.flatnonzero(result.missing[column])[0])
    terms = result.explain(position=position, column=column).terms
    return {term.association.split(":")[0] for term in terms if term.association}


def test_effects_of_several_sources_add_up_and_are_the_planted_ones():
    rng = generator()
    truth = pd.DataFrame({"a": rng.normal(size=ROWS), "b": rng.normal(size=ROWS)})
    truth["group"] = rng.choice(["low", "high"], ROWS)
    noise = rng.normal(0, 0.3, ROWS)
    truth["y"] = 3 * truth.a - 2 * truth.b + 4 * (truth.group == "high") + noise
    explanation = whyfill.fit(truth).impute(row(truth, a=1, b=1, group="high")).explain(0, "y")
    effects = {term.description: term.effect for term in explanation.terms}
    assert next(iter(effects)) == "a = 1"
    for described, planted in {"a = 1": 3, "b = 1": -2, "group = high": 2}.items():
        assert effects[described] == pytest.approx(planted, abs=0.25)
    assert explanation.baseline + sum(effects.values()) == pytest.approx(explanation.value)


def test_a_bend_is_followed_without_similar_rows():
    rng = generator()
    x = rng.uniform(-2, 2, ROWS)
    truth = pd.DataFrame({"x": x, "y": np.abs(x) + rng.normal(0, 0.1, ROWS)})
    assert rmse(*recovered(truth, "y", disabled=[{"kind": "SIMILAR"}])[1:]) < 0.12


def test_each_group_has_its_own_slope():
    rng = generator()
    group, x = rng.integers(3, size=ROWS), rng.normal(size=ROWS)
    y = np.array([0, 1, 4])[group] * x + rng.normal(0, 0.2, ROWS)
    truth = pd.DataFrame({"group": np.array(list("abc"))[group], "x": x, "y": y + group})
    result, fills, true = recovered(truth, "y", disabled=[{"kind": "SIMILAR"}])
    assert rmse(fills, true) < 0.35
    assert "CAT-NUM-NUM" in kinds(result, "y")


def test_similar_rows_catch_what_is_not_additive_and_are_named():
    rng = generator()
    a, b = rng.uniform(0, 3, (2, ROWS))
    truth = pd.DataFrame({"a": a, "b": b, "y": np.sin(a * b) + rng.normal(0, 0.05, ROWS)})
    result, fills, true = recovered(truth, "y")
    assert rmse(fills, true) < 0.1
    assert rmse(*recovered(truth, "y", disabled=[{"kind": "SIMILAR"}])[1:]) > 0.3
    explanation = result.explain(fills.index[0], "y")
    apart = truth.loc[list(explanation.similar), ["a", "b"]] - truth.loc[fills.index[0], ["a", "b"]]
    assert np.abs(apart).max(axis=None) < 0.5


def test_a_stand_in_serves_where_the_best_source_is_missing():
    rng = generator()
    best = rng.normal(size=ROWS)
    truth = pd.DataFrame({"best": best, "proxy": best + rng.normal(0, 0.3, ROWS)})
    truth["y"] = best + rng.normal(0, 0.1, ROWS)
    filled = whyfill.fit(holed(truth)).impute(truth.assign(best=np.nan, y=np.nan)).data
    assert rmse(filled.y, truth.y) < 0.34


def test_a_column_that_nothing_predicts_gets_its_mean():
    truth = pd.DataFrame(generator().normal(50, 10, (ROWS, 8))).add_prefix("x")
    result = whyfill.impute(holed(truth))
    fills = result.data[result.filled]
    assert fills.std().max() < 1.5
    assert (fills.nunique() == 1).sum() >= 5


def test_small_values_of_a_skewed_column_stay_in_proportion():
    rng = generator()
    size = rng.lognormal(8, 2.5, 300)
    truth = pd.DataFrame({"size": size, "users": 0.3 * size * rng.lognormal(0, 0.3, 300)})
    result, fills, true = recovered(truth, "users")
    assert np.abs(np.log(fills / true)).quantile(0.95) < 1
    smallest = result.cells.set_index("row").loc[true.idxmin()]
    assert smallest["high"] < 10 * true.min()


def test_a_wild_outlier_does_not_bend_the_other_fills():
    rng = generator()
    x = rng.normal(10, 2, ROWS)
    truth = pd.DataFrame({"x": x, "y": x + rng.normal(0, 0.2, ROWS)})
    truth.loc[0, "y"] = 5000
    assert rmse(*recovered(truth, "y")[1:]) < 0.23


@pytest.mark.parametrize("levels", [30, 150, 2000])
def test_a_category_of_many_levels_is_a_source_and_a_target(levels):
    rng = generator()
    item = rng.integers(levels, size=max(ROWS, 8 * levels))
    traits = rng.normal(size=(levels, 5))[item] + rng.normal(0, 0.05, (len(item), 5))
    truth = pd.DataFrame(traits).add_prefix("x").assign(item=[f"item {i}" for i in item])
    assert rmse(*recovered(truth, "x0")[1:]) < 0.15
    _, fills, true = recovered(truth, "item")
    assert (fills == true).mean() > 0.85


def test_a_date_follows_its_related_date_by_a_lag_that_depends_on_other_columns():
    rng = generator()
    express = rng.random(ROWS) < 0.5
    ordered = pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(0, 700, ROWS), "D")
    lag = np.where(express, 1, 9) + rng.integers(0, 2, ROWS)
    truth = pd.DataFrame({"ordered": ordered, "express": express})
    truth["delivered"] = ordered + pd.to_timedelta(lag, "D")
    for column in ("delivered", "ordered"):
        result, fills, true = recovered(truth, column)
        assert (fills - true).abs().max() <= pd.Timedelta(days=1)
        assert "DATE-DATE" in kinds(result, column)


def test_durations_and_ordered_categories_are_sources_and_targets():
    rng = generator()
    minutes = rng.integers(1, 120, ROWS)
    grade = pd.cut(minutes + rng.normal(0, 2, ROWS), 3, labels=["short", "usual", "long"])
    truth = pd.DataFrame({"took": pd.to_timedelta(minutes, "min"), "grade": grade})
    _, fills, true = recovered(truth, "grade")
    assert (fills == true).mean() > 0.93
    _, fills, true = recovered(truth, "took")
    assert (fills - true).abs().max() < pd.Timedelta(minutes=30)


def test_sorting_the_rows_does_not_raise_the_error():
    rng = generator()
    x = rng.uniform(0, 10, 20_000)
    truth = pd.DataFrame({"x": x, "y": np.sin(x) + x + rng.normal(0, 0.2, len(x))})
    gappy = holed(truth, ["y"])
    shuffled, ordered = (whyfill.impute(t).data.y for t in (gappy, gappy.sort_values("x")))
    assert rmse(ordered, truth.y) < 1.02 * rmse(shuffled, truth.y)


def test_more_columns_than_rows_are_not_overfitted():
    rng = generator()
    factor = rng.normal(size=(50, 1))
    truth = pd.DataFrame(factor + rng.normal(0, 0.4, (50, 70)))
    result = whyfill.impute(holed(truth, rate=0.1))
    hidden = result.missing.to_numpy()
    assert rmse(result.data.to_numpy()[hidden], truth.to_numpy()[hidden]) < 0.55


def test_a_column_that_spans_many_powers_of_ten_keeps_its_small_values():
    rng = generator()
    total = rng.random(400) < 0.5
    before = rng.lognormal(np.where(total, 26, 5), 1)
    truth = pd.DataFrame({"before": before, "after": before * rng.lognormal(0, 0.1, 400)})
    _, fills, true = recovered(truth, "after")
    assert np.abs(np.log(fills / true)).max() < 0.7


def test_an_estimate_past_the_observed_range_still_has_an_interval():
    rng = generator()
    x = rng.uniform(0, 10, ROWS)
    frame = pd.DataFrame({"x": x, "y": x + rng.normal(0, 0.3, ROWS)})
    explanation = whyfill.fit(frame).impute(row(frame, x=15)).explain(0, "y")
    assert explanation.low < explanation.value == explanation.high == pytest.approx(frame.y.max())


def test_a_part_stays_in_its_observed_range_beside_a_smaller_whole():
    rng = generator()
    whole = rng.lognormal(12, 1.5, 300).round()
    frame = pd.DataFrame({"whole": whole, "part": (whole * rng.uniform(0.5, 1, 300)).round(-2)})
    frame.loc[0, ["whole", "part"]] = 500, 464
    assert whyfill.fit(frame).impute(row(frame, whole=48)).data.loc[0, "part"] == 464


@pytest.mark.parametrize("column", ["count", "label"])
def test_a_fill_with_no_evidence_says_so(column):
    rng = generator()
    frame = pd.DataFrame({"count": rng.integers(0, 40, 200), "label": rng.choice(list("abc"), 200)})
    explanation = whyfill.fit(frame).impute(row(frame)).explain(0, column)
    assert str(explanation).endswith("nothing in the row says more.")
