"""Fills that build on fills, their uncertainty, and large tables."""

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.cascade.planted import ROWS, ask, birds, fit, generator, skipped, tariffs, used

pytestmark = pytest.mark.filterwarnings("error")


def row_of(frame, **given):
    return pd.DataFrame([given]).reindex(columns=list(frame))


def test_categorical_columns_are_filled_first_and_the_fewest_valued_before_the_rest():
    frame = birds().assign(large=lambda f: f["mass"] > 120)
    order = fit(frame).order
    assert order[0] == "large"
    assert set(order[-2:]) == {"wing", "mass"}


def test_a_fill_serves_as_a_source_for_the_next():
    frame = tariffs()[["tariff", "meter", "cost"]]
    model = fit(frame)
    first, second = model.order[1:]
    result = model.impute(row_of(frame, tariff="c"))
    explanation = result.explain(0, second)
    assert used(explanation) == f"NUM-NUM: {first} -> {second}"
    assert explanation.sources == ("tariff",)
    assert f"after filling {first}" in str(explanation)
    direct = ask(model, frame, second, **{first: result.data.loc[0, first]})
    assert explanation.value == direct.value
    assert explanation.high - explanation.low > 5 * (direct.high - direct.low)


def test_a_plain_mean_is_no_source():
    frame = tariffs()[["meter", "cost"]]
    model = fit(frame)
    first, second = model.order
    explanation = model.impute(row_of(frame)).explain(0, second)
    assert skipped(explanation) == {f"NUM-NUM: {first} -> {second}": f"{first} is missing"}


def test_a_disabled_source_does_not_arrive_through_another_fill():
    frame = tariffs()[["tariff", "meter", "cost"]]
    model = fit(frame)
    first, second = model.order[1:]
    model = model.disable(source="tariff", target=second)
    assert model.order[1] == first
    fills = pd.concat([model.impute(row_of(frame, tariff=tariff)).data for tariff in "ac"])
    assert fills[first].nunique() == 2
    assert fills[second].nunique() == 1


@pytest.mark.parametrize("table", [tariffs, birds])
def test_intervals_and_probabilities_are_about_right(table):
    truth = table()
    cells = fit(frame := whyfill.hide(truth, 0.3, seed=1)).impute(frame).cells
    cells["truth"] = [truth.loc[at] for at in zip(cells["row"], cells["column"], strict=True)]
    numbers, labels = cells[cells["low"].notna()], cells[cells["probability"].notna()]
    # Each margin is about three standard errors of the few hundred cells.
    covered = (numbers["low"] <= numbers["truth"]) & (numbers["truth"] <= numbers["high"])
    assert covered.mean() == pytest.approx(0.9, abs=0.05)
    right = labels["value"] == labels["truth"]
    assert right.mean() == pytest.approx(labels["probability"].mean(), abs=0.1)


def test_expected_error_follows_the_toggles():
    frame = tariffs()
    model = fit(frame)
    best = model.associations.loc["NUM-NUM: meter -> cost", "error"]
    assert model.expected_error("cost")[0] == pytest.approx(best)
    error, plain = model.disable(target="cost").expected_error("cost")
    assert error == plain == pytest.approx(frame["cost"].std(ddof=0))


def test_a_wide_table_finds_its_few_relations():
    rng = generator()
    frame = pd.DataFrame(rng.normal(size=(ROWS, 150))).add_prefix("n")
    frame = frame.join(pd.DataFrame(rng.choice(list("abc"), (ROWS, 40))).add_prefix("c"))
    frame["bowl"] = frame["n77"] ** 2 + rng.normal(0, 0.1, ROWS)
    frame["shifted"] = 3 * (frame["c33"] == "b") + rng.normal(size=ROWS)
    frame["echo"] = frame["c21"].str.upper()
    found = set(fit(frame).associations.query("strength > 0.3").index)
    assert {
        "NUM-NUM: n77 -> bowl",
        "CAT-NUM: c33 -> shifted",
        "CAT-CAT: c21 -> echo",
    } <= found


def test_thousands_of_levels_are_all_learned():
    rng = generator()
    shop = rng.integers(0, 2500, 60_000)
    truth = pd.DataFrame(
        {"shop": pd.Categorical(shop), "town": pd.Categorical(shop // 2), "rent": shop % 97 + 0.5}
    )
    frame = whyfill.hide(truth, 0.1, columns=["town", "rent"])
    filled = fit(frame).disable(source="rent").impute(frame).data
    pd.testing.assert_frame_equal(filled, truth)


def test_sources_name_a_column_that_decides_whether_a_disabled_one_is_reached():
    frame, rng = birds()[["species", "mass", "island"]], generator()
    forms = [f"form {number}" for number in rng.integers(0, 60, len(frame))]
    frame["note"] = np.where(rng.random(len(frame)) < 0.7, "seen a " + frame["species"], forms)
    model = fit(frame).disable(source="island", target="note")
    rows = pd.DataFrame({"mass": [80.0, 230.0], "island": "west"}).reindex(columns=list(frame))
    first, second = (model.impute(rows).explain(row, "note") for row in (0, 1))
    assert first.value != second.value
    assert first.sources == second.sources == ("mass",)
