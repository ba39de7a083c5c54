"""Finding the table in a grid of cells: below any title, above any notes, around empty rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools
from whyfill.columns.codec import is_marker

HEAD_ROWS = 60
MOST_FOOTER_ROWS = 10
TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
NUMBER = re.compile(r"\W{0,3}\d")
RULE = re.compile(r"[-=`*_~]{3,}")
FRACTION = re.compile(r"[-+]?\d*[.,]\d+")


def count_header_rows(head: Sequence[Sequence[Any]], given: int | None) -> int:
    """Return the header's row number, counted from 1, among a file's first rows."""
    filled = [[at for at, cell in enumerate(row) if _text(cell)] for row in head]
    if not any(filled):
        raise ValueError("it is empty.")
    if given is not None:
        if given and not any(filled[given - 1 : given]):
            raise ValueError(f"row {given} is empty, so it is not the header. Check --header-row.")
        return given
    extents = [places[-1] + 1 if places else 0 for places in filled]
    counts = Counter(filter(None, extents))
    usual, most = max(counts, key=lambda e: (counts[e], e)), max(map(len, filled))
    first_full = next(at for at, extent in enumerate(extents) if extent >= usual)

    def is_title(at: int) -> bool:
        if extents[at] != usual and filled[at] and _text(head[at][0]).startswith("#"):
            return True
        if extents[at] >= usual:
            return 2 * len(filled[at]) < most
        return 2 * len(filled[at]) <= most or 0 in extents[at:first_full]

    header = next((at for at in range(len(head)) if not is_title(at)), first_full)
    if any(FRACTION.fullmatch(_text(cell)) for cell in head[header]):
        raise ValueError(
            f"row {header + 1} holds numbers where the column names should be. If it is the "
            f"header, add --header-row {header + 1}; if there is none, add --header-row 0."
        )
    return header + 1


def table_in(grid: pd.DataFrame, header: Sequence[Any]) -> tuple[pd.DataFrame, dict[str, int]]:
    """Return the records among the rows below the header, and each name's column in the grid.

    Gaps in `grid` are null or blank. Its index, the row numbers, is kept.
    """
    has = np.array([_has_content(grid[at]) for at in grid.columns]).reshape(grid.shape[::-1])
    named = [at for at in grid.columns if has[at].any() or any(map(_text, header[at : at + 1]))]
    records = has.any(axis=0) & ~_repeats_header(grid, header)
    records[_footer(grid, has)] = False
    if header and _starts_with_units(grid):
        records[0] = False
    if not records.any():
        raise ValueError("it has no rows below its header.")
    places: dict[str, int] = {}
    for at in named:
        name = wanted = "".join(map(_text, header[at : at + 1])) or f"Unnamed: {at}"
        repeats = 0
        while name in places:
            repeats += 1
            name = f"{wanted}.{repeats}"
        places[name] = at
    table = grid[named] if records.all() else grid.loc[records, named]
    return table.set_axis(list(places), axis=1), places


def rows_left_out(header_row: int, grid: pd.DataFrame, table: pd.DataFrame) -> list[str]:
    """Tell the user which rows were not taken as records."""
    rows = [*range(1, header_row), *grid.index.difference(table.index)]
    listed = ", ".join(map(str, rows[:8])) + (f" and {len(rows) - 8:,} more" * (len(rows) > 8))
    return (
        [f"Not filled, being empty or a title, units, a note or a total: row {listed}."]
        if rows
        else []
    )


def _text(cell: Any) -> str:
    return "" if pd.isna(cell) else str(cell).strip()


def _has_content(cells: pd.Series) -> Bools:
    texts = cells.str.strip() if isinstance(cells.dtype, pd.StringDtype) else cells.map(_text)
    return np.asarray(texts.ne("").to_numpy(bool, na_value=False))


def _repeats_header(grid: pd.DataFrame, header: Sequence[Any]) -> Bools:
    """Files that were joined end to end have the header again between their parts."""
    same = np.full(len(grid), len(header) > 1)
    for at, name in enumerate(header[: grid.shape[1]]):
        if same.any() and _text(name):
            same &= grid[at].eq(name).to_numpy(bool, na_value=False)
    return same


def _starts_with_units(grid: pd.DataFrame) -> bool:
    """Whether the first row has words, such as "kg" or "%", and no number above the numbers."""
    above_numbers = []
    for first, *below in grid.iloc[:HEAD_ROWS].to_numpy(object).T if len(grid) else ():
        numeric = [bool(NUMBER.match(text)) for text in map(_text, below) if not is_marker(text)]
        if numeric and all(numeric) and _text(first):
            above_numbers.append(_text(first))
    wordy = len(above_numbers) > 1 and not all(map(is_marker, above_numbers))
    return wordy and not any(map(NUMBER.match, above_numbers))


def _footer(grid: pd.DataFrame, has: Bools) -> list[int]:
    """List the last rows that are a total, or notes: lone cells that are set apart or wordy."""
    counts = has.sum(axis=0)
    full = np.flatnonzero(counts > 1)
    if len(full) < 2:
        return []
    first, last = grid[int(has.any(axis=1).argmax())], int(full[-1])
    is_total = TOTAL.fullmatch(_text(first.iloc[last])) and (first == first.iloc[last]).sum() == 1
    spaces = max(_text(cell).count(" ") for cell in first.iloc[full[:HEAD_ROWS]])
    lone = last + 1 + np.flatnonzero(counts[last + 1 :])

    def is_note(row: int) -> bool:
        text, set_apart = _text(first.iloc[row]), not counts[last:row].all()
        return set_apart or text.count(" ") > spaces or bool(RULE.fullmatch(text))

    notes = [row for row in lone[-MOST_FOOTER_ROWS:].tolist() if is_total or is_note(row)]
    return [last, *notes] if is_total else notes
