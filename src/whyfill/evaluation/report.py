"""What `evaluate` returns, and how it shows itself."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

import pandas as pd

from whyfill.display.markup import block
from whyfill.evaluation.chart import FAINT, chart_html
from whyfill.evaluation.scores import summarise

HOW_HIDDEN = {
    "mcar": "at random",
    "mar": "depending on another column",
    "mnar": "depending on their own values",
    "pattern": "in the pattern of the table's own gaps",
}
KEY = {
    "left": "not filled",
    "nrmse": "a number's typical miss, in standard deviations",
    "f1": "1 if every category is right",
    "wrong": "whole numbers and categories that are not exactly right",
    "coverage": "90% intervals that held the truth",
    "accuracy": "of a decision tree trained on the fills, or its R²",
    "fidelity": "its agreement with a tree trained on the truth",
}
FORMATS = {
    **dict.fromkeys(("hidden", "left", "wrong"), "{:,.0f}"),
    **dict.fromkeys(("nrmse", "f1", "accuracy", "fidelity"), "{:.3f}"),
    **dict.fromkeys(("wrong_share", "coverage"), "{:.0%}"),
    "rmse": "{:.4g}",
}


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The scores of each imputer on the same hidden cells. In a notebook it shows as a chart.

    Attributes:
        scores: A row per column and imputer. `hidden` and `left` count cells. `rmse` is in the
            column's units, days for dates, and `nrmse` in its standard deviations. `f1` is the
            macro F1 of a category. `wrong` counts the whole numbers and categories that differ
            from the truth. `coverage` is the share of 90% intervals that held it.
        prediction: With a `target`, each imputer's `accuracy` and `fidelity`.
    """

    scores: pd.DataFrame
    prediction: pd.DataFrame | None
    rate: float
    mechanism: str
    repeats: int

    @property
    def summary(self) -> pd.DataFrame:
        """A row per imputer: counts are summed over the columns, and the rest averaged."""
        return summarise(self.scores)

    def __repr__(self) -> str:
        tables = (
            _spelled(table).to_string(max_rows=60) for table in (self._overall(), self.scores)
        )
        return "\n\n".join([self._headline(), *tables])

    def _repr_html_(self) -> str:
        overall = _spelled(self._overall()).rename_axis(None)
        key = " ".join(f"<b>{name}</b>: {KEY[name]}." for name in overall if name in KEY)
        return block(
            f"<p><b>{escape(self._headline())}</b></p>"
            f'{overall.to_html(border=0)}<p style="{FAINT};font-size:12px">{key}</p>'
            f"{chart_html(self.scores)}"
        )

    def _headline(self) -> str:
        rounds = "" if self.repeats == 1 else f", in each of {self.repeats} rounds"
        return f"Hid {100 * self.rate:g}% of the known cells {HOW_HIDDEN[self.mechanism]}{rounds}."

    def _overall(self) -> pd.DataFrame:
        return pd.concat([self.summary.drop(columns="wrong_share"), self.prediction], axis=1)


def _spelled(table: pd.DataFrame) -> pd.DataFrame:
    """Format the scores, and drop those that say nothing about this table."""
    shown = table.dropna(axis=1, how="all").drop(columns=[] if table["left"].any() else ["left"])
    spelled = {name: shown[name].map(FORMATS[name].format, na_action="ignore") for name in shown}
    return pd.DataFrame(spelled).fillna("")
