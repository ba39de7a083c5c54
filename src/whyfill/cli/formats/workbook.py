"""Excel workbooks. Fills go into a copy, so that other cells, sheets and formats stay."""

from __future__ import annotations

import datetime as dt
import warnings
import zipfile
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import openpyxl
import pandas as pd
from openpyxl.cell import MergedCell, WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from whyfill.cli.formats.outline import HEAD_ROWS, count_header_rows, rows_left_out, table_in
from whyfill.cli.settings import FileSettings

MOST_CELLS = 5_000_000
MOST_UNPACKED_BYTES = 500 * 10**6
# Excel's own limits.
MOST_ROWS = 1_048_576
MOST_CHARACTERS = 32_767
LARGEST_EXACT_NUMBER = 10**15
# Stands for a formula without a result. The engine takes it as neither a value nor a gap.
UNCOMPUTED = "not available"


class Workbook:
    def __init__(self, path: Path, settings: FileSettings) -> None:
        self._book = _opened(path)
        self._sheet = sheet = _chosen_sheet(self._book, settings.sheet)
        if sheet.max_row * sheet.max_column > MOST_CELLS:
            raise ValueError(
                f"the sheet spans {sheet.dimensions}, and the limit is {MOST_CELLS:,} cells. "
                "Save it as CSV."
            )
        rows, self.notes = _values(sheet, path)
        head = rows[: HEAD_ROWS + (settings.header_row or 0)]
        above = count_header_rows(head, settings.header_row)
        numbers = pd.RangeIndex(above + 1, len(rows) + 1)
        grid = pd.DataFrame(rows[above:], numbers, range(sheet.max_column), dtype=object)
        self.cells, self._places = table_in(grid, rows[above - 1] if above else [])
        self.notes += rows_left_out(above, grid, self.cells)
        if len(self._book.worksheets) > 1 and settings.sheet is None:
            self.notes.append(f"Read the sheet {sheet.title!r}; --sheet chooses another.")

    def write(self, file: BinaryIO, fills: Mapping[Any, pd.Series]) -> None:
        """Save the workbook with `fills`, indexed by position in `cells`, in their columns."""
        for name, values in fills.items():
            column = self._places[name] + 1
            observed = self.cells[name].drop(self.cells.index[values.index]).first_valid_index()
            for row, value in zip(self.cells.index[values.index], values, strict=True):
                cell = self._sheet.cell(row, column)
                if not isinstance(cell, MergedCell):
                    if observed is not None:
                        cell.number_format = self._sheet.cell(observed, column).number_format
                    _put(cell, value)
        self._book.save(file)


def write_workbook(frame: pd.DataFrame, file: BinaryIO) -> None:
    """Write any frame as a new workbook."""
    if len(frame) >= MOST_ROWS or frame.size > MOST_CELLS:
        raise ValueError(
            f"{len(frame):,} rows by {frame.shape[1]:,} columns are too many for a workbook. "
            "Write CSV or Parquet."
        )
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    rows = [frame.columns, *frame.astype(object).where(frame.notna(), None).to_numpy()]
    try:
        for row in rows:
            sheet.append([_put(WriteOnlyCell(sheet), value) for value in row])
    finally:
        # Saving is also what removes openpyxl's own temporary file.
        book.save(file)


def _opened(path: Path, *, data_only: bool = False) -> Any:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
            if unpacked <= MOST_UNPACKED_BYTES:
                return openpyxl.load_workbook(file, data_only=data_only, rich_text=not data_only)
        # openpyxl has no error of its own for a damaged file.
        except Exception as error:
            raise ValueError(
                f"it is damaged, has a password, or is not an xlsx workbook ({error})."
            ) from error
    raise ValueError(f"it unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB. Save it as CSV.")


def _chosen_sheet(book: Any, name: str | None) -> Any:
    """Without a name, take the visible sheet with the most cells, and so not a cover or notes."""
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is None:
        return max(
            sheets.values(), key=lambda s: (s.sheet_state == "visible", s.max_row * s.max_column)
        )
    if name not in sheets:
        raise ValueError(
            f"it has no sheet {name!r}. Its sheets are {', '.join(map(repr, sheets))}."
        )
    return sheets[name]


def _values(sheet: Any, path: Path) -> tuple[list[list[Any]], list[str]]:
    """Return the cells' values, and notes. A cell merged downwards holds its value in each row."""
    cells, notes = list(sheet.iter_rows(min_row=1, min_col=1)), []
    rows = [[str(c.value) if isinstance(c.value, list) else c.value for c in row] for row in cells]
    if formulas := [cell for row in cells for cell in row if cell.data_type == "f"]:
        results = _opened(path, data_only=True)[sheet.title]
        for cell in formulas:
            result = results.cell(cell.row, cell.column).value
            rows[cell.row - 1][cell.column - 1] = (
                UNCOMPUTED if result in (None, "", "#N/A") else result
            )
        notes.append("Formulas are kept. Their results appear once a spreadsheet opens the file.")
    for merged in sheet.merged_cells.ranges:
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return rows, notes


def _put(cell: Any, value: Any) -> Any:
    """Set a cell. What Excel cannot hold exactly becomes text, and text is never a formula."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, int | float | Decimal):
        native = abs(float(value)) < (LARGEST_EXACT_NUMBER if isinstance(value, int) else np.inf)
    elif isinstance(value, dt.date | dt.time | dt.timedelta):
        native = getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    else:
        native = value is None
    if native:
        cell.value = value
        return cell
    text = str(value)
    if len(text) > MOST_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(text):
        raise ValueError(
            f"a workbook cannot hold the text {text[:40]!r}, which is too long or has control "
            "characters. Write CSV or Parquet."
        )
    cell.value, cell.data_type = text, "s"
    return cell
