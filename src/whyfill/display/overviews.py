"""How a Model and a Result show themselves."""

from __future__ import annotations

from html import escape

import pandas as pd

SHOWN_ASSOCIATIONS = 10
SHOWN_COLUMNS = 40


def result_text(summary: pd.DataFrame) -> str:
    headline, table = _result_parts(summary)
    return headline if table.empty else f"{headline}\n{table.to_string(max_rows=SHOWN_COLUMNS)}"


def result_html(summary: pd.DataFrame) -> str:
    headline, table = _result_parts(summary)
    return _page(headline, table, "The frame is in .data, and .explain(row, column) says why.")


def model_text(method: str, columns: pd.DataFrame, associations: pd.DataFrame) -> str:
    headline, table = _model_parts(method, columns, associations)
    return headline if table.empty else f"{headline} The strongest:\n{table.to_string(index=False)}"


def model_html(method: str, columns: pd.DataFrame, associations: pd.DataFrame) -> str:
    headline, table = _model_parts(method, columns, associations)
    return _page(
        headline, table.set_index("kind"), "These are the strongest; .associations has all."
    )


def _result_parts(summary: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    missing, filled, left = (int(summary[field].sum()) for field in ("missing", "filled", "left"))
    headline = f"Filled {filled:,} of {missing:,} missing cells" + (
        f", and left {left:,}." if left else "."
    )
    table = summary[summary["missing"] > 0].rename_axis(None)
    return headline if missing else "No cells were missing.", table if left else table.drop(
        columns="why"
    )


def _model_parts(
    method: str, columns: pd.DataFrame, associations: pd.DataFrame
) -> tuple[str, pd.DataFrame]:
    disabled = int((~associations["enabled"]).sum())
    headline = (
        f"A {method} model of {len(columns):,} columns, with {len(associations):,} associations"
    )
    shown = associations[associations["enabled"] & ~associations["kind"].isin(["SIMILAR"])]
    strongest = shown.sort_values("strength", ascending=False, kind="stable").head(
        SHOWN_ASSOCIATIONS
    )
    return headline + (f" ({disabled:,} disabled)." if disabled else "."), strongest[
        ["kind", "description", "strength"]
    ].round(2)


def _page(headline: str, table: pd.DataFrame, hint: str) -> str:
    body = (
        ""
        if table.empty
        else f'{table.to_html(max_rows=SHOWN_COLUMNS, border=0)}<p style="opacity:.7">{escape(hint)}</p>'
    )
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(headline)}</b></p>{body}</div>'
    )
