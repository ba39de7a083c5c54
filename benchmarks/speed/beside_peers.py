"""Fit and fill beside other imputers, each timed once and in turn, with 10% of the cells hidden."""

from __future__ import annotations

import subprocess
import sys
import warnings
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd

import whyfill
from benchmarks import generated, peers, scoring, tables
from benchmarks.speed.timing import peak_bytes, seconds, timed

Imputer = Callable[[pd.DataFrame], pd.DataFrame]
WHOLE_TABLES = ["diamonds", "weather", "flights"]


def ours(holed: pd.DataFrame) -> pd.DataFrame:
    return whyfill.impute(holed).data


def hidden(truth: pd.DataFrame) -> pd.DataFrame:
    return tables.hide(truth, "mcar", 0.1, seed=0)


def race(peer: Imputer, truths: Iterable[tuple[str, pd.DataFrame]]) -> None:
    ratios = []
    with warnings.catch_warnings(action="ignore"):
        for impute in (peer, ours):
            impute(hidden(tables.load("iris")))
        for name, truth in truths:
            holed = hidden(truth)
            (theirs, their_fill), (own, own_fill) = (
                timed(lambda impute=impute, holed=holed: impute(holed.copy()))
                for impute in (peer, ours)
            )
            errors = [scoring.error(truth, holed, fill) for fill in (own_fill, their_fill)]
            ratios.append((theirs / own, errors[0] / errors[1]))
            print(f"{name} {truth.shape}: {own:.3f} s, {spell(*ratios[-1])}", flush=True)
    if len(ratios) > 1:
        print("geometric mean:", spell(*np.exp(np.log(ratios).mean(axis=0))))


def spell(speed: float, error: float) -> str:
    return f"{speed:.1f} times as fast, at {error:.2f} of the error"


def missforest() -> None:
    race(peers.missforest, ((name, tables.load(name)) for name in tables.NAMES))


def mice() -> None:
    race(peers.mice, ((name, tables.load(name, None)) for name in WHOLE_TABLES))


def miceforest() -> None:
    race(peers.miceforest, ((name, tables.load(name, None)) for name in WHOLE_TABLES))


def tall() -> None:
    race(peers.mice, [("tall", generated.numbers(1_000_000))])
    costs = []
    for rows in (100_000, 1_000_000):
        holed = hidden(generated.numbers(rows))
        costs.append(
            [measure(lambda holed=holed: ours(holed)) for measure in (seconds, peak_bytes)]
        )
    print(f"peak memory beyond the input: {costs[1][1] / holed.memory_usage().sum():.1f} frames")
    print(
        "ten times the rows: {:.1f} times the time, {:.1f} the memory".format(
            *np.divide(*costs[::-1])
        )
    )


def wide() -> None:
    """IterativeImputer gets two of its usual ten rounds, as each takes minutes."""
    race(partial(peers.mice, rounds=2), [("wide", generated.numbers(5000, 500))])


def levels() -> None:
    race(peers.mice, [("levels", generated.many_levels(100_000))])


def importing() -> None:
    def fastest(module: str) -> float:
        command = [sys.executable, "-c", f"import {module}"]
        return min(seconds(lambda: subprocess.run(command, check=True)) for _ in range(7))

    print(f"import whyfill: {fastest('whyfill') / fastest('pandas'):.2f} times import pandas")


PARTS = [missforest, mice, miceforest, tall, wide, levels, importing]
