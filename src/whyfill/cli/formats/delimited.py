"""CSV and TSV files. Every cell is read as text, so that observed ones go out as they came in."""

from __future__ import annotations

import codecs
import csv
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from whyfill.cli.formats.dialect import Dialect, find_delimiter, find_quoted_columns, lines_of
from whyfill.cli.formats.outline import HEAD_ROWS, count_header_rows, rows_left_out, table_in
from whyfill.cli.formats.text import TEXT, as_text, defused
from whyfill.cli.settings import FileSettings

BYTE_ORDER_MARK = "\ufeff"
HEAD_CHARACTERS = 2**21
BLOCK_BYTES = 2**24
DECLARATION = re.compile(r'"?sep=(.)"?\1*(\r\n|\r|\n)')


class DelimitedFile:
    """`cells` holds the records. All that stands above them is kept as it was read."""

    def __init__(self, path: Path, settings: FileSettings) -> None:
        text = _decoded(path.read_bytes(), settings.encoding)
        self.mark = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
        dialect, start = _find_dialect(text, len(self.mark), path, settings)
        head = text[start : start + HEAD_CHARACTERS]
        rows = list(islice(dialect.reader(lines_of(head)), HEAD_ROWS + (settings.header_row or 0)))
        above = count_header_rows(rows, settings.header_row)
        header = rows[above - 1] if above else []
        start += _length_of_rows(dialect, head, above)
        self._above, body = text[:start], text[start:]
        width = len(header) or max(map(len, rows))
        bare = find_quoted_columns(body[:HEAD_CHARACTERS], dialect.delimiter, width)
        self.dialect = replace(dialect, bare=bare) if dialect.quoting else dialect
        self._ending = dialect.newline if body.endswith(("\n", "\r")) else ""
        self._grid, self._uneven = _read_grid(body, dialect, width, above + 1)
        delimiters_only = rf"[\r\n]{re.escape(dialect.delimiter * (width - 1))}[\r\n]"
        self._empty_rows_are_bare = not re.search(delimiters_only, body)
        self.cells, self._places = table_in(self._grid, header)
        self.notes = rows_left_out(above, self._grid, self.cells)

    def write(self, file: BinaryIO, fills: Mapping[Any, pd.Series]) -> None:
        """Write the file again, with `fills`, indexed by position in `cells`, in their columns."""
        columns = [self._grid[at] for at in self._grid.columns]
        rows = self.cells.index.to_numpy() - self._grid.index[0]
        changed = np.zeros(len(self._grid), dtype=bool)
        for name, values in fills.items():
            at, texts = self._places[name], as_text(values)
            # A label that the column already holds is spelled as it is there.
            safe = defused(texts)
            if not safe.equals(texts):
                texts = texts.where(texts.isin(columns[at].str.strip().unique()), safe)
            columns[at] = columns[at].copy()
            columns[at].iloc[rows[values.index]] = texts.array
            changed[rows[values.index]] = True
        lines = self.dialect.lines(columns)
        if self._empty_rows_are_bare:
            lines = lines.mask(
                np.all([column.eq("").to_numpy(bool) for column in columns], axis=0), ""
            )
        kept = {row: line for row, line in self._uneven.items() if not changed[row]}
        if kept:
            lines.iloc[list(kept)] = list(kept.values())
        body = self.dialect.joined(lines)
        file.write((self._above + body + self._ending).encode(self.dialect.encoding))


def write_delimited(frame: pd.DataFrame, file: BinaryIO, dialect: Dialect, mark: str) -> None:
    """Write any frame as a new file, after the byte order `mark`."""
    names = defused(as_text(frame.columns.to_series()))
    columns = [
        pd.concat([names.iloc[[at]], defused(as_text(frame.iloc[:, at]))])
        for at in range(frame.shape[1])
    ]
    text = mark + dialect.joined(dialect.lines(columns)) + dialect.newline
    file.write(text.encode(dialect.encoding))


def _decoded(content: bytes, encoding: str) -> str:
    remedy = "Name its encoding, such as --encoding cp1252 or --encoding utf-16."
    try:
        text = codecs.decode(content, encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not {encoding} text. {remedy}") from None
    if "\0" in text:
        raise ValueError(f"it holds NUL characters, so it is damaged or not {encoding}. {remedy}")
    return text


def _find_dialect(text: str, start: int, path: Path, settings: FileSettings) -> tuple[Dialect, int]:
    """Return the dialect, and where the rows start: after any line such as "sep=;"."""
    declared = DECLARATION.match(text, start)
    start = declared.end() if declared else start
    head = text[start : start + HEAD_CHARACTERS]
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    delimiter = settings.delimiter or (declared[1] if declared else find_delimiter(head, usual))
    newline = re.search(r"\r\n?|\n", head)
    dialect = Dialect(delimiter, newline[0] if newline else "\n", settings.encoding)
    return _with_quoting(dialect, text, start), start


def _with_quoting(dialect: Dialect, text: str, start: int) -> Dialect:
    """Check the quotes, since Arrow would drop a stray one or read on to the next."""
    if '"' not in text:
        return dialect
    reader, line = dialect.reader(lines_of(text[start:]), strict=True), 1
    try:
        for _ in reader:
            line = reader.line_num + 1
    except csv.Error:
        if dialect.delimiter == "\t":
            return replace(dialect, quoting=False)
        raise ValueError(
            f"line {line} has a quoted cell that does not end where it should. Close the quote, "
            'and write a quote inside a cell as "".'
        ) from None
    return dialect


def _length_of_rows(dialect: Dialect, text: str, rows: int) -> int:
    reader = dialect.reader(lines_of(text))
    list(islice(reader, rows))
    return sum(map(len, islice(lines_of(text), reader.line_num)))


def _read_grid(
    body: str, dialect: Dialect, width: int, first_row: int
) -> tuple[pd.DataFrame, dict[int, str]]:
    """Return the cells by row number, and the lines that have too few or many, by position."""
    if not body.strip():
        raise ValueError("it has no rows below its header.")
    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    names = [str(at) for at in range(width)]
    table = pyarrow.csv.read_csv(
        pa.py_buffer(body.encode()),
        # Arrow numbers the rows only when it reads them in one thread.
        pyarrow.csv.ReadOptions(use_threads=False, block_size=BLOCK_BYTES, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char=dialect.quoting and '"',
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    grid = table.to_pandas(types_mapper=lambda _: TEXT).set_axis(range(width), axis=1)
    if uneven:
        grid.index = pd.RangeIndex(len(grid) + len(uneven)).difference(list(uneven))
        rows = [_evened(line, dialect, width, first_row + at) for at, line in uneven.items()]
        grid = pd.concat([grid, pd.DataFrame(rows, list(uneven), dtype=TEXT)]).sort_index()
    return grid.set_axis(pd.RangeIndex(first_row, first_row + len(grid))), uneven


def _evened(line: str, dialect: Dialect, width: int, number: int) -> list[str]:
    """Spreadsheets leave out a row's last empty cells, or add some."""
    cells: list[str] = next(dialect.reader(lines_of(line)), [])
    if any(cell.strip() for cell in cells[width:]):
        raise ValueError(
            f"row {number} has {len(cells)} cells, but the header has {width}. Quote any cell that "
            f"holds {dialect.delimiter!r}, name every column, or set --delimiter or --header-row."
        )
    return (cells + [""] * width)[:width]
