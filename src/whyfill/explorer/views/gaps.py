"""Which columns go missing together."""

from __future__ import annotations

from typing import Any

from whyfill.explorer.outcome import Outcome
from whyfill.explorer.views.table import TableView
from whyfill.gaps.patterns import gap_patterns

MOST_PATTERNS = 30
MOST_EXAMPLES = 3


def gaps(table: TableView, outcome: Outcome) -> dict[str, Any]:
    patterns: list[dict[str, Any]] = [
        {
            "columns": [outcome.model.schema.position(name) for name in pattern.columns],
            "rows": int(pattern.rows),
            "examples": table.rows(None, [int(at) for at in pattern.examples[:MOST_EXAMPLES]], []),
        }
        for pattern in gap_patterns(outcome.result.missing).head(MOST_PATTERNS).itertuples()
    ]
    counts = outcome.missing.sum(axis=0)
    involved = sorted({column for pattern in patterns for column in pattern["columns"]})
    return {"columns": sorted(involved, key=lambda at: -counts[at]), "patterns": patterns}
