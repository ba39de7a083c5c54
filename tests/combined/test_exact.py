"""FORMULA and LOOKUP: found when they hold, written as a person would, and solved every way."""

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.combined.planted import descriptions, generator, holed, recovered, row

ROWS = 300


def measurements():
    rng = generator()
    return pd.DataFrame(
        {
            "a": rng.uniform(5, 90, ROWS).round(2),
            "b": rng.integers(1, 30, ROWS).astype(float),
            "c": rng.uniform(1, 9, ROWS).round(2),
        }
    )


@pytest.mark.parametrize(
    ("compute", "written"),
    [
        (lambda t: t.a * t.b, {"y = a × b", "y = b × a"}),
        (lambda t: t.a + t.b - t.c, {"y = a + b − c", "y = b + a − c"}),
        (lambda t: t.a / t.c, {"y = a / c"}),
        (lambda t: 1.8 * t.a + 32, {"y = 1.8 × a + 32"}),
        (lambda t: 0.085 * t.a, {"y = 0.085 × a"}),
        (lambda t: 100 * t.a / t.c**2, {"y = 100 × a / c²"}),
        (lambda t: np.log(t.a), {"y = ln(a)"}),
        (lambda t: np.log10(t.b + 1), {"y = log10(b + 1)"}),
    ],
)
def test_a_formula_is_found_and_fills_exactly(compute, written):
    truth = measurements().assign(y=lambda t: compute(t).round(4))
    assert written & set(descriptions(truth, "FORMULA"))
    result, fills, true = recovered(truth, "y")
    np.testing.assert_allclose(fills, true, atol=2e-4)
    assert set(result.cells["step"]) == {"formula"}


def test_a_formula_is_solved_for_any_member_and_a_row_of_guesses_still_meets_it():
    truth = measurements().assign(total=lambda t: (t.a * t.b).round(2))
    gappy = holed(truth, rate=0.2)
    filled = whyfill.impute(gappy).data
    lone = gappy[["a", "b", "total"]].isna().sum(axis=1) == 1
    members = ["a", "b", "total"]
    np.testing.assert_allclose(filled.loc[lone, members], truth.loc[lone, members], atol=0.005)
    np.testing.assert_allclose(filled.a * filled.b, filled.total, atol=0.005 * 30)


def test_one_typo_does_not_hide_a_formula():
    truth = measurements().assign(y=lambda t: (t.a + t.c).round(2))
    truth.loc[7, "y"] += 40
    assert "y = a + c" in descriptions(truth, "FORMULA")


def test_a_close_fit_is_no_formula():
    noise = generator(1).normal(0, 0.15, ROWS)
    assert not descriptions(measurements().assign(y=lambda t: (t.a + noise).round(2)), "FORMULA")


def test_a_constant_is_not_dropped_because_a_coarse_member_could_hide_it():
    months = np.arange(ROWS)
    truth = pd.DataFrame({"year": 2000.0 + months // 12, "month": 1.0 + months % 12})
    truth["when"] = 2000 + months / 12
    _, fills, true = recovered(truth.sample(frac=1, random_state=0), "when")
    np.testing.assert_allclose(fills, true, atol=1e-6)


def test_dates_are_added_to_in_days():
    rng = generator()
    start = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, ROWS), "D")
    truth = pd.DataFrame({"start": start, "wait": rng.integers(0, 200, ROWS)})
    truth["end"] = start + pd.to_timedelta(truth["wait"], "D")
    assert "end = start + wait" in descriptions(truth, "FORMULA")


def test_two_points_make_no_line():
    days = pd.to_datetime(["2024-01-02", "2024-03-04"] * 11)
    assert not descriptions(pd.DataFrame({"share": [0.25, 0.5] * 11, "day": days}), "FORMULA")


def test_codes_that_only_share_their_unknown_value_are_not_equal():
    unknown = generator().random(1500) < 0.5
    codes = pd.DataFrame({"first": 2.0 * unknown, "second": 2.0 * unknown})
    rare = np.flatnonzero(~unknown)
    codes.loc[rare[:7], "first"] = codes.loc[rare[7:12], "second"] = 1
    assert not descriptions(codes, "FORMULA")


def test_a_member_that_another_formula_makes_redundant_is_left_out():
    truth = measurements().assign(
        days=lambda t: 30 * t.a, y=lambda t: (t.b + t.c).round(2), z=lambda t: t.a.round(1)
    )
    for written in descriptions(truth, "FORMULA"):
        assert not (written.startswith("y =") and ("days" in written or " a" in written))


def addresses(codes=400):
    code = generator().integers(codes, size=3 * codes)
    return pd.DataFrame({"zip": [f"Z{c}" for c in code], "city": [f"C{c % 37}" for c in code]})


def test_a_key_of_many_levels_gives_its_value_wherever_it_was_seen_with_one():
    truth = addresses()
    result, fills, true = recovered(truth, "city")
    seen = truth.loc[fills.index, "zip"].isin(truth.loc[~result.missing["city"], "zip"])
    assert seen.mean() > 0.8
    assert (fills == true)[seen].all()
    assert result.explain(fills.index[seen][0], "city").step == "lookup"


def test_a_guessed_key_agrees_with_the_value_in_its_row():
    truth = addresses()
    _, fills, _ = recovered(truth, "zip")
    cities = fills.map(truth.drop_duplicates().set_index("zip")["city"])
    assert (cities == truth.loc[fills.index, "city"]).all()


def test_a_guessed_number_agrees_with_what_it_gives():
    rng = generator()
    truth = pd.DataFrame({"seat": rng.integers(0, 300, 1500).astype(float)})
    truth["side"] = np.array(list("ABCDEF"))[truth["seat"].astype(int) % 6]
    _, fills, true = recovered(truth, "seat")
    assert (fills % 6 == true % 6).all()


def test_an_unseen_key_falls_back_and_says_so():
    truth = addresses()
    explanation = whyfill.fit(truth).impute(row(truth, zip="new")).explain(0, "city")
    assert explanation.step == "column"
    assert any("not seen" in skip.reason for skip in explanation.skipped)


def test_a_measurement_that_repeats_by_chance_is_no_key():
    mass = generator().normal(60, 8, ROWS).round(1)
    frame = pd.DataFrame({"mass": mass, "class": np.where(mass > 60, "heavy", "light")})
    frame = frame[frame.groupby("mass").cumcount() < 2]
    assert not descriptions(frame, "LOOKUP")
