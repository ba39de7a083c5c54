"""Whether 90% intervals hold 90% of hidden values, and labels given 80% are right 80% of the time.

python -m benchmarks.calibration
"""

from __future__ import annotations

import numpy as np
import pandas as pd

import whyfill
from benchmarks.accuracy import SETS, cases, truth_and_holed


def judged_cells(name: str, mechanism: str) -> pd.DataFrame:
    """The estimated cells of one case, each with its true value."""
    truth, holed = truth_and_holed(name, mechanism)
    cells = whyfill.impute(holed).cells
    places = cells["position"].to_numpy(), truth.columns.get_indexer(cells["column"])
    cells = cells.assign(case=f"{name}/{mechanism}", truth=truth.to_numpy(object)[places])
    return cells[cells["truth"].notna() & cells["step"].isin(["combined", "column"])]


def report_intervals(cells: pd.DataFrame) -> None:
    cells = cells.dropna(subset="low").astype(dict.fromkeys(["low", "high", "truth"], float))
    cells["held"] = cells["truth"].between(cells["low"], cells["high"])
    by_case = cells.groupby("case")["held"].mean()
    print(f"intervals hold {cells['held'].mean():.1%} of {len(cells):,} values", end=" ")
    print(f"({by_case.min():.1%} to {by_case.max():.1%} by case)")
    cells["width"] = cells["high"] - cells["low"]
    widths = cells.groupby(["case", "column"], observed=True)["width"]
    cells["width"] /= widths.transform("mean")
    thirds = cells.groupby(pd.cut(widths.rank(pct=True), [0, 1 / 3, 2 / 3, 1]), observed=True)
    print("by a column's narrowest, middle and widest third:")
    print(thirds[["width", "held"]].mean().round(3).to_string())


def report_labels(cells: pd.DataFrame) -> None:
    cells = cells.dropna(subset="probability")
    cells = cells.assign(right=cells["value"] == cells["truth"])
    bands = pd.cut(cells["probability"], [0, *np.arange(0.35, 1, 0.1), 1])
    table = cells.groupby(bands, observed=True).agg(
        labels=("right", "size"), given=("probability", "mean"), right=("right", "mean")
    )
    print(table.round(3).to_string())


if __name__ == "__main__":
    for title, names in SETS.items():
        print(f"\n{title} tables")
        found = pd.concat([judged_cells(*case) for case in cases(names)], ignore_index=True)
        report_intervals(found)
        report_labels(found)
