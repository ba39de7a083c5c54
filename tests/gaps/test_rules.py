"""What rules do to fills. `DataFrame.eval` is the independent judge of whether they hold."""

import pickle

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.gaps.tables import at_random, blank, both_methods, holed, orders, people, smokers
from whyfill import constant, leave, require


def impute(df, *rules, **options):
    return whyfill.impute(df, rules=rules, **options)


@both_methods
@pytest.mark.parametrize(
    "condition",
    [
        "qty > 15",
        "0 <= qty <= falls",
        "qty < 3 or qty > 17",
        "~(5 < qty < 16) & qty != 5",
        "qty in [3, 25]",
        "qty not in [9, 10, 11]",
        "qty % 7 == 0",
        "abs(qty - 10) >= 6",
        "qty * qty < 10",
        "qty ** 2 > 900",
        "qty + 0.5 * qty >= 60",
        "1 / qty > 0.4",
        "log(qty) > 2.8",
        "sqrt(qty) < falls + 1.5",
        "qty * price > 1000",
        "qty.between(2, 4)",
        "qty.isin([1, 2])",
        "price > 49.5",
        "price < -falls",
        "care in ['home', 'clinic']",
        "care == ['clinic']",
        "'none' != care",
        "care < 'd'",
        "delivered > '2024-06-01'",
        "delivered < ordered",
    ],
)
def test_fills_meet_a_condition(condition, method):
    df = orders(80).drop(columns="total")
    column = next(name for name in ("qty", "price", "care", "delivered") if name in condition)
    gaps = at_random(df, 0.2)
    data = impute(blank(df, column, gaps), require(condition), method=method).data
    assert data[column].notna().all()
    assert data.eval(condition, engine="python")[gaps].all()
    pd.testing.assert_frame_equal(data[~gaps], df[~gaps])
    assert (data["qty"] % 1 == 0).all()


def test_a_fill_moves_no_further_than_it_must_and_says_why():
    df = blank(people(), "income", at_random(people(), 0.2))
    free, result = whyfill.impute(df).data["income"], impute(df, require("income <= 30000"))
    gaps = df["income"].isna()
    assert result.data["income"][gaps].equals(free[gaps].clip(upper=30_000))
    assert result.cells["high"].max() == 30_000
    explanation = result.explain(free[gaps].idxmax(), "income")
    assert "income <= 30000" in str(explanation)
    assert explanation.baseline + sum(t.effect for t in explanation.terms) == pytest.approx(30_000)


@both_methods
@pytest.mark.parametrize("column", ["total", "price", "qty"])
def test_an_equation_is_solved_for_any_member(column, method):
    df = orders(6)
    result = impute(blank(df, column, [2, 4]), require("total == price * qty"), method=method)
    pd.testing.assert_frame_equal(result.data, df)
    explanation = result.explain(2, column)
    assert explanation.step == "rule"
    assert set(explanation.sources) == {"total", "price", "qty"} - {column}


@pytest.mark.parametrize(
    ("equation", "y"),
    [
        ("y == x + x * rate", [2.2, 3.6, 5.2, 7.0]),
        ("y == x ** 2", [4, 9, 16, 25]),
        ("y == 60 / x", [30, 20, 15, 12]),
        ("y - x - rate == 0", [2.1, 3.2, 4.3, 5.4]),
    ],
)
def test_less_direct_equations(equation, y):
    df = pd.DataFrame({"x": [2, 3, 4, np.nan], "rate": [0.1, 0.2, 0.3, 0.4], "y": y})
    cell = impute(df, require(equation)).cells.iloc[0]
    assert (cell["value"], cell["step"]) == (5, "rule")


@both_methods
def test_an_equation_holds_however_many_members_are_missing(method):
    data = impute(holed(orders(), 0.3), require("total == price * qty"), method=method).data
    assert data.notna().all().all()
    np.testing.assert_allclose(data["total"], data["price"] * data["qty"], atol=0.0051)


