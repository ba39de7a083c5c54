"""How a delimited file is punctuated, and writing cells in that way."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whyfill.cli.formats.outline import HEAD_ROWS
from whyfill.cli.formats.text import TEXT, as_arrow

# In order of preference where two would split the rows equally well.
DELIMITERS = "\t;|,"


@dataclass(frozen=True)
class Dialect:
    """`bare` has an entry for each column that is always quoted: its exceptions, such as NA."""

    delimiter: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"
    quoting: bool = True
    bare: Mapping[int, Sequence[str]] = field(default_factory=dict)

    def reader(self, lines: Any, *, strict: bool = False) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE
        csv.field_size_limit(2**31 - 1)
        return csv.reader(lines, delimiter=self.delimiter, quoting=quoting, strict=strict)

    def lines(self, columns: Sequence[pd.Series]) -> pd.Series:
        """Join columns of text into a line for each row."""
        quoted = [self._quoted(at, as_arrow(c).fill_null("")) for at, c in enumerate(columns)]
        lines = pc.binary_join_element_wise(*quoted, _text(self.delimiter))
        return pd.Series(pd.array(lines, dtype=TEXT))

    def joined(self, lines: pd.Series) -> str:
        whole = pa.LargeListArray.from_arrays([0, len(lines)], as_arrow(lines))
        return str(pc.binary_join(whole, _text(self.newline))[0].as_py())

    def _quoted(self, at: int, cells: Any) -> Any:
        if at in self.bare:
            needed = pc.invert(pc.is_in(cells, pa.array(self.bare[at], pa.large_string())))
        else:
            special = f"{re.escape(self.delimiter)}\r\n" + '"' * self.quoting
            needed = pc.match_substring_regex(cells, f"[{special}]")
        if not pc.any(needed).as_py():
            return cells
        doubled = pc.replace_substring(cells, '"', '""')
        wrapped = pc.binary_join_element_wise(_text('"'), doubled, _text('"'), _text(""))
        return pc.if_else(needed, wrapped, cells)


def lines_of(text: str) -> Iterator[str]:
    """Split at line ends only, and keep them, as the csv module expects."""
    return io.StringIO(text, newline="")


def find_delimiter(text: str, usual: str) -> str:
    """Choose the delimiter that splits the most of the first rows into equally many cells."""

    def evenness(delimiter: str) -> int:
        rows = islice(Dialect(delimiter).reader(lines_of(text)), HEAD_ROWS)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    best = max(DELIMITERS, key=evenness)
    return best if evenness(best) else usual


def find_quoted_columns(text: str, delimiter: str, width: int) -> dict[int, list[str]]:
    """Find the columns whose cells are quoted, needed or not, bar gaps such as R's NA."""
    rows = islice(Dialect(delimiter, quoting=False).reader(lines_of(text)), 20 * HEAD_ROWS)
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    found = {}
    for at, cells in enumerate(columns):
        bare = {cell for cell in cells if not cell.startswith('"')}
        if bare <= {"", "NA", "NULL"} and len(bare) < len(set(cells)):
            found[at] = sorted(bare if '""' in cells else {"", *bare})
    return found


def _text(value: str) -> Any:
    return pa.scalar(value, pa.large_string())
