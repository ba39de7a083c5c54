"""Each of the six associations is recovered, with the error that independent refits give."""

import numpy as np
import pandas as pd
import pytest

from tests.cascade.planted import ROWS, ask, birds, fit, generator, parcels, tariffs, tickets, used

pytestmark = pytest.mark.filterwarnings("error")


def leave_one_out(frame, guess):
    """Call guess(other rows, row) for each row."""
    return np.array([guess(frame.drop(row.Index), row) for row in frame.itertuples()])


def rms(misses):
    return np.sqrt(np.mean(np.square(misses)))


@pytest.mark.parametrize("coefficients", [(3, 2), (1, -2, 0.5), (5, 1, 0, -0.25)])
def test_num_num_recovers_a_polynomial_of_the_right_degree(coefficients):
    rng = generator()
    x = rng.uniform(-4, 6, 80)
    frame = pd.DataFrame({"x": x, "y": np.polyval(coefficients[::-1], x) + rng.normal(0, 0.1, 80)})
    model, degree = fit(frame), len(coefficients) - 1
    found, curve = model.associations.loc["NUM-NUM: x -> y"], model.details("NUM-NUM: x -> y")

    assert found["description"].count("×") == degree
    assert curve["y"].to_numpy() == pytest.approx(
        np.polyval(coefficients[::-1], curve["x"]), abs=0.2
    )
    held_out = leave_one_out(
        frame, lambda rest, row: np.polyval(np.polyfit(rest["x"], rest["y"], degree), row.x)
    )
    assert found["error"] == pytest.approx(rms(held_out - frame["y"]))
    assert found["support"] == 80


@pytest.mark.parametrize(
    ("low", "relation", "spelled"),
    [
        (0, lambda x: 32 + 1.8 * x, "y = 32 + 1.8 × x"),
        (0, lambda x: -2 * x, "y = −2 × x"),
        (1990, lambda x: 7 + (x - 2000) ** 2, "y = 7 + 1 × (x − 2000)²"),
    ],
)
def test_a_polynomial_is_spelled_so_that_it_can_be_worked_by_hand(low, relation, spelled):
    x = generator().permutation(np.linspace(low, low + 20, 50))
    listed = fit(pd.DataFrame({"x": x, "y": relation(x)})).associations
    assert listed.loc["NUM-NUM: x -> y", "description"] == spelled


def test_a_curve_is_not_followed_beyond_the_range_it_was_learned_on():
    x = generator().uniform(-1, 2, 100)
    frame = pd.DataFrame({"x": x, "y": x**3 - 3 * x})
    model = fit(frame)
    assert ask(model, frame, "y", x=-3.0).value == ask(model, frame, "y", x=x.min()).value


def test_cat_num_holds_each_levels_range_mean_and_distribution():
    rng = generator()
    frame = pd.DataFrame(
        {
            "kind": np.repeat(["bell", "flat", "skewed"], 1000),
            "size": np.r_[
                rng.normal(0, 2, 1000), rng.uniform(20, 30, 1000), rng.exponential(9, 1000)
            ],
        }
    )
    table = fit(frame).details("CAT-NUM: kind -> size").sort_index()

    expected = frame.groupby("kind")["size"].agg(["count", "min", "max", "mean"])
    assert table[expected.columns].to_numpy() == pytest.approx(expected.to_numpy())
    families = [name.partition("(")[0] for name in table["distribution"]]
    assert families[:2] == ["normal", "uniform"]
    assert families[2] in ("exponential", "gamma")
    assert (table["error"] < 0.05).all()


def test_cat_num_is_judged_on_held_out_rows_in_both_directions():
    frame = birds().head(60)[["species", "wing"]]
    listed = fit(frame).associations

    means = leave_one_out(
        frame, lambda rest, row: rest["wing"][rest["species"] == row.species].mean()
    )
    assert listed.loc["CAT-NUM: species -> wing", "error"] == pytest.approx(
        rms(means - frame["wing"])
    )

    def by_range(rest, row):
        ranges = rest.groupby("species")["wing"].agg(["min", "max", "mean"])
        holding = ranges[(ranges["min"] <= row.wing) & (row.wing <= ranges["max"])]
        return (holding["mean"] - row.wing).abs().idxmin() if len(holding) else mode

    mode = frame["species"].mode()[0]
    wrong = leave_one_out(frame, by_range) != frame["species"]
    assert listed.loc["CAT-NUM: wing -> species", "error"] == pytest.approx(wrong.mean())


