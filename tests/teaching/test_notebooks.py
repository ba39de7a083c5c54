import json
import re

import pytest

from tests.teaching.lessons import ANSWER, BINDER, read, run

# What each lesson's prose says of its results. If one fails, the prose has become untrue.
CLAIMS = {
    "1-tour.ipynb": """
assert result.data.notna().all(axis=None)
""",
    "2-the-paper-by-hand.ipynb": """
models = model, wary, no_curves
first, second, last = (m.impute(penguins).explain(her, "body_mass_g") for m in models)
assert first.value == by_hand and first.sources == ("flipper_length_mm",)
assert second.terms[0].association.startswith("NUM-NUM: bill")
assert second.high - second.low > first.high - first.low
assert last.value == 5075 and truth.loc[her, "body_mass_g"] == 4500
assert set(to_weight.sort_values("error")["sources"].iloc[0]) == {"flipper_length_mm", "sex"}
nrmse = whyfill.evaluate(penguins, columns=["body_mass_g"]).summary["nrmse"]
assert nrmse["combined"] < nrmse["cascade"] < 0.6 * nrmse["mean or mode"]
""",
    "3-should-this-be-filled.ipynb": """
assert forced.query("smoke == 'No'")["amt_weekdays"].mean() > 10
assert not whyfill.impute(survey).filled.any(axis=None)
assert round(ruled["amt_weekdays"].mean(), 1) == 3.4
assert errors.loc["MCAR"].abs().max() < 1.5
assert errors.loc["MAR"].iloc[0] < -4 and abs(errors.loc["MAR"].iloc[1]) < 1.5
assert errors.loc["MNAR"].iloc[1] < errors.loc["MNAR"].iloc[0] / 2 < -4
found = [whyfill.diagnose(table).loc["wage", "predictors"] for table in worlds.values()]
assert ["education" in predictors for predictors in found] == [False, True, True]
assert 100 < result.data["wage"].mean() < 110 < truth["wage"].mean()
""",
    "4-one-fill-is-not-enough.ipynb": """
assert max(filled["wage"].sem(), averaged.sem()) < asked["wage"].sem() < pooled.std_error
assert np.isclose(by_hand, pooled.std_error)
assert misses["five draws, pooled"] <= 9 < 12 < misses["one fill"]
assert (filled["wage"] - asked["wage"]).std() < (draws[0]["wage"] - asked["wage"]).std()
assert abs(ozone.estimate["Temp"] - fit.params["Temp"]) < fit.bse["Temp"] < ozone.std_error["Temp"]
""",
}


@pytest.mark.parametrize("name", sorted(path.name for path in BINDER.glob("*.ipynb")))
def test_a_lesson_runs_offline_without_warnings_and_its_claims_hold(name):
    outputs = [out for cell in run(name, CLAIMS[name]).cells for out in cell.get("outputs", ())]
    assert [out.text for out in outputs if out.get("name") == "stderr"] == []


@pytest.mark.parametrize("name", list(CLAIMS)[1:])
def test_each_class_has_three_answered_exercises(name):
    assert sum(len(ANSWER.findall(cell.source)) for cell in read(name).cells) == 3


def test_links_lead_to_the_lessons():
    texts = [cell.source for name in CLAIMS for cell in read(name).cells]
    assert set(re.findall(r"\]\((.*?)\)", "".join(texts))) == set(list(CLAIMS)[1:])
    opened = json.loads((BINDER / "workspace.json").read_text())["data"]
    assert f"notebook:binder/{next(iter(CLAIMS))}" in opened
