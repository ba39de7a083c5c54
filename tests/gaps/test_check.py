import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.gaps.tables import both_methods, holed, orders, people


def cells(found):
    return found[["row", "column"]].values.tolist()


@both_methods
def test_a_clean_table_and_more_of_its_kind_pass(method):
    model = whyfill.fit(holed(orders(), 0.1), method=method)
    assert model.check(orders(seed=1)).empty
    assert {"position", "row", "column", "reason"} <= set(model.check(orders()).columns)


def test_a_broken_formula_gives_what_was_expected_worst_first():
    df = orders().set_axis([f"r{at}" for at in range(200)])
    right = df["total"].iloc[[9, 4]].tolist()
    df.loc[["r4", "r9"], "total"] += [1, 100]
    found = whyfill.fit(df).check(df)
    assert cells(found) == [["r9", "total"], ["r4", "total"]]
    assert (found["position"].tolist(), found["expected"].tolist()) == ([9, 4], right)
    assert "price × qty" in found["reason"][0]


def test_a_far_out_factor_is_blamed_and_not_its_product():
    df = orders()
    row = (df["total"] - 400).abs().idxmin()
    df.loc[row, "price"] *= 4
    assert cells(whyfill.fit(df).check(df)) == [[row, "price"]]


def test_lookups_and_date_orders_until_they_are_disabled():
    df = orders(400)
    df["ward"] = df["care"].map({"none": "A", "home": "B", "clinic": "B"})
    model, row = whyfill.fit(df), (df["care"] == "home").idxmax()
    df.loc[row, "ward"] = "A"
    df.loc[7, "delivered"] = df.loc[7, "ordered"] - pd.Timedelta(days=1)
    assert cells(model.check(df)) == [[row, "ward"], [7, "delivered"]]
    assert model.disable(kind="LOOKUP").disable(kind="DATE-DATE").check(df).empty


@both_methods
def test_a_value_at_odds_with_its_row(method):
    df = people()
    df["height"] = (100 + df["age"] + np.random.default_rng(1).normal(0, 2, 400)).round(1)
    row = df["age"].idxmax()
    df.loc[row, "height"] = 105.0
    found = whyfill.fit(df, method=method).check(df)
    assert found[["row", "test"]].values.tolist() == [[row, "estimate"]]


def test_checking_changes_no_later_fill():
    df = holed(people(), 0.1)
    model = whyfill.fit(df)
    before = model.impute(df).data
    model.check(df)
    assert model.impute(df).data.equals(before)


@pytest.mark.parametrize(
    ("column", "value", "test"),
    [
        ("cigarettes", 70, "range"),
        ("cigarettes", -1, "range"),
        ("region", "Nroth", "unseen"),
        ("age", "old", "unreadable"),
    ],
)
def test_new_rows_against_the_columns_own_constraints(column, value, test):
    new = people(20, seed=1).astype({column: object})
    new.loc[3, column] = value
    found = whyfill.fit(people()).check(new)
    assert found[["row", "column", "value", "test"]].values.tolist() == [[3, column, value, test]]


def test_rules_come_first_and_spare_gaps():
    df = holed(people(), 0.1)
    df.loc[0, ["income", "age"]] = [9e7, 30]
    rule = whyfill.require("18 <= age", where="smoke == 'Yes'")
    found = whyfill.fit(df, rules=[rule]).check(df)
    minors = df.index[df.eval("age < 18 and smoke == 'Yes'")]
    assert sorted(cells(found)[:-1]) == [[row, "age"] for row in minors]
    assert cells(found)[-1] == [0, "income"]
    assert rule.name in found["reason"][0]
