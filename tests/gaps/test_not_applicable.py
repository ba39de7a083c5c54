"""Each kind of cell to leave, beside a look-alike that must be filled."""

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.gaps.tables import at_random, blank, both_methods, cities, gates, holed, people, smokers


def left(df, column, **options):
    return whyfill.impute(df, **options).data[column].isna()


@both_methods
def test_skip_logic_is_decided_cell_by_cell(method):
    df = smokers()
    df = blank(df, "cigarettes", at_random(df, 0.1))
    result, non_smokers = whyfill.impute(df, method=method), df["smoke"] == "No"
    assert result.data["cigarettes"].isna().equals(non_smokers)
    reason = f"missing in all {non_smokers.sum()} rows where smoke = No"
    assert result.summary.loc["cigarettes", ["left", "why"]].tolist() == [non_smokers.sum(), reason]
    explanation = result.explain(non_smokers.idxmax(), "cigarettes")
    assert (explanation.step, explanation.sources) == ("left", ("smoke",))
    assert explanation.terms[0].association == "NOT-APPLICABLE: smoke -> cigarettes"


def test_a_level_that_is_only_often_missing_is_filled():
    df = people()
    assert not left(
        blank(df, "cigarettes", (df["smoke"] == "No") & at_random(df, 0.7)), "cigarettes"
    ).any()


def test_one_stray_answer_does_not_open_a_gate():
    df = smokers()
    stray = (df["smoke"] == "No").idxmax()
    df.loc[stray, "cigarettes"] = 5
    assert left(df, "cigarettes").equals(df["cigarettes"].isna())
    assert whyfill.fit(df).check(df)[["row", "test"]].values.tolist() == [[stray, "not applicable"]]


def test_a_numeric_tail_is_left():
    df = people()
    df = blank(df, "income", (df["age"] < 15) | at_random(df, 0.05, seed=3))
    assert left(df, "income")[df["age"] != 15].equals((df["age"] < 15)[df["age"] != 15])


def test_gaps_that_thin_out_slowly_are_filled():
    df = people(2000)
    chance = 1 / (1 + np.exp((df["age"] - 30) / 4))
    assert not left(blank(df, "income", at_random(df, chance.to_numpy())), "income").any()


def test_several_gates():
    df = people(800)
    shut = (df["age"] < 16) | (df["region"] == "west")
    assert left(blank(df, "income", shut), "income").equals(shut)


@pytest.mark.parametrize("second", ["region == 'west'", "age > 50"])
def test_a_gate_of_two_conditions(second):
    df = people(800)
    shut = df.eval(f"smoke == 'No' and {second}")
    assert left(blank(df, "income", shut), "income").equals(shut)


def test_a_rare_gate_in_a_tall_table():
    df = people(60_000)
    df.loc[df.index[::1500], "region"] = "abroad"
    shut = df["region"] == "abroad"
    assert left(blank(df, "income", shut), "income").equals(shut)


@both_methods
def test_a_missing_gate_is_filled_first_and_agrees_with_its_row(method):
    df = smokers()
    df = blank(df, "smoke", at_random(df, 0.2))
    data = whyfill.impute(df, method=method).data
    assert data["smoke"].notna().all()
    assert data["cigarettes"].isna().equals(data["smoke"] == "No")


def test_opposite_columns_are_left_but_a_split_questionnaire_is_filled():
    df = people()
    paid = at_random(df, 0.5)
    df = df.assign(debit=df["income"].where(paid), credit=df["cigarettes"].where(~paid))
    ledger = df[["age", "debit", "credit"]]
    assert whyfill.impute(ledger).data.equals(ledger)
    assert whyfill.impute(ledger.set_axis(["age", "q1", "q2"], axis=1)).data.notna().all().all()


def test_the_alternative_to_an_optional_column_is_left_too():
    df = people()
    sampled = at_random(df, np.where(df["age"] > df["age"].median(), 0.45, 0.05))
    events = df[["age"]].assign(
        dose=df["income"].where(~sampled), level=df["cigarettes"].where(sampled)
    )
    assert whyfill.impute(events).data.equals(events)
    # The same gaps in rows of their own are ordinary.
    events["dose"] = df["income"].where(np.roll(~sampled, 7))
    assert whyfill.impute(events).data["dose"].notna().all()


