"""The commands' arguments, and the options of `fit` that they stand for."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Hashable
from dataclasses import fields
from pathlib import Path
from typing import Any

import whyfill
from whyfill.associations.toggles import SELECTOR_KEYS
from whyfill.cli.settings import FileSettings
from whyfill.options import METHODS, Options

TABLE = "a .csv, .tsv, .parquet or .xlsx file"


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="whyfill",
        description="Fill missing values, and see why each cell got its value.",
        epilog="Exit codes: 0 done, 1 check found cells, 2 bad arguments or input.",
    )
    parser.add_argument("--version", action="version", version=f"whyfill {whyfill.__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    impute = _table_command(commands, "impute", "fill a table's gaps")
    add = impute.add_argument
    add("-o", "--output", type=Path, required=True, help=f"{TABLE}, or - for standard output")
    add("--why", type=Path, metavar="FILE", help="also write a row for each missing cell")
    add("--save-model", type=Path, metavar="FILE", help="also save the model, as JSON")
    add(
        "--keep-rows",
        action=argparse.BooleanOptionalAction,
        help="whether the saved model holds rows of the table, which it needs to fill identically",
    )
    add("-q", "--quiet", action="store_true", help="show no progress or summary")
    diagnose = _table_command(
        commands, "diagnose", "say where the gaps are and what may cause them"
    )
    check = _table_command(commands, "check", "list observed cells that break a constraint")
    for command in (diagnose, check):
        command.add_argument("-o", "--output", type=Path, help="write the whole report to a table")
    for command in (impute, check):
        command.add_argument("--model", type=Path, metavar="FILE", help="use a saved model")
    for command in (impute, diagnose, check):
        _add_fit_options(command.add_argument_group("fitting", argument_default=argparse.SUPPRESS))
        _add_file_options(command.add_argument_group("reading the file"))

    demo = commands.add_parser("demo", help="open JupyterLab on a ready notebook")
    demo.add_argument("--dir", type=Path, default=Path(), help="where to put the notebook")
    demo.add_argument("--port", type=int, help="the port to serve on")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    return parser


def file_settings(arguments: argparse.Namespace) -> FileSettings:
    return FileSettings(**{f.name: getattr(arguments, f.name) for f in fields(FileSettings)})


def fit_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the options that were given. `na_values[None]` holds the markers of all columns."""
    options = {f.name: getattr(arguments, f.name) for f in fields(Options) if f.name in arguments}
    if "types" in options:
        options["types"] = dict(options["types"])
    if "na_values" in options:
        markers: dict[Hashable, list[str]] = {}
        for name, text in options["na_values"]:
            markers.setdefault(name, []).append(text)
        options["na_values"] = markers
    return options


def _table_command(commands: Any, name: str, summary: str) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=summary, usage=f"whyfill {name} INPUT [options]"
    )
    command.add_argument("input", type=Path, metavar="INPUT", help=TABLE)
    return command


def _add_fit_options(group: Any) -> None:
    def repeatable(flag: str, dest: str, metavar: str, help: str, type: Any = str) -> None:
        group.add_argument(flag, dest=dest, action="append", metavar=metavar, help=help, type=type)

    def names(flag: str, help: str) -> None:
        group.add_argument(flag, nargs="+", action="extend", metavar="COLUMN", help=help)

    group.add_argument("--method", choices=METHODS, help="combined unless given")
    names("--columns", "fill only these; the others still serve as sources")
    names("--ignore", "neither fill nor use these")
    repeatable("--type", "types", "COLUMN=TYPE", "such as zip=CAT_TEXT", _pair)
    repeatable("--na-value", "na_values", "[COLUMN=]TEXT", "a marker of gaps", _marker)
    rules: dict[str, tuple[str, str, Callable[..., Any]]] = {
        "--require": ("CONDITION", "such as 'total == price * qty'", _require),
        "--constant": ("COLUMN=VALUE", "fill a column with one value", _constant),
        "--leave": ("COLUMN", "leave a column's gaps; any rule may end in ' where ...'", _leave),
    }
    for flag, (metavar, help, make) in rules.items():
        repeatable(flag, "rules", metavar, help, make)
    repeatable("--disable", "disabled", "SELECTOR", "an id, or source=sex,target=pay", _selector)
    group.add_argument("--fill-all", action="store_true", help="fill even cells that would be left")
    names("--order-by", "the time order")
    names("--group-by", "the series that the time order runs within")
    group.add_argument(
        "--no-time-order", dest="order_by", action="store_const", const=[], help="look for none"
    )
    group.add_argument("--seed", type=int, metavar="N", help="0 unless given")


def _add_file_options(group: Any) -> None:
    add = group.add_argument
    add("--encoding", type=_encoding, default="utf-8", metavar="NAME", help="utf-8 unless given")
    add("--delimiter", type=_delimiter, metavar="CHARACTER", help="found unless given")
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , where 1.234 is ambiguous")
    add("--day-first", action="store_true", default=None, help="01/02 is 1 February")
    add("--month-first", dest="day_first", action="store_false", help="01/02 is January 2")
    add(
        "--header-row", type=_row_number, metavar="N", help="found unless given; 0 if there is none"
    )
    add("--sheet", metavar="NAME", help="a workbook's largest unless given")


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} needs a column, '=' and a value")
    return name, value


def _marker(text: str) -> tuple[str | None, str]:
    return _pair(text) if "=" in text[1:] else (None, text)


def _split_where(text: str) -> tuple[str, str | None]:
    rule, _, where = text.partition(" where ")
    return rule, where or None


def _require(text: str) -> Any:
    return whyfill.require(*_split_where(text))


def _constant(text: str) -> Any:
    rule, where = _split_where(text)
    return whyfill.constant(*_pair(rule), where)


def _leave(text: str) -> Any:
    return whyfill.leave(*_split_where(text))


def _selector(text: str) -> dict[str, str] | str:
    is_id = text.partition("=")[0] not in SELECTOR_KEYS
    return text if is_id else dict(map(_pair, text.split(",")))


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is not an encoding of text") from None
    return name


def _delimiter(text: str) -> str:
    character = "\t" if text in ("tab", "\\t") else text
    if len(character) != 1 or not character.isascii() or character in '"\r\n':
        raise argparse.ArgumentTypeError("give one ASCII character, such as ';', or the word tab")
    return character


def _row_number(text: str) -> int:
    if not text.isdecimal() or len(text) > 6:
        raise argparse.ArgumentTypeError(f"{text!r} is not a row number")
    return int(text)
