"""A diagnosis as HTML: where in the table each column's gaps lie, and the common patterns."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats, Ints
from whyfill.display.markup import block
from whyfill.phrases import counted

SLICES = 60
SHOWN_COLUMNS = 40
SHOWN_PATTERNS = 8
SHOWN_NAMES = 8
GAP, NOT_APPLICABLE, TRACK = "#e8833a", "#5b8fd6", "#8882"
TABLE = "margin-left:0;table-layout:auto"
CELL = "text-align:left;vertical-align:middle;padding:4px 10px"


def strips_of(gaps: Bools, left: Ints) -> Floats:
    """[2, slice]: the share of gaps, and of those not applicable, in each slice of the rows."""
    count = max(1, min(SLICES, len(gaps)))
    edges = np.arange(count + 1) * len(gaps) // count
    found = [np.diff(np.searchsorted(rows, edges)) for rows in (np.flatnonzero(gaps), left)]
    return np.asarray(found / np.maximum(1, np.diff(edges)), dtype=float)


def diagnosis_html(
    found: pd.DataFrame, strips: Mapping[Hashable, Floats], patterns: pd.DataFrame
) -> str:
    gappy = found["missing"] > 0
    notable = found[gappy | found["suspects"].map(bool)]
    shown = notable.sort_values("missing", ascending=False, kind="stable").head(SHOWN_COLUMNS)
    missing, left = (int(found[field].sum()) for field in ("missing", "not_applicable"))
    headline = (
        f"{counted(missing, 'missing cell')} in {int(gappy.sum()):,} of {len(found):,} columns."
        if missing
        else "No cells are missing."
    )
    parts = [f"<p><b>{headline}</b>"]
    if left:
        parts.append(
            f" {_swatch(NOT_APPLICABLE)} {left:,} do not apply and would be left;"
            f" {_swatch(GAP)} {missing - left:,} are ordinary gaps."
        )
    parts.append("</p>")
    if len(shown):
        rows = [_column_row(name, row, strips[name]) for name, row in shown.iterrows()]
        parts.append(_table(["Column", "Missing", "From first row to last", "Likely cause"], rows))
    if len(notable) > len(shown):
        parts.append(f"<p>{len(notable) - len(shown):,} more columns are in the frame itself.</p>")
    if missing:
        rows = [_pattern_row(each) for each in patterns.head(SHOWN_PATTERNS).itertuples()]
        parts.append(_table(["Rows", "", "Missing together"], rows))
    return block("".join(parts))


def _column_row(name: Hashable, row: pd.Series, strips: Floats) -> list[str]:
    cause = escape(row["cause"]) if row["missing"] else ""
    if row["suspects"]:
        option = escape(f"na_values={ {name: row['suspects']}!r}")
        cause += f"{'<br>' * bool(cause)}Possibly gaps in disguise: <code>{option}</code>"
    share = "&lt;1%" if 0 < row["share"] < 0.005 else f"{row['share']:.0%}"
    count = f"{row['missing']:,}&nbsp;({share})"
    return [f"<b>{escape(str(name))}</b>", count, _strip(strips), cause]


def _strip(strips: Floats) -> str:
    """Bars of plain HTML, since untrusted notebooks strip SVG. A lone gap still shows."""
    bars = []
    for gaps, left in strips.T.tolist():
        top = max(gaps, 0.1) if gaps else 0
        split = top * left / gaps if gaps else 0
        stops = f"{NOT_APPLICABLE} {split:.0%},{GAP} 0 {top:.0%},{TRACK} 0"
        bars.append(f'<span style="flex:1;background:linear-gradient(0deg,{stops})"></span>')
    return f'<div style="display:flex;width:180px;height:22px">{"".join(bars)}</div>'


def _pattern_row(pattern: Any) -> list[str]:
    names = [escape(str(name)) for name in pattern.columns]
    more = f" and {len(names) - SHOWN_NAMES:,} more" if len(names) > SHOWN_NAMES else ""
    colour = "#888" if not names else GAP
    fill = f"linear-gradient(90deg,{colour} {max(pattern.share, 0.01):.1%},{TRACK} 0)"
    bar = f'<div style="width:120px;height:10px;background:{fill}"></div>'
    return [f"{pattern.rows:,}", bar, ", ".join(names[:SHOWN_NAMES]) + more or "<i>nothing</i>"]


def _swatch(colour: str) -> str:
    return f'<span style="color:{colour}">■</span>'


def _table(headings: list[str], rows: list[list[str]]) -> str:
    def line(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="{CELL}">{cell}</{tag}>' for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    head = line("th", headings)
    return f'<table style="{TABLE}"><thead>{head}</thead><tbody>{body}</tbody></table>'
