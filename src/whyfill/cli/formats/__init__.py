"""The kinds of file that the command line reads and writes, told apart by their endings."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

import pandas as pd

from whyfill.cli.formats.delimited import DelimitedFile, write_delimited
from whyfill.cli.formats.dialect import Dialect
from whyfill.cli.formats.parquet import ParquetFile, write_parquet
from whyfill.cli.settings import FileSettings
from whyfill.extras import needing_extra

if TYPE_CHECKING:
    from whyfill.cli.formats.workbook import Workbook

Source: TypeAlias = "DelimitedFile | ParquetFile | Workbook"

__all__ = ["DelimitedFile", "ParquetFile", "Source", "format_of", "open_source", "write_frame"]

FORMATS = {
    **dict.fromkeys((".csv", ".txt"), "csv"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    ".xlsx": "xlsx",
}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise ValueError(
            f"cannot tell the format of {path}. Use a file that ends in .csv, .tsv, .parquet or "
            ".xlsx."
        )
    return FORMATS[path.suffix.lower()]


def open_source(path: Path, settings: FileSettings) -> Source:
    if format_of(path) == "parquet":
        return ParquetFile(path)
    if format_of(path) != "xlsx":
        return DelimitedFile(path, settings)
    with needing_extra("cli"):
        from whyfill.cli.formats.workbook import Workbook
    return Workbook(path, settings)


def write_frame(frame: pd.DataFrame, file: BinaryIO, kind: str, source: Source) -> None:
    """Write a new file of that kind: if it is delimited, as far as can be like the source."""
    if kind == "parquet":
        write_parquet(frame, file)
    elif kind == "xlsx":
        with needing_extra("cli"):
            from whyfill.cli.formats.workbook import write_workbook
        write_workbook(frame, file)
    else:
        dialect, mark = Dialect(), ""
        if isinstance(source, DelimitedFile):
            dialect, mark = replace(source.dialect, bare={}, quoting=True), source.mark
        delimiter = "\t" if kind == "tsv" else dialect.delimiter.replace("\t", ",")
        write_delimited(frame, file, replace(dialect, delimiter=delimiter), mark)
