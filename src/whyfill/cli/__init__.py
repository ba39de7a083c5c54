"""The ``whyfill`` command.

`formats` opens a file as a grid of cells, `reading` turns those into a typed frame, `commands`
calls the library, and the fills go back into the file in its own spelling.
"""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext

from whyfill import progress
from whyfill.cli.arguments import make_parser
from whyfill.cli.terminal import printable
from whyfill.demo import launch
from whyfill.extras import needing_extra

USERS_MISTAKE = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit code."""
    arguments = make_parser().parse_args(argv)
    if arguments.command == "demo":
        return launch(arguments.dir, port=arguments.port, browser=not arguments.no_browser)
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return _refuse("interrupted.", INTERRUPTED)
    except BrokenPipeError:
        # Python flushes standard output again on exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        return _refuse("the table does not fit in memory. Split it, or fill it with Dask.")
    except (ValueError, ModuleNotFoundError) as error:
        return _refuse(str(error))


def _run(arguments: Namespace) -> int:
    with needing_extra("cli"):
        from whyfill.cli import commands

    quiet = getattr(arguments, "quiet", False)
    with progress.reporting(lambda *_: None) if quiet else nullcontext():
        return int(getattr(commands, arguments.command)(arguments))


def _refuse(message: str, code: int = USERS_MISTAKE) -> int:
    print(f"whyfill: {printable(message)}", file=sys.stderr)
    return code
