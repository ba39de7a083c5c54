import datetime as dt
import json
import pickle
import re
import uuid
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from dateutil.tz import gettz

import whyfill
from tests.pipelines.tables import orders
from tests.pipelines.write_fixtures import cases
from whyfill import storage
from whyfill.storage.cells import read_cell, write_cell, write_zone


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def reloaded(model, path, keep_rows=True):
    model.save(path, keep_rows=keep_rows)
    return whyfill.load(path)


def assert_same_fills(found, expected):
    pd.testing.assert_frame_equal(found.data, expected.data, check_exact=True)
    pd.testing.assert_frame_equal(found.cells, expected.cells)
    for position, column in expected.cells[["position", "column"]].to_numpy()[:4]:
        cell = {"position": position, "column": column}
        assert str(found.explain(**cell)) == str(expected.explain(**cell))


@pytest.mark.parametrize("case", list(cases()), ids=lambda case: case[0])
def test_a_loaded_or_unpickled_model_is_the_same_model(case, path):
    _, old, new, options = case
    model = whyfill.fit(old, **options)
    for copy in (pickle.loads(pickle.dumps(model)), reloaded(model, path)):
        assert_same_fills(copy.impute(new), model.impute(new))
        pd.testing.assert_frame_equal(copy.associations, model.associations)
        pd.testing.assert_frame_equal(copy.columns, model.columns)
        pd.testing.assert_frame_equal(copy.check(new), model.check(new))
        assert_same_fills(copy.enable().impute(new), model.enable().impute(new))


@pytest.mark.parametrize("method", ["combined", "cascade"])
def test_every_kind_of_column_name_and_index_survives(method, path):
    rng = np.random.default_rng(0)
    n = rng.integers(0, 30, 90)
    days = pd.Timestamp("2024-03-20") + pd.to_timedelta(n, "D")
    frame = pd.DataFrame(
        {
            7: n.astype("float32") / 4,
            ("a", 1): pd.cut(n, 3),
            "zoned": days.tz_localize("Europe/Oslo"),
            "offset": days.tz_localize(dt.timezone(dt.timedelta(hours=-5))),
            "month": (days + pd.to_timedelta(n * 20, "D")).to_period("M"),
            "spelled": days.strftime("%d.%m.%Y"),
            "wait": pd.to_timedelta(n, "h"),
            "money": [Decimal(int(value)) / 4 for value in n],
            "euros": [f"{value},50 €" for value in n],
            "huge": pd.array(2**62 + n, dtype="Int64"),
            "mixed": [[1, "one", (1, 2), b"\xff"][value % 4] for value in n],
            "empty": np.nan,
        }
    )
    frame = frame.mask(rng.random(frame.shape) < 0.1)
    frame.index = pd.MultiIndex.from_arrays([np.arange(90) % 2, [f"r{at}" for at in range(90)]])
    model = whyfill.fit(frame, method=method, disabled=[{"source": ("a", 1), "target": 7}])
    loaded = reloaded(model, path)
    assert_same_fills(loaded.impute(frame), model.impute(frame))
    assert loaded.toggles == model.toggles


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, 1, 1.0, 2**80, float("inf"), "nan", "\ud800", b"\x00", 1j, Fraction(1, 3)),
        *(Decimal("1.50"), uuid.UUID(int=5), (1, ("a", None)), frozenset({1, "a"}), pd.NA, pd.NaT),
        *(dt.date(2024, 2, 29), dt.time(9, 30), dt.timedelta(days=-1, microseconds=1)),
        dt.datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Oslo")),
        *(pd.Timestamp(1, tz="UTC"), pd.Timestamp(1), pd.Timedelta(-1), pd.Period("2024Q1")),
        pd.Interval(pd.Timestamp("2024"), pd.Timestamp("2025"), "left"),
    ],
    # A set prints in an order that differs between processes, and workers must agree on the ids.
    ids=lambda value: type(value).__name__,
)
def test_labels_keep_their_type_and_value(value):
    again = read_cell(json.loads(json.dumps(write_cell(value), allow_nan=False)))
    assert type(again) is type(value)
    assert (
        again is value
        or (isinstance(value, frozenset) and again == value)
        or str(again) == str(value)
    )


@pytest.mark.parametrize("zone", [ZoneInfo("Asia/Tokyo"), gettz("Asia/Tokyo")])
def test_a_zone_is_stored_by_its_name(zone):
    assert write_zone(zone) == "Asia/Tokyo"


