"""Edits as text that a browser keeps, to restore them after the kernel has restarted."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from whyfill.explorer.decisions import Edit

SAMPLED_CELLS = 5000


class Archive:
    """Saves and restores the edits of one frame.

    Edits name rows and columns by position. So none is restored onto other columns, and no
    override onto other rows, which are recognised by their number and a sample of them.
    """

    def __init__(self, frame: pd.DataFrame) -> None:
        sample = frame.iloc[:: max(1, frame.size // SAMPLED_CELLS)]
        self._columns = _digest(frame.columns.tolist())
        self._rows = _digest([len(frame), sample.index.tolist(), sample.to_numpy(object).tolist()])

    def save(self, edits: Sequence[Edit]) -> str:
        listed = [asdict(edit) for edit in edits]
        return json.dumps({"columns": self._columns, "rows": self._rows, "edits": listed})

    def restore(self, text: str) -> tuple[tuple[Edit, ...], int]:
        """Return the saved edits that still apply, and the number that do not."""
        saved = json.loads(text)
        edits = [
            Edit(**edit)
            for edit in saved["edits"]
            if saved["columns"] == self._columns
            and (edit["row"] is None or saved["rows"] == self._rows)
        ]
        return tuple(edits), len(saved["edits"]) - len(edits)


def _digest(values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
