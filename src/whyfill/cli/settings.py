"""What the command line was told about how to read a file."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class FileSettings:
    """None means "as the file shows". A `header_row` of 0 says that there is no header."""

    encoding: str = "utf-8"
    delimiter: str | None = None
    decimal: str | None = None
    day_first: bool | None = None
    header_row: int | None = None
    sheet: str | None = None
