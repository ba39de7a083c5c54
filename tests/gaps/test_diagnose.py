import pickle

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.gaps.tables import at_random, blank, cities, holed, people, smokers
from whyfill.gaps.patterns import gap_patterns


def test_counts_and_a_gate():
    df = blank(smokers(), "age", [1, 2])
    found = whyfill.diagnose(df)
    assert found["missing"].tolist() == df.isna().sum().tolist()
    assert found["share"].tolist() == df.isna().mean().tolist()
    assert found["not_applicable"].tolist() == whyfill.impute(df).summary["left"].tolist()
    assert found.loc["cigarettes", "predictors"] == ["smoke"]
    assert found.loc["cigarettes", "cause"].startswith("Skip logic")
    assert found.loc["age", "cause"] == "Too few gaps to judge."


def test_what_predicts_the_gaps():
    df = people(1000)
    df = blank(df, "cigarettes", at_random(df, np.where(df["region"] == "west", 0.5, 0.1)))
    assert whyfill.diagnose(df).loc["cigarettes", "predictors"] == ["region"]


def test_random_gaps_have_no_predictor_and_are_not_called_random():
    for seed in range(1, 6):
        found = whyfill.diagnose(holed(people(), 0.2, seed))
        assert not found["predictors"].map(bool).any()
        assert found["cause"].str.contains("may depend on the missing values").all()


def test_gaps_that_go_together_or_in_runs():
    df = people()
    together = whyfill.diagnose(blank(df, ["age", "income"], at_random(df, 0.2)))
    assert "together with those of income" in together.loc["age", "cause"]
    df = cities()
    runs = whyfill.diagnose(blank(df, "sales", df["date"].between("2017-01-01", "2017-06-01")))
    assert "runs of about 6 rows" in runs.loc["sales", "cause"]


@pytest.mark.parametrize(
    ("column", "marker"),
    [
        ("income", -999),
        ("age", 9999),
        ("age", -1),
        ("pulse", 0),
        ("region", "Refused"),
        ("region", " "),
        ("age", "?"),
    ],
)
def test_disguised_gaps_are_named_and_never_converted(column, marker):
    pulse = np.random.default_rng(1).normal(72, 10, 400).round()
    df = people().assign(pulse=pulse).astype({column: object} if isinstance(marker, str) else {})
    df.loc[:4, column] = marker
    found = whyfill.diagnose(df)
    assert found["suspects"].sum() == found.loc[column, "suspects"] == [marker]
    assert found["missing"].sum() == 0
    named = whyfill.diagnose(df, na_values={column: [marker]}).loc[column]
    assert (named["missing"], named["suspects"]) == (5, [])


def test_real_values_are_no_suspects():
    df = people()
    df = df.assign(
        age=df["age"] + 20, garage=df["smoke"].replace("No", "None"), kids=df["age"] // 9
    )
    assert whyfill.diagnose(df)["suspects"].sum() == []


def test_patterns_agree_with_pandas_on_a_wide_table():
    gaps = pd.DataFrame(np.random.default_rng(0).random((12, 70)) < 0.3).sample(
        200, replace=True, random_state=0
    )
    patterns = gap_patterns(gaps)
    assert patterns["rows"].tolist() == gaps.value_counts().tolist()
    for pattern in patterns.itertuples():
        assert tuple(gaps.columns[gaps.iloc[pattern.examples[-1]]]) == pattern.columns


def test_the_picture_keeps_text_as_text():
    df = smokers().rename(columns={"cigarettes": "<i>a</i>", "smoke": "<u>b</u>"})
    html = whyfill.diagnose(df)._repr_html_()
    assert "&lt;i&gt;a" in html and "&lt;u&gt;b" in html
    assert "<i>a" not in html and "<u>" not in html


def test_it_behaves_as_a_frame():
    found = whyfill.diagnose(smokers())
    assert type(found[["missing"]]) is pd.DataFrame
    assert pickle.loads(pickle.dumps(found))._repr_html_() == found._repr_html_()
    found["mine"] = 1
    assert "mine" in found._repr_html_()


@pytest.mark.parametrize(
    "df", [pd.DataFrame(), people(0), people(1), people(30).assign(age=np.nan, region=[[1]] * 30)]
)
def test_degenerate_frames(df):
    found = whyfill.diagnose(df)
    assert found["missing"].tolist() == df.isna().sum().tolist()
    assert found._repr_html_()
    assert whyfill.fit(df).check(df).empty