@both_methods
def test_a_gate_is_listed_drawn_and_switched(method):
    df = smokers()
    model = whyfill.fit(df, method=method)
    (name,) = gates(model).index
    assert model.graph().has_edge("smoke", "cigarettes", key=name)
    for off in (
        model.disable(name),
        model.disable(kind="NOT-APPLICABLE"),
        model.disable(source="smoke"),
    ):
        assert off.impute(df).data["cigarettes"].notna().all()
    assert model.disable(name).enable(name).impute(df).data.equals(df)
    assert not left(df, "cigarettes", method=method, fill_all=True).any()


def test_a_gate_holds_for_each_new_row_alone():
    model, new = whyfill.fit(smokers()), holed(people(30, seed=5), 0.4)
    together = model.impute(new).data
    alone = pd.concat(model.impute(new.iloc[[at]]).data for at in range(len(new)))
    pd.testing.assert_frame_equal(together, alone)
    assert (
        together["cigarettes"].isna().equals(new["cigarettes"].isna() & (together["smoke"] == "No"))
    )


def test_draws_leave_the_same_cells():
    df = smokers()
    for drawn in whyfill.fit(df).draw(df, n=2):
        assert drawn["cigarettes"].isna().equals(df["smoke"] == "No")


@both_methods
def test_a_blank_that_means_none_is_left(method):
    df = people()
    df = blank(df, "income", at_random(df, 1 - 0.6 * (df["age"].to_numpy() / 80) ** 2 - 0.1))
    result = whyfill.impute(df, method=method)
    assert result.data.equals(df)
    assert "blank probably means none" in result.summary.loc["income", "why"]


@pytest.mark.parametrize("rate", [0.6, 0.9])
def test_a_column_blanked_at_random_is_filled(rate):
    df = people()
    assert not left(blank(df, "income", at_random(df, rate)), "income").any()


def test_predictable_gaps_are_filled_if_they_are_a_minority():
    df = people()
    assert not left(blank(df, "income", at_random(df, df["age"].to_numpy() / 120)), "income").any()


def test_a_sparse_table_is_filled():
    df = people(1000)
    for seed, name in enumerate(["smoke", "region", "cigarettes", "income"]):
        df = blank(df, name, at_random(df, 0.3 + df["age"].to_numpy() / 150, seed + 1))
    assert whyfill.impute(df).data.notna().all().all()


def test_tick_boxes_and_remarks_are_left_but_constants_are_filled():
    df = people()
    df = df.assign(
        member="Yes",
        notes=df["region"][::-1].set_axis(df.index).where(at_random(df, 0.3, 2)),
        country="NZ",
    )
    df = blank(df, ["member", "country"], at_random(df, 0.3))
    summary = whyfill.impute(df).summary
    assert summary.loc[["member", "notes"], "filled"].tolist() == [0, 0]
    assert summary.loc["country", "left"] == 0


def with_outcomes(count):
    df, rng = people(), np.random.default_rng(7)
    names = [f"outcome_{at}" for at in range(count)]
    df[names] = rng.normal(size=(len(df), count)).round(2)
    return df, names


@both_methods
def test_rows_where_nothing_happened_are_left(method):
    df, names = with_outcomes(4)
    cancelled = at_random(df, 0.1)
    df = blank(blank(df, names, cancelled), names[0], at_random(df, 0.05, seed=2))
    data = whyfill.impute(df, method=method).data
    assert (data[names].isna().to_numpy() == cancelled[:, None]).all()


