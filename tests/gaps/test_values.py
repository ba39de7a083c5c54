"""Values that real tables hold and that a fill must respect, each beside a look-alike."""

import numpy as np
import pandas as pd

import whyfill
from tests.gaps.tables import at_random, blank, both_methods, holed, people


def fills(df, column, **options):
    gaps = at_random(df, 0.2)
    return whyfill.impute(blank(df, column, gaps), **options).data[column][gaps]


@both_methods
def test_row_numbers_change_no_fill_but_unique_amounts_do(method):
    df = people().sort_values("income", ignore_index=True)
    plain = fills(df, "income", method=method)
    assert fills(df.assign(number=df.index + 1), "income", method=method).equals(plain)
    assert not fills(
        df.assign(debt=1e8 - 999 * df["income"] + df.index), "income", method=method
    ).equals(plain)


def test_row_numbers_are_no_gate():
    df = people().assign(number=range(400))
    assert whyfill.impute(blank(df, "income", df.index < 60)).data["income"].notna().all()


@both_methods
def test_steps(method):
    df = people()
    assert (
        fills(df.assign(income=df["income"].round(-1)), "income", method=method) % 10 == 0
    ).all()
    assert (fills(df, "income") % 10 != 0).any()


@both_methods
def test_clock_numbers(method):
    df = people()
    minutes = 300 + 13 * df["age"] + df["cigarettes"]
    assert (
        fills(df.assign(time=minutes // 60 * 100 + minutes % 60), "time", method=method) % 100 < 60
    ).all()
    assert (fills(df.assign(year=2020 - df["age"]), "year", method=method) % 100 >= 60).any()


def test_a_wild_outlier_bends_no_fill_but_a_long_tail_is_kept():
    df = people()
    wild = df.copy()
    wild.loc[0, "income"] = 9e7
    assert (fills(wild, "income") - fills(df, "income")).abs().mean() < 500
    assert whyfill.fit(wild).check(wild)[["row", "column"]].values.tolist() == [[0, "income"]]
    skewed = df.assign(income=np.exp(df["income"] / 8000).round(1))
    assert whyfill.fit(skewed).check(skewed).empty


def test_a_marker_among_numbers_stays_until_it_is_named():
    df = blank(people(), "income", [5]).astype({"income": object})
    df.loc[[1, 2], "income"] = "n/a"
    data = whyfill.impute(df).data
    assert data.loc[1, "income"] == "n/a"
    assert isinstance(data.loc[5, "income"], float)
    assert isinstance(whyfill.impute(df, na_values=["n/a"]).data.loc[1, "income"], float)


@both_methods
def test_fills_do_not_contradict_each_other(method):
    df = people()
    df["habit"] = np.where(df["smoke"] == "No", "never", df["region"].map(lambda r: f"daily {r}"))
    data = whyfill.impute(holed(df, 0.3), method=method).data
    assert (data["habit"] == "never").equals(data["smoke"] == "No")


def populations():
    rng = np.random.default_rng(0)
    total = np.round(np.exp(rng.uniform(4, 12, 300)))
    return pd.DataFrame({"total": total, "online": np.floor(total * rng.beta(0.5, 0.5, 300))})


def test_a_part_never_exceeds_its_whole():
    df = holed(populations(), 0.3)
    model = whyfill.fit(df)
    assert model.impute(df).data.eval("online <= total or total == total.max()").all()
    assert model.check(df.head(1).assign(total=500.0, online=900.0))["test"].tolist() == ["order"]


def test_columns_of_merely_different_sizes_have_no_order():
    assert whyfill.fit(people()).plan.exact.number_orders == ()
