"""The ``whyfill`` command."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from whyfill.demo import launch


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit code."""
    parser = argparse.ArgumentParser(
        prog="whyfill", description="Fill missing values, and see why each cell got its value."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", help="open JupyterLab on a ready notebook")
    demo.add_argument("--dir", type=Path, default=Path(), help="where to put the notebook")
    demo.add_argument("--port", type=int, help="the port to serve on")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    arguments = parser.parse_args(argv)
    return launch(arguments.dir, port=arguments.port, browser=not arguments.no_browser)
