"""Why one cell holds what it does."""

from __future__ import annotations

from typing import Any

from whyfill.explanation import Explanation
from whyfill.explorer.outcome import Outcome
from whyfill.explorer.views.table import TableView

MOST_SOURCES_SHOWN = 6


def cell(table: TableView, outcome: Outcome, row: int, column: int) -> dict[str, Any]:
    (own,) = table.rows(outcome, [row], [column])
    answer = {
        "row": row,
        "column": column,
        "label": own["label"],
        "text": own["cells"][0]["text"],
        "mark": own["cells"][0]["mark"],
        "flag": outcome.flags.get(column, {}).get(row),
        "html": None,
        "used": [],
        "similar": None,
    }
    if outcome.missing[row, column]:
        name = outcome.model.schema.columns[column].name
        explanation = outcome.result.explain(position=row, column=name)
        answer["html"] = explanation._repr_html_()
        answer["used"] = _used(explanation)
        if similar := _similar_rows(outcome, explanation):
            sources = [outcome.model.schema.position(name) for name in explanation.sources]
            shown = [column, *sources[:MOST_SOURCES_SHOWN]]
            rows = table.rows(outcome, [row, *similar], shown)
            answer["similar"] = {"columns": shown, "rows": rows}
    return answer


def _used(explanation: Explanation) -> list[dict[str, Any]]:
    """List the associations behind a fill, each with its effect as a share of the largest."""
    terms = [term for term in explanation.terms if term.association]
    largest = explanation.baseline is not None and max((abs(t.effect) for t in terms), default=0)
    return [
        {"id": term.association, "weight": float(abs(term.effect) / largest) if largest else 1}
        for term in terms
    ]


def _similar_rows(outcome: Outcome, explanation: Explanation) -> list[int]:
    """Similar rows are named by label, which cannot tell apart rows that share one."""
    index = outcome.data.index
    if not len(explanation.similar) or not index.is_unique:
        return []
    return [index.get_loc(label) for label in explanation.similar]
