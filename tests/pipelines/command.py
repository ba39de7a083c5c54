"""Running the command line on files in the current folder."""

import csv
import io
from pathlib import Path

from whyfill.cli import main


def run(capsys, *arguments):
    """Return the exit code, the standard output and the standard error."""
    try:
        code = main([str(argument) for argument in arguments])
    except SystemExit as stop:
        code = stop.code
    return code, *capsys.readouterr()


def filled(content, *options, name="in.csv", encoding="utf-8"):
    """Return what `whyfill impute` makes of a file's text."""
    source, output = Path(name), Path(name).with_stem("out")
    source.write_bytes(content.encode(encoding))
    assert main(["impute", name, "-o", str(output), *options]) == 0
    return output.read_bytes().decode(encoding)


def rows_of(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def text_of(rows, lineterminator="\n", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator=lineterminator, **dialect).writerows(rows)
    return buffer.getvalue()