def test_cat_cat_holds_the_frequencies_for_each_level():
    frame = birds()
    model = fit(frame)
    expected = pd.crosstab(frame["island"], frame["species"], normalize="index")
    table = model.details("CAT-CAT: island -> species").loc[expected.index, expected.columns]
    assert table.to_numpy() == pytest.approx(expected.to_numpy())
    wrong = frame["island"].map(expected.idxmax(axis=1)) != frame["species"]
    found = model.associations.loc["CAT-CAT: island -> species"]
    assert (found["error"], found["support"]) == (pytest.approx(wrong.mean()), ROWS)


def test_a_row_does_not_vote_for_itself():
    # Left out, each row of "tied" finds the other label in the lead.
    pairs = [("a", "x")] * 20 + [("b", "y")] * 19 + [("tied", "x"), ("tied", "y")] * 2
    listed = fit(pd.DataFrame(pairs, columns=["key", "label"])).associations
    assert listed.loc["CAT-CAT: key -> label", "error"] == pytest.approx(4 / 43)


def test_cat_text_recovers_each_levels_usual_text():
    frame = tickets()
    model = fit(frame)
    assert model.columns.loc["reply", "type"] == "TEXT"
    assert model.associations.loc["CAT-TEXT: team -> reply", "error"] == pytest.approx(
        0.3, abs=0.05
    )
    usual = model.details("CAT-TEXT: team -> reply").idxmax(axis=1)
    assert usual.to_dict() == {f"team {chr(65 + at)}": f"form {at}" for at in range(10)}


def test_cat_num_num_recovers_each_levels_slope():
    frame = tariffs()[["tariff", "usage", "cost"]]
    model = fit(frame).disable(kind="NUM-NUM")
    found = model.associations.loc["CAT-NUM-NUM: tariff, usage -> cost"]
    assert (found["error"], found["support"]) == (pytest.approx(1, abs=0.1), ROWS)
    for tariff, rate in {"a": 1, "b": 2, "c": 4}.items():
        value = ask(model, frame, "cost", tariff=tariff, usage=50.0).value
        assert value == pytest.approx(50 * rate, abs=0.3)
    assert sorted(model.details(found.name).index) == ["a", "b", "c"]


def test_cat_num_num_must_say_more_than_either_source_alone():
    frame = tariffs()[["tariff", "usage"]]
    frame["cost"] = 2 * frame["usage"] + generator().normal(size=ROWS)
    assert set(fit(frame).associations["kind"]) == {"NUM-NUM"}


def test_date_date_recovers_the_difference():
    model = fit(parcels())
    found = model.associations.loc["DATE-DATE: ordered -> delivered"]
    assert found["description"] == "delivered is usually 4 days after ordered"
    assert (found["error"], found["support"]) == (pytest.approx(2**0.5, abs=0.1), ROWS)
    assert model.details(found.name)["difference"].dt.days.tolist() == [2, 4, 6]


def test_support_counts_the_rows_that_have_both_columns():
    frame = tariffs()
    frame.loc[:99, "meter"] = frame.loc[50:149, "cost"] = np.nan
    assert fit(frame).associations.loc["NUM-NUM: meter -> cost", "support"] == ROWS - 150


def test_noise_and_near_identifiers_make_no_association():
    rng = generator()
    frame = pd.DataFrame(rng.normal(size=(ROWS, 4))).assign(
        coin=rng.choice(["heads", "tails"], ROWS),
        die=rng.integers(1, 7, ROWS),
        pair=pd.Categorical(rng.permutation(ROWS) // 2),
    )
    assert fit(frame).associations.empty


def test_a_wild_outlier_neither_bends_a_curve_nor_serves_as_a_source():
    frame = tariffs()[["meter", "cost"]]
    frame.loc[0, "meter"] = 1e7
    model = fit(frame)
    assert ask(model, frame, "cost", meter=50.0).value == pytest.approx(100, abs=2)
    explanation = ask(model, frame, "cost", meter=1e7)
    assert used(explanation) is None
    assert "wild outlier" in explanation.skipped[0].reason
