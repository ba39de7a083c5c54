"""An evaluation's bar chart, in plain HTML: it needs no plotting library and follows the theme."""

from __future__ import annotations

from html import escape

import numpy as np
import pandas as pd

from whyfill.evaluation.imputers import BASELINE

SHOWN_COLUMNS = 60
LONGEST_BAR_PIXELS = 130
# A wild score is cut off at this length, so that it cannot flatten the others.
MOST_ERROR = 1.5
# From Okabe and Ito's palette for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
BASELINE_COLOUR = "#999999"
FAINT = "opacity:.7"


def chart_html(scores: pd.DataFrame) -> str:
    """Draw a panel per column, with a bar per imputer. All panels share one scale."""
    errors = scores["nrmse"].fillna(scores["wrong_share"])
    reach = min(MOST_ERROR, max(1.0, errors.max()))
    scores = scores.assign(pixels=np.minimum(errors / reach, 1) * LONGEST_BAR_PIXELS)
    count = scores.index.get_level_values("imputer").nunique()
    starts = range(0, len(scores), count)
    panels = "".join(_panel(scores.iloc[at : at + count]) for at in starts[:SHOWN_COLUMNS])
    cut = f"These are the first {SHOWN_COLUMNS} columns. " if len(starts) > SHOWN_COLUMNS else ""
    return (
        "<p><b>Error by column.</b> Shorter is better. A number's bar is its RMSE in standard "
        "deviations, and a label's is the share of wrong fills.</p>"
        f'<div style="display:flex;flex-wrap:wrap;gap:14px 24px;margin-bottom:1em">{panels}</div>'
        f'<p style="{FAINT}">{cut}All the figures are in .scores and .summary.</p>'
    )


def _panel(scores: pd.DataFrame) -> str:
    lines, colours = [], iter(COLOURS * len(scores))
    for (_, imputer), row in scores.iterrows():
        colour = BASELINE_COLOUR if imputer == BASELINE else next(colours)
        figure, aside = _figures(row)
        lines.append(
            '<div style="display:flex;align-items:center;gap:6px;white-space:nowrap">'
            f"{_clipped(imputer, 'width:88px;flex:none')}"
            f'<div style="width:{row["pixels"]:.0f}px;height:10px;flex:none;'
            f'background-color:{colour}"></div>'
            f'<span>{figure}</span><span style="{FAINT}">{aside}</span></div>'
        )
    title = _clipped(scores.index[0][0], "font-weight:bold;font-size:13px")
    return f'<div style="width:370px;font-size:12px;line-height:1.5">{title}{"".join(lines)}</div>'


def _figures(row: pd.Series) -> tuple[str, str]:
    if np.isnan(row["rmse"]):
        return f"{row['wrong_share']:.0%} wrong", f"F1 {row['f1']:.2f}"
    rmse = f"{row['rmse']:,.0f}" if 100 <= row["rmse"] < 1e7 else f"{row['rmse']:.3g}"
    return f"RMSE {rmse}", "" if np.isnan(row["coverage"]) else f"covers {row['coverage']:.0%}"


def _clipped(name: object, style: str) -> str:
    text = escape(str(name))
    return (
        f'<div title="{text}" style="overflow:hidden;text-overflow:ellipsis;white-space:nowrap;'
        f'{style}">{text}</div>'
    )