@both_methods
def test_a_guess_leaves_room_for_the_cells_after_it(method):
    rng = np.random.default_rng(0)
    df = pd.DataFrame(rng.integers(20, 60, (100, 3)).astype(float), columns=["a", "b", "c"])
    df.loc[:9] = [np.nan, np.nan, 5.0]
    data = impute(df, require("a < b"), require("b < c"), method=method).data
    assert data[:10].eval("a < b < c").all()


@both_methods
def test_where_limits_a_rule_and_binds_its_own_columns_too(method):
    df = orders()
    df = holed(df[(df["falls"] == 0) | (df["care"] != "none")], 0.25)
    data = impute(df, require("care in ['home', 'clinic']", where="falls > 0"), method=method).data
    assert data.notna().all().all()
    assert not data.eval("falls > 0 and care == 'none'").any()
    assert (data["care"][df["care"].isna()] == "none").any()


def test_draws_obey_rules():
    df = holed(orders(), 0.2)
    rules = [require("price < 10"), constant("falls", 0, where="care == 'none'"), leave("ordered")]
    for drawn in whyfill.fit(df.drop(columns="total"), rules=rules).draw(df, n=3):
        assert (drawn["price"][df["price"].isna()] < 10).all()
        assert (drawn["falls"][df["falls"].isna() & (drawn["care"] == "none")] == 0).all()
        assert drawn["ordered"].equals(df["ordered"])


@pytest.mark.parametrize(
    "rules",
    [
        (require("qty > 10"), require("qty < 5")),
        (require("qty > 3"), require("qty < 4")),
        (constant("qty", 0), require("qty > 0")),
        (constant("qty", 1), constant("qty", 2, where="price > 0")),
    ],
)
def test_rules_that_cannot_all_hold_leave_the_cell_and_are_named(rules):
    explanation = impute(blank(orders(), "qty", [3]), *rules).explain(3, "qty")
    assert explanation.step == "left"
    assert all(rule.name in explanation.reason for rule in rules)


def test_an_observed_breach_does_not_spoil_the_rest_of_a_rule():
    df = blank(orders(), "price", [3]).drop(columns="total")
    df.loc[3, "qty"] = -1
    assert impute(df, require("0 <= qty <= price")).filled.loc[3, "price"]


def test_a_rule_outranks_a_formula_a_gate_and_a_toggle():
    df = blank(orders(), "total", [3])
    assert impute(df, require("total >= 5000")).data.loc[3, "total"] == 5000
    assert impute(df, constant("total", 1.5)).data.loc[3, "total"] == 1.5
    cut = impute(df, require("total == price + qty"), disabled=[{"target": "total"}]).data
    assert cut.loc[3, "total"] == pytest.approx(df.loc[3, "price"] + df.loc[3, "qty"])
    assert (
        impute(smokers(), require("cigarettes == 0", where="smoke == 'No'"))
        .data.notna()
        .all()
        .all()
    )


@both_methods
def test_constant_follows_a_gate_that_is_filled_first(method):
    df = smokers()
    df = blank(blank(df, "smoke", at_random(df, 0.2)), "cigarettes", at_random(df, 0.1, seed=2))
    result = impute(df, constant("cigarettes", 0, where="smoke == 'No'"), method=method)
    assert (result.data["cigarettes"] == 0).equals(result.data["smoke"] == "No")
    assert result.explain((df["smoke"] == "No").idxmax(), "cigarettes").step == "rule"


@both_methods
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_constant_may_be_a_new_label(dtype, method):
    df = holed(people(), 0.1).astype({"region": dtype})
    data = impute(df, constant("region", "abroad", where="age > 40"), method=method).data
    assert (data["region"] == "abroad").tolist() == (
        df["region"].isna() & (data["age"] > 40)
    ).tolist()


def test_rules_fill_columns_that_nothing_else_can():
    df = orders(40).assign(
        name=[f"n{at}" for at in range(39)] + [None], tip=np.nan, note=None, sum=np.nan
    )
    rules = (
        constant("name", "anon"),
        constant("tip", 0),
        constant("note", "-"),
        require("sum == price + qty"),
    )
    data = impute(df, *rules).data
    assert data.loc[39, ["name", "tip", "note"]].tolist() == ["anon", 0, "-"]
    np.testing.assert_allclose(data["sum"], df["price"] + df["qty"])


