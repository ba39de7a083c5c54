"""impute, diagnose and check. Each reads a file, makes one call of the library and reports."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import pandas as pd

import whyfill
from whyfill.api import fit_and_encode
from whyfill.cli import reports
from whyfill.cli.arguments import file_settings, fit_options
from whyfill.cli.formats import DelimitedFile, format_of, write_frame
from whyfill.cli.formats.text import as_text
from whyfill.cli.outputs import STANDARD_OUTPUT, check_destinations, write_all
from whyfill.cli.reading import Expectations, Reading, read
from whyfill.cli.terminal import printable
from whyfill.columns import DataType
from whyfill.model import Model

DELIMITED = ("csv", "tsv")
SHOWN_NOTES = 12


def impute(arguments: Namespace) -> int:
    if arguments.save_model and arguments.keep_rows is None:
        raise ValueError(
            "--save-model needs --keep-rows (the file holds rows of your table, and fills "
            "identically) or --no-keep-rows (it holds none, and fills a little less well)."
        )
    reading, model, options = _start(arguments, [arguments.output, arguments.why])
    if model is None:
        model, table = fit_and_encode(reading.frame, options)
        result = model.fill(reading.frame, table)
    else:
        result = model.impute(reading.frame)
    writers = {arguments.output: _table_writer(arguments, reading, result)}
    if arguments.why:
        writers |= _report_writer(arguments.why, reading, result.cells, ["value", "low", "high"])
    if arguments.save_model:
        from whyfill.storage import file_content

        content = file_content(model, keep_rows=arguments.keep_rows)
        writers[arguments.save_model] = lambda file: file.write(content)
    write_all(writers)
    if not arguments.quiet:
        _tell(repr(result), reading)
    return 0


def diagnose(arguments: Namespace) -> int:
    reading, _, options = _start(arguments, [arguments.output])
    table = reports.diagnosis_table(whyfill.diagnose(reading.frame, **options))
    if arguments.output:
        write_all(_report_writer(arguments.output, reading, table, []))
    else:
        _show(reports.diagnosis_lines(table), sys.stdout)
    _tell("", reading)
    return 0


def check(arguments: Namespace) -> int:
    reading, model, options = _start(arguments, [arguments.output])
    found = (model or whyfill.fit(reading.frame, **options)).check(reading.frame)
    if arguments.output:
        write_all(_report_writer(arguments.output, reading, found, ["value", "expected"]))
    else:
        _show(reports.check_lines(reading, found), sys.stdout)
    _tell(f"Cells that break a constraint: {len(found):,}.", reading)
    return 1 if len(found) else 0


def _start(
    arguments: Namespace, tables: list[Path | None]
) -> tuple[Reading, Model | None, dict[str, Any]]:
    """Check the arguments, then return the input, any saved model and the options of `fit`."""
    saved, options = getattr(arguments, "model", None), fit_options(arguments)
    check_destinations([arguments.input, saved], [*tables, getattr(arguments, "save_model", None)])
    for path in filter(None, tables):
        _kind(path)
    markers, model = options.get("na_values", {}), None
    labels = (DataType.CAT_TEXT, DataType.TEXT)
    texts = [name for name, kind in options.get("types", {}).items() if kind.upper() in labels]
    expected = Expectations(markers, texts)
    if saved:
        if fixed := sorted(options.keys() - {"disabled"}):
            raise ValueError(
                f"--model cannot be combined with options for fitting ({', '.join(fixed)}): "
                "the saved model has its own."
            )
        model = whyfill.load(saved).toggled(options.get("disabled", ()))
        columns = model.schema.columns
        markers = {columns[at].name: found for at, found in model.schema.na_values.items()}
        expected = Expectations(markers, codecs={c.name: c.codec for c in columns if c.count})
    reading = read(arguments.input, file_settings(arguments), expected)
    if model and (absent := [c.name for c in model.schema.columns if c.name not in reading.frame]):
        reading.notes.append(f"The model's columns {absent} are not in this file.")
    if everywhere := markers.pop(None, None):
        for name in reading.frame.columns:
            markers[name] = [*markers.get(name, ()), *everywhere]
    return reading, model, options


def _kind(path: Path) -> str:
    return "csv" if path == STANDARD_OUTPUT else format_of(path)


def _table_writer(
    arguments: Namespace, reading: Reading, result: whyfill.Result
) -> Callable[[BinaryIO], object]:
    source, kind = reading.source, _kind(arguments.output)
    is_text = isinstance(source, DelimitedFile)
    if kind == format_of(arguments.input) or (is_text and arguments.output == STANDARD_OUTPUT):
        return partial(source.write, fills=reports.spelled_fills(reading, result))
    if is_text and kind in DELIMITED:
        table = source.cells.reset_index(drop=True)
        for name, fills in reports.spelled_fills(reading, result).items():
            table.loc[fills.index, name] = as_text(fills)
    else:
        table = reports.filled_table(reading, result)
    return partial(write_frame, table, kind=kind, source=source)


def _report_writer(
    path: Path, reading: Reading, cells: pd.DataFrame, values: list[str]
) -> dict[Path, Callable[[BinaryIO], object]]:
    table = reports.in_files_spelling(reading, cells, values, delimited=_kind(path) in DELIMITED)
    return {path: partial(write_frame, table, kind=_kind(path), source=reading.source)}


def _show(lines: Iterable[str], stream: TextIO) -> None:
    for line in filter(None, lines):
        print(printable(line), file=stream)


def _tell(summary: str, reading: Reading) -> None:
    more = len(reading.notes) - SHOWN_NOTES
    lines = [summary, *reading.notes[:SHOWN_NOTES], f"... and {more} more notes." * (more > 0)]
    _show(lines, sys.stderr)
