"""The tables and plots of docs/experiments.md, which are rewritten between its markers."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.paper.measures import OURS
from whyfill.evaluation.prediction import REFERENCE

PAGE = Path(__file__).parents[2] / "docs" / "experiments.md"
COLOURS = {"combined": "#0072b2", "cascade": "#e69f00", REFERENCE: "black"}
PEER_COLOURS = ("#999999", "#8c6d31", "#cc79a7", "#56b4e9", "#009e73", "#d55e00")
PLOTS_PER_ROW = 4


class Measure(NamedTuple):
    title: str
    spelling: str
    higher_is_better: bool = False


MEASURES = {
    "nrmse": Measure("NRMSE", "{:.3f}"),
    "rmse": Measure("RMSE", "{:.2f}"),
    "f1": Measure("Macro F1", "{:.3f}", higher_is_better=True),
    "wrong": Measure("Wrong values", "{:.1f}"),
    "accuracy": Measure("Accuracy", "{:.3f}", higher_is_better=True),
    "fidelity": Measure("Fidelity", "{:.3f}", higher_is_better=True),
}


def rewrite(results: pd.DataFrame, page: Path = PAGE) -> None:
    """`results` has the measures as columns, by table, rate, repeat and imputer."""
    parts = {"standing": _standing(results)}
    for name, measure in MEASURES.items():
        picture = f"images/experiments-{name}.png"
        _plot(_means(results, name, ["table", "rate"]), measure, page.parent / picture)
        table = _table(_means(results, name, ["table"]), measure)
        parts[name] = f"{table}\n\n![{measure.title} by missing rate, for each table]({picture})"
    text = re.sub(
        r"<!-- results: (\w+) -->.*?<!-- end -->",
        lambda found: f"<!-- results: {found[1]} -->\n{parts[found[1]]}\n<!-- end -->",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    page.write_text(text, encoding="utf-8")


def _means(results: pd.DataFrame, name: str, by: list[str]) -> pd.DataFrame:
    """Return a column per imputer, for the tables that have the measure."""
    means = results[name].groupby([*by, "imputer"], sort=False).mean().unstack()
    imputers = results.index.unique("imputer")
    return means[imputers].dropna(how="all").dropna(axis=1, how="all")


def _costs(means: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    """Return the imputers' figures as they are printed, signed so that lower is better."""
    printed = means.drop(columns=REFERENCE, errors="ignore").map(measure.spelling.format)
    return printed.astype(float) * (-1 if measure.higher_is_better else 1)


def _standing(results: pd.DataFrame) -> str:
    rows = []
    for name, measure in MEASURES.items():
        costs = _costs(_means(results, name, ["table"]), measure)
        peers, ranks = costs.drop(columns=list(OURS)), costs.rank(axis=1).mean()
        lost = peers[peers.min(axis=1) < costs["combined"]].idxmin(axis=1)
        losses = ", ".join(f"{table} ({peer})" for table, peer in lost.items()) or "none"
        rival = ranks[peers.columns].idxmin()
        places = [f"{ranks[ours]:.1f}" for ours in OURS] + [f"{ranks[rival]:.1f} ({rival})"]
        rows.append([measure.title, str(len(costs)), *places, losses])
    return _markdown(
        ["Measure", "Tables", *OURS, "Best peer", "Where combined loses, and to"], rows
    )


def _table(means: pd.DataFrame, measure: Measure) -> str:
    costs, cells = _costs(means, measure), means.map(measure.spelling.format)
    best = costs.eq(costs.min(axis=1), axis=0).reindex_like(cells).eq(True)
    cells = cells.mask(best, "**" + cells + "**")
    return _markdown(["Table", *cells.columns], cells.reset_index().to_numpy().tolist())


def _markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _plot(means: pd.DataFrame, measure: Measure, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    tables = means.index.unique("table")
    peers = [name for name in means if name not in COLOURS]
    colours = COLOURS | dict(zip(peers, PEER_COLOURS, strict=False))
    rows = int(np.ceil(len(tables) / PLOTS_PER_ROW))
    figure = Figure(figsize=(10, 0.8 + 2.4 * rows), layout="constrained")
    for place, table in enumerate(tables, 1):
        axes = figure.add_subplot(rows, PLOTS_PER_ROW, place, title=table)
        for name, line in means.loc[table].items():
            ours = {"linewidth": 2.4, "marker": "o", "markersize": 4, "zorder": 3}
            style = ours if name in OURS else {"linewidth": 1.1}
            axes.plot(line, ":" if name == REFERENCE else "-", color=colours[name], **style)
        axes.set_xticks(means.index.unique("rate"))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.spines[["top", "right"]].set_visible(False)
    better = "higher" if measure.higher_is_better else "lower"
    figure.suptitle(f"{measure.title} by share of cells hidden ({better} is better)")
    figure.legend(axes.lines, means.columns, loc="outside lower center", ncols=5, frameon=False)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=90, metadata={"Software": None})
