"""How a Model and a Result show themselves."""

from __future__ import annotations

from html import escape

import pandas as pd

from whyfill.display.markup import block
from whyfill.phrases import counted

SHOWN_ASSOCIATIONS = 10
SHOWN_COLUMNS = 40
WIDEST_DESCRIPTION = 80


def result_text(summary: pd.DataFrame) -> str:
    headline, table = _result_parts(summary)
    if table.empty:
        return headline
    counts = table.drop(columns="why", errors="ignore").to_string(max_rows=SHOWN_COLUMNS)
    left = summary.loc[summary["left"] > 0, "why"].head(SHOWN_COLUMNS)
    return "\n".join([headline, counts, *(f"Left in {name}: {why}." for name, why in left.items())])


def result_html(summary: pd.DataFrame) -> str:
    headline, table = _result_parts(summary)
    return _page(headline, table, "The frame is in .data, and .explain(row, column) says why.")


def model_text(method: str, columns: pd.DataFrame, associations: pd.DataFrame) -> str:
    headline, table = _model_parts(method, columns, associations)
    if table.empty:
        return headline
    width = max(map(len, table.index))
    lines = (
        f"{row.strength:>5}  {row.Index:<{width}}  {_one_line(row.description)}"
        for row in table.itertuples()
    )
    return "\n".join([f"{headline} The strongest:", *lines])


def model_html(method: str, columns: pd.DataFrame, associations: pd.DataFrame) -> str:
    headline, table = _model_parts(method, columns, associations)
    return _page(headline, table, "These are the strongest; .associations has all.")


def _result_parts(summary: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    missing, filled, left = (int(summary[field].sum()) for field in ("missing", "filled", "left"))
    table = summary[summary["missing"] > 0].rename_axis(None)
    if not missing:
        return "No cells were missing.", table
    headline = f"Filled {filled:,} of {counted(missing, 'missing cell')}"
    if left:
        return f"{headline}, and left {left:,}.", table
    return f"{headline}.", table.drop(columns="why")


def _model_parts(
    method: str, columns: pd.DataFrame, associations: pd.DataFrame
) -> tuple[str, pd.DataFrame]:
    disabled = int((~associations["enabled"]).sum())
    headline = (
        f"A {method} model of {counted(len(columns), 'column')}, "
        f"with {counted(len(associations), 'association')}"
        f"{f' ({disabled:,} disabled)' if disabled else ''}."
    )
    strongest = (
        associations[associations["enabled"] & (associations["kind"] != "SIMILAR")]
        .sort_values("strength", ascending=False, kind="stable")
        .drop_duplicates("description")
        .head(SHOWN_ASSOCIATIONS)
    )
    table = strongest.set_index("kind").rename_axis(None)[["description"]]
    return headline, table.assign(strength=[f"{share:.0%}" for share in strongest["strength"]])


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= WIDEST_DESCRIPTION else f"{line[: WIDEST_DESCRIPTION - 1]}…"


def _page(headline: str, table: pd.DataFrame, hint: str) -> str:
    parts = [f"<p><b>{escape(headline)}</b></p>"]
    if not table.empty:
        parts.append(table.to_html(max_rows=SHOWN_COLUMNS, border=0))
        parts.append(f'<p style="opacity:.7">{escape(hint)}</p>')
    return block("".join(parts))
