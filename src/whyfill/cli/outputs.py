"""The files that a command writes: all of them whole, or none, and never over what it reads."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from itertools import combinations, product
from pathlib import Path
from typing import BinaryIO

from whyfill.files import replacing

STANDARD_OUTPUT = Path("-")


def check_destinations(read: Sequence[Path | None], written: Sequence[Path | None]) -> None:
    """Find what would go wrong at the end before any work is done."""
    inputs, outputs = ([path for path in paths if path] for paths in (read, written))
    for source, output in product(inputs, outputs):
        if _same_file(source, output):
            raise ValueError(f"{output} is an input, which is never overwritten. Name a new file.")
    for first, second in combinations(outputs, 2):
        if _same_file(first, second):
            raise ValueError(f"{first} is named for two outputs. Give each its own file.")
    for output in outputs:
        if not output.parent.is_dir():
            raise FileNotFoundError(errno.ENOENT, "No such folder", str(output.parent))


def write_all(writers: Mapping[Path, Callable[[BinaryIO], object]]) -> None:
    piped = io.BytesIO()
    with ExitStack() as drafts:
        for path, write in writers.items():
            file = piped if path == STANDARD_OUTPUT else drafts.enter_context(replacing(path))
            try:
                write(file)
                file.flush()
            except ValueError as error:
                raise ValueError(f"cannot write {path}: {error}") from error
    if STANDARD_OUTPUT in writers:
        sys.stdout.buffer.write(piped.getbuffer())
        sys.stdout.buffer.flush()


def _same_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)