def test_the_file_is_plain_json_that_changes_only_with_the_model(path):
    frame, options = orders(), {"rules": [whyfill.require("rating >= 2")]}
    used = whyfill.fit(frame, **options)
    used.impute(frame[["rating", "price"]])
    used.save(path, keep_rows=True)
    text = path.read_text(encoding="utf-8")
    json.loads(text, parse_constant=pytest.fail)
    assert "Köln" in text
    assert "rating >= 2" in text
    for same in (whyfill.load(path), whyfill.fit(frame, **options)):
        same.save(path, keep_rows=True)
        assert path.read_text(encoding="utf-8") == text
    used.disable(source="plan").save(path, keep_rows=True)
    toggled = path.read_text(encoding="utf-8")
    added = set(toggled.splitlines()) - set(text.splitlines())
    assert added == {' "toggles": [', '  {"source": "plan"}'}


def test_people_may_edit_the_toggles_and_the_layout(path):
    whyfill.fit(orders()).save(path, keep_rows=False)
    document = {**json.loads(path.read_bytes()), "toggles": [{"source": "plan"}]}
    path.write_text(json.dumps(document, indent=4), encoding="utf-8-sig", newline="\r\n")
    assert whyfill.load(path).toggles == [{"source": "plan"}]
    path.write_text(json.dumps({**document, "toggles": [{"source": "plam"}]}))
    with pytest.raises(ValueError, match="Did you mean 'plan'"):
        whyfill.load(path)


@pytest.fixture(scope="module")
def people():
    """Each salary, e-mail address and index label is one person's, and easy to recognise."""
    rng = np.random.default_rng(0)
    age = rng.integers(20, 65, 3000)
    team = np.where(np.arange(3000) < 2900, rng.integers(0, 250, 3000), np.arange(3000))
    pay = 1000 * age + 3000 * (team % 17) + rng.normal(0, 3000, 3000)
    frame = pd.DataFrame(
        {
            "email": [f"person{max(at, 1)}@example.org" for at in range(3000)],
            "team": [f"team {number}" for number in team],
            "age": age.astype(float),
            "salary": np.round(pay, 3),
        },
        index=[f"staff-{at}" for at in range(3000)],
    )
    return frame.assign(age=frame["age"].mask(rng.random(3000) < 0.1))


@pytest.mark.parametrize("method", ["combined", "cascade"])
def test_without_rows_the_file_holds_none(people, method, path):
    loaded = reloaded(whyfill.fit(people, method=method), path, keep_rows=False)
    text = path.read_text(encoding="utf-8")
    assert "@example.org" not in text
    assert "staff-" not in text
    assert json.loads(text)["holds"][0] == "no rows of the fitted table"
    lone = people["salary"].iloc[2900:]
    numbers = {float(number) for number in re.findall(r"\d+\.\d+", text)}
    # The 100 percentiles are each someone's salary, with nothing to say whose.
    assert lone.isin(numbers).sum() < 10
    assert "SIMILAR" not in loaded.associations["kind"].tolist()
    assert loaded.impute(people).data["age"].notna().all()


def test_without_rows_a_label_seen_once_does_not_give_its_row_away(people, path):
    loaded = reloaded(whyfill.fit(people), path, keep_rows=False)
    asked = people.iloc[2900:].assign(salary=np.nan, age=40.0)
    assert loaded.impute(asked).data["salary"].nunique() == 1


def test_with_rows_the_file_says_so(people, path):
    whyfill.fit(people).save(path, keep_rows=True)
    assert json.loads(path.read_bytes())["holds"][0].startswith("3,000 rows")
    assert "staff-17" in path.read_text(encoding="utf-8")


def test_without_rows_intervals_stay_calibrated_and_the_model_still_works(path):
    truth = orders(3000, seed=1, missing=0)
    loaded = reloaded(whyfill.fit(orders(1500).drop(columns="total")), path, keep_rows=False)
    for name in ("price", "rating"):
        result = loaded.impute(truth.assign(**{name: np.nan}))
        covered = truth[name].between(result.cells["low"], result.cells["high"])
        assert 0.86 < covered.mean() < 0.95
    new = orders(seed=2)
    assert "rating" in str(
        loaded.disable(source="plan")
        .impute(new)
        .explain(*new["rating"].isna().pipe(lambda m: (m.idxmax(), "rating")))
    )
    assert loaded.draw(new, n=1)[0]["rating"].notna().all()
    assert loaded.errors["error"].notna().any()


def test_keep_rows_must_be_chosen(path):
    model = whyfill.fit(orders(40))
    with pytest.raises(TypeError, match="keep_rows"):
        model.save(path)
    with pytest.raises(TypeError, match="True or False"):
        model.save(path, keep_rows="no")


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    path.write_text("old")
    with pytest.raises(TypeError, match="Convert such labels to text"):
        whyfill.fit(pd.DataFrame({"x": [int, str, None] * 5})).save(path, keep_rows=True)
    monkeypatch.setattr(storage, "MOST_BYTES", 1000)
    with pytest.raises(ValueError, match="keep_rows=False"):
        whyfill.fit(orders(40)).save(path, keep_rows=True)
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [(path.name, "old")]
