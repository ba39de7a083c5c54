"""The numbers behind each kind of chart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column
from whyfill.explorer.outcome import Outcome
from whyfill.explorer.views.text import spell

MOST_ROWS = 20_000
MOST_POINTS = 400
MOST_BINS = 20
MOST_GROUPS = 10
MOST_TABLE_COLUMNS = 6

Chart = dict[str, Any]


@dataclass(frozen=True)
class Variable:
    """Some rows of one column, on its number line. Wild and unreadable cells are NaN."""

    column: Column
    values: Floats
    observed: Bools
    filled: Bools

    @classmethod
    def of(cls, outcome: Outcome, at: int, rows: Ints) -> Variable:
        column = outcome.model.schema.columns[at]
        values = column.tamed(column.codec.encode(outcome.data.iloc[rows, at]))
        readable = np.isfinite(values)
        observed = readable & ~outcome.missing[rows, at]
        return cls(column, values, observed, readable & outcome.filled[rows, at])

    @property
    def is_grouping(self) -> bool:
        return self.column.is_label or self.column.is_categorical

    @property
    def axis(self) -> dict[str, Any]:
        return {"title": self.column.label, "dates": self.column.is_date}

    def plotted(self, values: Any) -> Any:
        """Return values as a browser counts them: dates in milliseconds."""
        return (np.asarray(values) * (1000 if self.column.is_date else 1)).tolist()

    def commonest(self, among: Bools, most: int = MOST_GROUPS) -> list[float]:
        levels = pd.Series(self.values[among]).value_counts().index[:most]
        return sorted(levels.tolist())


def some(rows: Ints, most: int) -> Ints:
    """Return a sample that is the same every time, in the rows' order."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def histogram(x: Variable) -> Chart:
    both = x.values[x.observed | x.filled]
    distinct = np.unique(both)
    edges = np.histogram_bin_edges(both, MOST_BINS)
    if len(distinct) > 1:
        # Bins that span whole steps keep stepped values from showing as a comb.
        step = float(np.diff(distinct).min())
        width = np.ceil((np.ptp(distinct) + step) / MOST_BINS / step) * step
        edges = (
            distinct[0] - step / 2 + width * np.arange((np.ptp(distinct) + step / 2) // width + 2)
        )

    def heights(rows: Bools) -> Any:
        return (np.histogram(x.values[rows], edges)[0] / rows.sum()).tolist() if rows.any() else []

    return {
        "kind": "histogram",
        "x": x.axis,
        "edges": x.plotted(edges),
        "observed": heights(x.observed),
        "filled": heights(x.filled),
    }


def shares(x: Variable) -> Chart:
    levels = x.commonest(x.observed | x.filled)
    observed, filled = (
        [float(np.mean(x.values[rows] == level)) for level in levels] if rows.any() else []
        for rows in (x.observed, x.filled)
    )
    labels = [x.column.show(level) for level in levels]
    return {"kind": "shares", "labels": labels, "observed": observed, "filled": filled}


def scatter(x: Variable, y: Variable, curve: Floats | None = None) -> Chart:
    """Plot y against x. A curve is an array of (x, y) rows."""

    def points(across: Floats, up: Floats) -> list[tuple[float, float]]:
        return list(zip(x.plotted(across), y.plotted(up), strict=True))

    observed = some(np.flatnonzero(x.observed & y.observed), MOST_POINTS)
    filled = some(np.flatnonzero(x.observed & y.filled), MOST_POINTS // 2)
    return {
        "kind": "scatter",
        "x": x.axis,
        "y": y.axis,
        "observed": points(x.values[observed], y.values[observed]),
        "filled": points(x.values[filled], y.values[filled]),
        "curve": [] if curve is None else points(*curve[np.isfinite(curve).all(axis=1)].T),
    }


def ranges(groups: Variable, x: Variable) -> Chart:
    both = groups.observed & x.observed
    lines = []
    for level in groups.commonest(both):
        values = x.values[both & (groups.values == level)]
        marks = np.insert(np.quantile(values, [0, 0.25, 0.75, 1]), 2, values.mean())
        lines.append({"label": groups.column.show(level), "marks": x.plotted(marks)})
    return {"kind": "ranges", "x": x.axis, "groups": lines}


def frequencies(source: Variable, target: Variable) -> Chart:
    """Count the rows for each pair of levels, shaded by their share of the source's level."""
    both = source.observed & target.observed
    levels = target.commonest(both, MOST_TABLE_COLUMNS)
    rows, shades = [], []
    for level in source.commonest(both):
        values = target.values[both & (source.values == level)]
        counts = [int((values == other).sum()) for other in levels]
        rows.append([source.column.show(level), *(f"{count:,}" for count in counts)])
        shades.append([0, *(count / len(values) for count in counts)])
    header = [source.column.label, *map(target.column.show, levels)]
    return {"kind": "table", "header": header, "rows": rows, "shades": shades}


def listing(frame: pd.DataFrame) -> Chart:
    rows = [list(map(spell, row)) for row in frame.head(MOST_GROUPS).itertuples(index=False)]
    shades = np.zeros((len(rows), frame.shape[1])).tolist()
    return {"kind": "table", "header": list(map(str, frame)), "rows": rows, "shades": shades}


def gap_shares(gate: Variable, missing: Bools) -> Chart:
    """Show how often a column is missing at each level, or in each tenth, of another."""
    cells = pd.DataFrame({"at": gate.values, "missing": missing})[gate.observed]
    if gate.is_grouping:
        cells = cells[cells["at"].isin(gate.commonest(gate.observed))]
    bands = cells["at"] if gate.is_grouping else np.ceil(cells["at"].rank(pct=True) * MOST_GROUPS)
    rows, shades = [], []
    for _, band in cells.groupby(bands):
        ends = dict.fromkeys(map(gate.column.show, (band["at"].min(), band["at"].max())))
        share = float(band["missing"].mean())
        rows.append([" to ".join(ends), f"{len(band):,}", f"{share:.0%}"])
        shades.append([0, 0, share])
    header = [gate.column.label, "rows", "missing"]
    return {"kind": "table", "header": header, "rows": rows, "shades": shades}
