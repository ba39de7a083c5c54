"""whyfill's error beside its peers', with 20% of the cells hidden at random and not at random.

python -m benchmarks.accuracy                     every peer; half an hour the first time
python -m benchmarks.accuracy --peers missforest  only some of them
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd

import whyfill
from benchmarks import peers, scoring, tables
from benchmarks.cache import cached_fill

METHODS = ["combined", "cascade"]
PEERS = ["missforest", "extratrees", "mice", "knn", "mean"]
SETS = {"main": tables.NAMES, "further": list(tables.FURTHER_TABLES)}
MECHANISMS = ["mcar", "mar"]


def cases(names: list[str]) -> Iterator[tuple[str, str]]:
    return ((name, mechanism) for name in names for mechanism in MECHANISMS)


def truth_and_holed(name: str, mechanism: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    truth = tables.load(name)
    return truth, tables.hide(truth, mechanism, 0.2, MECHANISMS.index(mechanism))


def errors(name: str, mechanism: str, compared: list[str]) -> dict[str, float]:
    truth, holed = truth_and_holed(name, mechanism)
    filled = {method: whyfill.impute(holed, method=method).data for method in METHODS}
    filled |= {peer: cached_fill(getattr(peers, peer), holed) for peer in compared}
    return {imputer: scoring.error(truth, holed, table) for imputer, table in filled.items()}


def report(title: str, names: list[str], compared: list[str]) -> None:
    found = pd.DataFrame({"/".join(case): errors(*case, compared) for case in cases(names)}).T
    ratios = found.div(found["missforest"], axis=0)
    against_best = found["combined"] / found[compared].min(axis=1)
    print(f"\n{title} tables: error as a ratio to MissForest's")
    print(ratios.assign(combined_to_best=against_best).round(3).to_string())
    print("geometric means:", np.exp(np.log(ratios).mean()).round(3).to_dict())
    print(f"worst case beside its best peer: {against_best.idxmax()} {against_best.max():.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Errors as ratios to MissForest's.")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    chosen = list(dict.fromkeys(["missforest", *parser.parse_args().peers]))
    for title, names in SETS.items():
        report(title, names, chosen)
