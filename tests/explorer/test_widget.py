"""The widget, driven by the messages that a browser would send."""

import gc
import json
import queue
import threading
import time
import weakref

import ipywidgets
import pandas as pd
import polars as pl
import pytest

import whyfill
from tests.explorer.tables import BY_HEIGHT, WEIGHT, patients
from whyfill.explorer import kernel
from whyfill.explorer import session as sessions
from whyfill.progress import track

ALL_ROWS = {"keep": "all", "column": None, "uncertain_first": False}


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def ask(explorer, request, **args):
    replies = queue.Queue()
    explorer.send = replies.put
    explorer._handle_custom_msg({"id": "1", "name": request, "args": args}, [])
    return replies.get(timeout=60)


def settled(explorer):
    until(lambda: explorer.status["state"] != "working")
    return explorer


@pytest.fixture
def explorer(namespace):
    namespace["df"] = patients()
    opened = settled(whyfill.explore(namespace["df"]))
    yield opened
    opened.close()


@pytest.fixture
def slow_fit(monkeypatch):
    """Makes each fit last, reporting progress, until the event is set."""
    release = threading.Event()

    def fit(*args, **options):
        for _ in track(range(10_000), "Dawdling"):
            if release.wait(0.01):
                break
        return whyfill.api.fit_and_encode(*args, **options)

    monkeypatch.setattr(sessions, "fit_and_encode", fit)
    yield release
    release.set()


def test_a_toggle_says_what_it_changed(explorer):
    before = explorer.result.data
    ask(explorer, "edit", kind="toggle", subject=BY_HEIGHT, value=False)
    changed = (settled(explorer).result.filled & (explorer.result.data != before)).sum().sum()
    assert explorer.change.startswith(f"{changed} fills changed. Expected error of weight: ±")
    old, new = (float(part.strip(" →.")) for part in explorer.change.split("±")[1:])
    assert new > 2 * old


def test_rapid_toggles_end_in_the_last_state(explorer):
    for count in range(21):
        ask(explorer, "edit", kind="toggle", subject=BY_HEIGHT, value=bool(count % 2))
    assert BY_HEIGHT in settled(explorer).disabled
    assert explorer.result.data.equals(whyfill.impute(patients(), disabled=[BY_HEIGHT]).data)


def test_long_work_shows_progress_blocks_nothing_and_can_be_cancelled(explorer, slow_fit):
    ask(explorer, "edit", kind="method", value="cascade")
    until(lambda: explorer.status["label"] == "Dawdling")
    assert ask(explorer, "cell", row=1, column=WEIGHT)["answer"]["mark"] == "filled"
    ask(explorer, "cancel")
    assert explorer.status["state"] == "stopped"
    assert 'method="cascade"' in explorer.code
    slow_fit.set()
    ask(explorer, "resume")
    assert settled(explorer).status["state"] == "ready"
    assert explorer.model.method == "cascade"


def test_the_table_shows_before_the_first_fit_ends(slow_fit):
    explorer = whyfill.explore(patients())
    answer = ask(explorer, "rows", listing=ALL_ROWS, rows=[1, 2], columns=[0, 5])["answer"]
    explorer.close()
    assert answer["rows"][0]["cells"][WEIGHT] == {"text": "", "mark": "pending", "changed": False}


def test_a_failed_fit_appears_in_the_widget():
    explorer = settled(whyfill.explore(patients(), rules=[whyfill.require("wieght > 0")]))
    explorer.close()
    assert explorer.status["state"] == "stopped"
    assert "wieght" in explorer.problem


def test_write_replaces_no_variable_unasked(explorer, namespace):
    with pytest.raises(ValueError, match=r"df already exists.*overwrite=True"):
        explorer.write("df")
    assert namespace["df"].equals(patients())
    explorer.write("df", overwrite=True)
    assert namespace["df"].equals(explorer.result.data)


def test_the_written_frame_is_the_users_to_change(explorer, namespace):
    explorer.write("out")
    namespace["out"].loc[1, "weight"] = 0.0
    assert explorer.result.data.loc[1, "weight"] > 0


@pytest.mark.parametrize("name", ["", "two words", "class", "x; import os", "ﬁlled"])
def test_a_bad_name_is_refused_and_stays_out_of_the_code(explorer, name):
    assert "cannot be a variable" in ask(explorer, "write", name=name, overwrite=True)["error"]
    explorer.variable = name
    assert explorer.code.endswith("df_filled = whyfill.impute(df).data")


def test_what_reaches_the_browser_does_not_grow_with_the_rows():
    sizes = []
    for rows in (240, 12_000):
        explorer = settled(whyfill.explore(patients(rows)))
        state = explorer.get_state([key for key in explorer.keys if not key.startswith("_")])
        window = ask(explorer, "rows", listing=ALL_ROWS, rows=[100, 140], columns=[0, 5])
        sizes.append(len(json.dumps([state, window])))
        explorer.close()
    assert sizes[1] < 1.5 * sizes[0]


def test_closing_frees_every_widget_and_the_data():
    live = ipywidgets.widgets.widget._instances
    before = set(live)
    explorer = settled(whyfill.explore(patients()))
    until(lambda explorer=explorer: explorer.graph and explorer.flagged)
    assert len(live) > len(before) + 5
    explorer.close()
    assert set(live) == before
    session = weakref.ref(explorer.session)
    del explorer
    until(lambda: gc.collect() is not None and session() is None)


def test_the_extension_is_told_of_frames_with_gaps_first(namespace):
    namespace.update(
        whole=pd.DataFrame({"a": [1]}),
        gappy=pl.DataFrame({"a": [1.0, None, float("nan")]}),
        huge=pd.DataFrame({"a": [1.0, None] * 400_000}),
        series=pd.Series([None]),
        _3=patients(),
    )
    gappy, huge, whole = kernel.frames().value
    assert (gappy["name"], gappy["missing"], gappy["estimated"]) == ("gappy", 2, False)
    assert (huge["missing"], huge["estimated"]) == (pytest.approx(400_000, rel=0.01), True)
    assert (whole["name"], whole["missing"]) == ("whole", 0)


def test_a_tab_keeps_its_explorer_until_the_variable_changes(namespace):
    namespace["df"] = patients()
    first = kernel.open_tab("df", "").value
    assert kernel.open_tab("df", "").value == first
    namespace["df"].loc[0, "height"] = 150.0
    assert kernel.open_tab("df", "").value != first
    kernel.close_tab("df")
    assert kernel.open_tab("absent", "").value is None
    assert list(namespace) == ["df"]
