import pandas as pd
import polars as pl
import pytest

import whyfill
from tests.explorer.tables import AGE, BY_HEIGHT, BY_WARD, NOTE, WARD, WEIGHT, patients
from whyfill.explorer import session as sessions
from whyfill.explorer.decisions import Edit
from whyfill.explorer.markers import read_marker, spell_marker
from whyfill.explorer.session import Session

OFF = Edit("toggle", False, subject=BY_HEIGHT)
OVERRIDE = Edit("override", "70.5", WEIGHT, 1)


def after(*edits, df=None, saved="", **options):
    session = Session(patients() if df is None else df, "df", options, saved)
    for edit in edits:
        session.apply(edit)
    return session


def test_it_opens_on_what_impute_gives_and_keeps_its_own_copy():
    df = patients()
    session = after(df=df, seed=3)
    df.loc[:, "height"] = 0.0
    pd.testing.assert_frame_equal(session.settle().data, whyfill.impute(patients(), seed=3).data)


@pytest.mark.parametrize(
    ("edit", "options"),
    [
        (OFF, {"disabled": [BY_HEIGHT]}),
        (Edit("method", "cascade"), {"method": "cascade"}),
        (Edit("type", "TEXT", WEIGHT), {"types": {"weight": "TEXT"}}),
        (Edit("action", "ignore", WARD), {"ignore": ["ward"]}),
        (Edit("action", "leave", WARD), {"rules": [whyfill.leave("ward")]}),
        (Edit("constant", "0", AGE), {"rules": [whyfill.constant("age", 0)]}),
        (Edit("mark", True, AGE, subject="-999"), {"na_values": {"age": [-999]}}),
    ],
)
def test_an_edit_does_what_its_option_does_and_can_be_undone_and_redone(edit, options):
    session = after()
    before, expected = session.settle().data, whyfill.impute(patients(), **options).data
    assert not expected.equals(before)
    for step, frame in [
        (lambda: session.apply(edit), expected),
        (session.undo, before),
        (session.redo, expected),
    ]:
        step()
        pd.testing.assert_frame_equal(session.settle().data, frame)


def test_a_new_edit_ends_redo_but_one_that_changes_nothing_does_not():
    session = after(OFF)
    session.undo()
    session.apply(Edit("method", "combined"))
    assert (session.edits, session.undone) == ((), (OFF,))
    session.apply(OVERRIDE)
    assert (session.edits, session.undone) == ((OVERRIDE,), ())


def test_toggles_overrides_and_undone_methods_need_no_new_fit(monkeypatch):
    session = after()
    session.settle()
    session.apply(Edit("method", "cascade"))
    session.settle()
    monkeypatch.delattr(sessions, "fit_and_encode")
    session.undo()
    session.apply(OFF)
    session.apply(OVERRIDE)
    assert session.settle().data.loc[1, "weight"] == 70.5
    assert not session.notices


def test_a_toggle_marks_the_fills_that_it_changed():
    session = after()
    before = session.settle()
    session.apply(OFF)
    now = session.settle()
    assert now.changed[1, WEIGHT]
    assert (now.changed == (now.filled & (now.data != before.data))).all(axis=None)


def test_toggles_and_overrides_outlast_a_refit():
    outcome = after(OFF, OVERRIDE, Edit("method", "cascade"), Edit("method", "combined")).settle()
    assert not outcome.model.associations.loc[BY_HEIGHT, "enabled"]
    assert outcome.result.explain(1, "weight").step == "override"


def test_a_switch_overrules_the_callers_selectors():
    on = Edit("toggle", True, subject=BY_WARD)
    enabled = after(on, disabled=[{"target": "weight"}]).settle().model.associations["enabled"]
    assert enabled[BY_WARD]
    assert not enabled[BY_HEIGHT]


def test_a_columns_action_replaces_the_last_and_spares_conditional_rules():
    rule = whyfill.constant("age", 30, where="ward == 'east'")
    edits = Edit("constant", "1", AGE), Edit("action", "leave", AGE), Edit("action", "fill", AGE)
    assert after(*edits, rules=[rule]).decisions.options == {"rules": [rule]}


def test_an_impossible_edit_is_dropped_with_a_reason_and_the_others_stay():
    session = after(OFF, Edit("override", "heavy", WEIGHT, 1), Edit("constant", "none", NOTE))
    assert session.settle().data.loc[3, "note"] == "none"
    assert [edit.kind for edit in session.edits] == ["toggle", "constant"]
    (notice,) = session.notices
    assert notice.startswith("Could not set weight in row 1 to heavy. Cannot put 'heavy'")


def test_saved_edits_come_back_on_the_same_table():
    session = after(OFF, OVERRIDE)
    assert after(saved=session.saved()).edits == (OFF, OVERRIDE)


def test_an_override_never_lands_on_another_row_and_is_kept_for_its_own_table():
    saved = after(OFF, OVERRIDE).saved()
    shuffled = after(df=patients().sample(frac=1, random_state=0), saved=saved)
    assert shuffled.edits == (OFF,)
    assert "1 of your decisions lapsed" in shuffled.notices[0]
    assert after(saved=shuffled.saved()).edits == (OFF, OVERRIDE)


def test_no_edit_is_restored_onto_other_columns():
    saved = after(Edit("action", "ignore", WARD)).saved()
    assert after(df=patients().iloc[:, ::-1], saved=saved).edits == ()


def test_polars_in_gives_polars_out():
    df = pl.from_pandas(patients())
    session = after(OVERRIDE, df=df)
    data = session.settle().result.data
    assert data.schema == df.schema
    assert data[1, "weight"] == 70.5
    assert session.holds(df)
    assert not session.holds(patients())


@pytest.mark.parametrize(
    "values", [[-999], [-999.0], [99.9], ["-999"], ["n/a"], [float("inf")], [pd.Timestamp("1900")]]
)
def test_a_marker_survives_as_text(values):
    series = pd.Series(values)
    assert read_marker(spell_marker(series.array[0]), series.dtype) == values[0]


@pytest.mark.parametrize(
    ("df", "options", "message"),
    [
        ([1, None], {}, "needs a DataFrame"),
        (patients(), {"metod": "cascade"}, "Did you mean 'method'"),
        (patients(), {"ignore": ["wieght"]}, "weight"),
    ],
)
def test_bad_input_is_refused_before_any_widget_opens(df, options, message):
    with pytest.raises((TypeError, ValueError, KeyError), match=message):
        whyfill.explore(df, **options)