def test_a_constant_is_not_snapped():
    df = blank(orders(), ["qty", "delivered"], [3])
    data = impute(df, constant("qty", 0.5), constant("delivered", "2030-01-01")).data
    assert data.loc[3, ["qty", "delivered"]].tolist() == [0.5, pd.Timestamp("2030-01-01")]


@both_methods
def test_leave_outranks_constant_and_fill_all(method):
    df = holed(people(), 0.2)
    rules = constant("income", 1), leave("income", where="region == 'west'")
    result = impute(df, *rules, method=method, fill_all=True)
    assert (
        result.data["income"].isna().equals(df["income"].isna() & (result.data["region"] == "west"))
    )
    assert "region == 'west'" in result.summary.loc["income", "why"]


def test_isna_asks_about_the_frame_as_it_was_given():
    df = holed(people(), 0.2)
    data = impute(df, leave("income", where="age.isna()")).data
    assert data["income"].isna().equals(df["income"].isna() & df["age"].isna())


def test_labels_that_only_later_rows_hold():
    rules = [
        leave("income", where="region == 'abroad'"),
        constant("age", 1, where="region != 'west'"),
    ]
    model = whyfill.fit(people(), rules=rules)
    new = people(3).assign(region=["abroad", "moon", "west"], income=np.nan, age=np.nan)
    data = pickle.loads(pickle.dumps(model)).impute(new).data
    assert data["income"].isna().tolist() == [True, False, False]
    assert (data["age"] == 1).tolist() == [True, True, False]


def test_odd_names_flags_ordered_labels_clocks_and_durations():
    rng = np.random.default_rng(0)
    sizes = pd.Categorical(
        rng.choice(["S", "M", "L"], 200, p=[0.8, 0.1, 0.1]), ["S", "M", "L"], True
    )
    df = orders().assign(
        **{"dose (µg) & more": rng.normal(9, 1, 200).round(1), "µ": 2.0, "size": sizes},
        rush=rng.random(200) < 0.5,
        start=100.0 * rng.integers(5, 23, 200) + rng.integers(0, 60, 200),
    )
    df.loc[0, "rush"] = True
    df = blank(df, ["dose (µg) & more", "size", "start", "delivered"], [0])
    row = impute(
        df,
        require("`dose (µg) & more` <= µ\n and size >= 'M'"),
        require("start > 2159"),
        require("delivered - ordered <= '2 days'", where="rush"),
    ).data.loc[0]
    assert row[["dose (µg) & more", "start"]].tolist() == [2.0, 2200]
    assert row["size"] in ("M", "L")
    assert row["delivered"] - row["ordered"] == pd.Timedelta(days=2)


def test_rows_are_filled_alike_alone_and_together():
    df = holed(orders(), 0.3)
    rules = [
        require("total == price * qty"),
        constant("falls", 0, where="qty > 9"),
        require("price < 30"),
    ]
    model = whyfill.fit(df, rules=rules, order_by=())
    alone = pd.concat(model.impute(df.iloc[[at]]).data for at in range(15))
    pd.testing.assert_frame_equal(alone, model.impute(df).data[:15])


@pytest.mark.parametrize(
    "rule",
    [require("a > 'b\"'", where="c"), constant(("a", 1), np.float64(2)), leave("x", "y > 1")],
)
def test_a_rule_prints_as_code(rule):
    assert eval(repr(rule)) == rule


def test_a_saved_model_keeps_its_rules_and_gates(tmp_path):
    df = holed(smokers(), 0.1)
    rules = [require("income < 30000"), constant("region", "abroad"), leave("age", "smoke == 'No'")]
    model = whyfill.fit(df, rules=rules)
    model.save(tmp_path / "model.json", keep_rows=True)
    loaded = whyfill.load(tmp_path / "model.json")
    pd.testing.assert_frame_equal(loaded.impute(df).cells, model.impute(df).cells)


def test_dividing_by_zero_goes_as_in_pandas():
    df = blank(orders().drop(columns="total"), "qty", slice(0, 19))
    data = impute(df, require("price / falls - qty < 5")).data[:20]
    assert data["qty"].isna().equals(data["falls"] == 0)
