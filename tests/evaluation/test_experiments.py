import re

import pandas as pd
import pytest

from benchmarks import cache
from benchmarks.paper import page
from benchmarks.paper.imputers import PEERS
from benchmarks.paper.measures import measure
from benchmarks.paper.trials import Trial

QUICK_PEERS = {name: PEERS[name] for name in ("mean", "k-means", "iterative linear")}


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "cache")


def test_the_page_is_rewritten_with_its_losses(tmp_path):
    trial = Trial("penguins", 0.2, 0)

    def oracle(holed):
        return trial.split()[0]

    found = measure(trial, QUICK_PEERS | {"oracle": oracle})
    assert found.loc["oracle", ["rmse", "nrmse", "wrong", "f1", "fidelity"]].tolist() == [
        0,
        0,
        0,
        1,
        1,
    ]
    assert found.loc["mean", "nrmse"] == pytest.approx(1, abs=0.1)
    copy = tmp_path / "experiments.md"
    copy.write_bytes(page.PAGE.read_bytes())
    page.rewrite(pd.concat({tuple(trial): found}, names=list(Trial._fields)), copy)
    text = copy.read_text(encoding="utf-8")
    assert re.search(r"\| NRMSE \| 1 \|.*\| 1.0 \(oracle\) \| penguins \(oracle\) \|", text)
    pictures = re.findall(r"\((images/.*?)\)", text)
    assert len(pictures) == 6 and all((tmp_path / picture).exists() for picture in pictures)


def test_a_peer_runs_once_for_each_table():
    calls = []

    def peer(holed):
        calls.append(holed)
        return holed.fillna(0)

    tables = [pd.DataFrame({"x": [value, None]}) for value in (1, 2, 1)]
    assert [cache.cached_fill(peer, table)["x"].sum() for table in tables] == [1, 2, 1]
    assert len(calls) == 2
