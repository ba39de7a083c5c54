"""The tables that a command writes, with values spelled as in the file that it read."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfill.cli.formats import ParquetFile
from whyfill.cli.formats.text import TEXT, as_text
from whyfill.cli.reading import Reading
from whyfill.result import Result

SHOWN_CELLS = 40
INFINITIES = (np.inf, -np.inf)


def spelled_fills(reading: Reading, result: Result) -> dict[Hashable, pd.Series]:
    """Return each column's fills, indexed by position."""
    fills = {}
    for name in result.summary.index[result.summary["filled"] > 0]:
        positions = np.flatnonzero(result.filled[name].to_numpy())
        fills[name] = reading.spelled(name, result.data[name].iloc[positions].set_axis(positions))
    return fills


def filled_table(reading: Reading, result: Result) -> pd.DataFrame:
    """Return the filled frame with plain types, for a format other than the source's."""
    if isinstance(reading.source, ParquetFile):
        numbered = isinstance(result.data.index, pd.RangeIndex)
        return result.data if numbered else result.data.reset_index(allow_duplicates=True)
    return result.data.apply(_whole_numbers_as_integers)


def in_files_spelling(
    reading: Reading, cells: pd.DataFrame, fields: Sequence[str], *, delimited: bool
) -> pd.DataFrame:
    """Spell the `fields` of a list of cells as each cell's own column would."""
    cells, spelled = cells.reset_index(drop=True), dict[str, Any]()
    rows = cells.groupby("column", sort=False).indices
    for field in fields:
        parts = [
            _spelled(reading, name, cells[field].iloc[at].dropna()) for name, at in rows.items()
        ]
        spelled[field] = pd.concat([pd.Series(dtype=TEXT), *parts]).reindex(cells.index)
    for field in cells.select_dtypes("float").columns.difference(["row", *fields]):
        spelled[field] = cells[field].round(4)
        if delimited:
            spelled[field] = as_text(spelled[field]).str.replace(".", reading.decimal, regex=False)
    return cells.assign(**spelled)


def diagnosis_table(diagnosis: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(diagnosis).rename_axis("column").reset_index()
    listed = {
        field: [", ".join(as_text(pd.Series(items, dtype=object))) for items in table[field]]
        for field in ("predictors", "suspects")
    }
    return table.assign(**listed)


def diagnosis_lines(table: pd.DataFrame) -> Iterator[str]:
    for found in table.itertuples():
        gaps = f"{found.missing:,} missing ({found.share:.1%}). " if found.missing else ""
        suspects = f" Perhaps gaps in disguise: {found.suspects}." if found.suspects else ""
        yield f"{found.column} ({found.type}): {gaps}{found.cause}{suspects}"


def check_lines(reading: Reading, cells: pd.DataFrame) -> Iterator[str]:
    shown = in_files_spelling(reading, cells.head(SHOWN_CELLS), ["value"], delimited=True)
    for cell in shown.itertuples():
        yield f"row {cell.row}, {cell.column} = {cell.value}: {cell.reason}"
    if len(cells) > SHOWN_CELLS:
        yield f"... and {len(cells) - SHOWN_CELLS:,} more; -o FILE writes them all."


def _spelled(reading: Reading, name: Hashable, values: pd.Series) -> pd.Series:
    """An observed cell may be a word or an infinity, which its column has no spelling for."""
    if values.dtype == np.dtype(object):
        odd = np.fromiter(
            (isinstance(v, str) or v in INFINITIES for v in values), bool, len(values)
        )
    else:
        odd = values.isin(INFINITIES).to_numpy()
    usual = reading.spelled(name, values[~odd].infer_objects())
    return pd.concat([as_text(usual), as_text(values[odd])])


def _whole_numbers_as_integers(column: pd.Series) -> pd.Series:
    whole = column.dtype.kind == "f" and column.notna().any()
    if whole and ((present := column.dropna()).abs() < 2**53).all() and (present % 1 == 0).all():
        return column.astype("Int64")
    return column