def test_an_event_is_known_by_its_time_among_other_gaps():
    df, names = with_outcomes(3)
    df["departed"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(df["income"], "min")
    cancelled = at_random(df, 0.1, seed=4)
    df = blank(holed(df, 0.04), [*names, "departed"], cancelled)
    assert left(df, "departed").tolist() == cancelled.tolist()


def test_a_pair_that_goes_missing_together_is_filled():
    df, names = with_outcomes(2)
    assert whyfill.impute(blank(df, names, at_random(df, 0.1))).data.notna().all().all()


def test_an_outage_of_every_sensor_is_filled():
    walks = np.random.default_rng(0).normal(size=(500, 5)).cumsum(axis=0).round(2)
    df = pd.DataFrame(walks, pd.date_range("2024-01-01", periods=500, freq="h"))
    df.iloc[5:-5:9] = np.nan
    assert whyfill.impute(df).data.notna().all().all()


@both_methods
@pytest.mark.parametrize("era", ["date < '2016-03-01'", "date > '2018-10-01'"])
def test_an_era_without_measuring_is_left(method, era):
    df = cities()
    shut = df.eval(f"city == 'Bree' and {era}")
    df = blank(df, "sales", shut | (df["date"] == "2017-06-01"))
    model = whyfill.fit(df, method=method)
    assert model.impute(df).data["sales"].isna().equals(shut)
    assert model.impute(df[shut].head(1)).data["sales"].isna().all()
    later = df[shut].head(1).assign(date=pd.Timestamp("2021-01-01"))
    assert model.impute(later).data["sales"].notna().all()


def test_an_era_of_a_series_that_the_index_names():
    df = cities().set_index(["city", "date"])
    shut = df.eval("city == 'Cork' and date < '2016-03-01'")
    model = whyfill.fit(blank(df, "sales", shut))
    backwards = blank(df, "sales", shut)[::-1]
    assert model.impute(backwards).data["sales"].isna().tolist() == shut.tolist()[::-1]


@pytest.mark.parametrize("run", ["'2016-01-01' < date < '2018-03-01'", "date < '2015-06-01'"])
def test_an_inner_run_or_a_short_leading_one_is_filled(run):
    df = cities()
    assert not left(blank(df, "sales", df.eval(f"city == 'Bree' and {run}")), "sales").any()


def test_a_month_long_outage_is_not_skip_logic():
    days = pd.date_range("2023-01-01", periods=365)
    level = np.random.default_rng(0).normal(size=365).cumsum().round(1)
    df = pd.DataFrame({"date": days, "month": days.month_name(), "level": level})
    assert not left(blank(df, "level", days.month == 3), "level").any()


def countries():
    numbers = np.arange(30).repeat(12)
    return pd.DataFrame(
        {
            "country": [f"country {n}" for n in numbers],
            "code": [f"C{n}" for n in numbers],
            "continent": [f"continent {n % 4}" for n in numbers],
            "area": 1000.0 + 37 * numbers,
        }
    )


def test_a_missing_code_is_not_taken_from_another_subject():
    df = countries()
    shut = df["country"] == "country 7"
    assert left(blank(df, "code", shut | at_random(df, 0.1)), "code").equals(shut)


def test_a_missing_fact_about_a_subject_is_filled():
    df = countries()
    unknown = df["country"].isin(["country 7", "country 9", "country 20"])
    assert whyfill.impute(blank(df, ["continent", "area"], unknown)).data.notna().all().all()


@pytest.mark.parametrize("mechanism", ["mcar", "mar", "mnar"])
@pytest.mark.parametrize("rate", [0.1, 0.4])
def test_hidden_cells_raise_no_gate(mechanism, rate):
    for seed in range(4):
        df = whyfill.hide(people(600, seed), rate, mechanism, seed)
        assert whyfill.diagnose(df)["not_applicable"].sum() == 0


def test_a_customers_id_is_never_guessed_but_a_shops_is():
    df = people().assign(customer_id=np.arange(400) // 3 * 7.0, shop_id=np.arange(400) % 5 * 1.0)
    gaps = at_random(df, 0.1)
    summary = whyfill.impute(blank(df, ["customer_id", "shop_id"], gaps)).summary
    assert summary.loc[["customer_id", "shop_id"], "left"].tolist() == [gaps.sum(), 0]


def test_steep_slopes_in_small_tables_are_no_cliffs():
    rng = np.random.default_rng(0)
    for x in rng.normal(size=(40, 300)):
        y = np.where(
            rng.random(300) < 1 / (1 + np.exp(2.4 - 3 * x)), np.nan, x + rng.normal(size=300)
        )
        assert whyfill.diagnose(pd.DataFrame({"x": x, "y": y}))["not_applicable"].sum() == 0
