"""How the work is done: only what a toggle affects, on several threads, with progress."""

import threading

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import whyfill
from tests.combined.planted import generator, holed
from whyfill.methods import plan
from whyfill.methods.combined import asking
from whyfill.methods.combined.number_predictor import NumberPredictor


def related(rows):
    rng = generator()
    values = rng.normal(size=(rows, 1)) + rng.normal(0, 0.5, (rows, 5))
    frame = pd.DataFrame(values.round(2), columns=list("abcde"))
    return holed(frame.assign(side=np.where(values[:, 0] + values[:, 1] > 0, "up", "down")))


@pytest.fixture
def answered(monkeypatch):
    """The target and the thread of each estimate that is computed."""
    calls, answer = [], asking.answer

    def recording(route, query):
        calls.append((route.target, threading.current_thread()))
        return answer(route, query)

    monkeypatch.setattr(asking, "answer", recording)
    return calls


def test_a_toggle_recomputes_only_its_target_and_equals_a_fresh_fit(answered):
    frame = related(400)
    model = whyfill.fit(frame)
    model.impute(frame)
    answered.clear()
    toggled = model.disable(source="a", target="c").impute(frame)
    assert [target for target, _ in answered] == [2]
    fresh = whyfill.impute(frame, disabled=[{"source": "a", "target": "c"}])
    pd.testing.assert_frame_equal(toggled.cells, fresh.cells)


def test_threads_change_nothing(answered):
    frame = related(12_000)
    whyfill.impute(frame.head(50))
    with threadpool_limits(1):
        alone = whyfill.impute(frame).cells
    assert {thread for _, thread in answered} == {threading.current_thread()}
    answered.clear()
    with threadpool_limits(3):
        pd.testing.assert_frame_equal(whyfill.impute(frame).cells, alone)
    assert threading.current_thread() not in {thread for _, thread in answered}


def test_a_lone_column_is_shared_among_the_threads(monkeypatch):
    frame, threads = holed(related(12_000).dropna(), ["c"], rate=0.5), []
    guess = NumberPredictor.guess

    def recording(*arguments):
        threads.append(threading.current_thread())
        return guess(*arguments)

    monkeypatch.setattr(NumberPredictor, "guess", recording)
    whyfill.impute(frame.head(50))
    with threadpool_limits(1):
        alone = whyfill.impute(frame).cells
    threads.clear()
    with threadpool_limits(3):
        pd.testing.assert_frame_equal(whyfill.impute(frame).cells, alone)
    assert len(threads) == 3
    assert threading.current_thread() not in threads


def test_progress_rises_once_through_all_the_parts_of_a_table(monkeypatch):
    monkeypatch.setattr(plan, "CELLS_PER_SHEET", 1)
    frame, shares = related(25_000), []
    with whyfill.progress.reporting(lambda share, _: shares.append(share)):
        whyfill.impute(frame)
    assert shares == sorted(shares)
    assert len(set(shares)) == 12
    assert shares[-1] == pytest.approx(11 / 12)


def test_an_interrupt_leaves_no_thread_behind_and_the_model_usable():
    frame = related(12_000)
    model, threads = whyfill.fit(frame), threading.active_count()

    def interrupt(share, _):
        if share > 0.2:
            raise KeyboardInterrupt

    with (
        threadpool_limits(2),
        whyfill.progress.reporting(interrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        model.impute(frame)
    assert threading.active_count() == threads
    pd.testing.assert_frame_equal(model.impute(frame).data, whyfill.impute(frame).data)


def test_a_terminal_gets_one_bar_for_nested_loops(monkeypatch, capsys):
    monkeypatch.setattr(whyfill.progress, "SECONDS_BEFORE_BAR", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    for _ in whyfill.progress.track(range(2), "Outer"):
        list(whyfill.progress.track(range(2), "Inner"))
    shown = capsys.readouterr().err
    assert "Outer:   0%" in shown
    assert "\n" not in shown


def test_unrounded_fills_do_not_depend_on_the_batch():
    rng = generator()
    factors = rng.normal(size=(600, 2))
    columns = [np.sin(factors @ rng.normal(size=2)) + rng.normal(0, 0.02, 600) for _ in range(12)]
    frame = holed(pd.DataFrame(np.column_stack(columns)))
    model = whyfill.fit(frame)
    parts = [model.impute(frame[start : start + 67]).data for start in range(0, 600, 67)]
    pd.testing.assert_frame_equal(pd.concat(parts), model.impute(frame).data, check_exact=True)
