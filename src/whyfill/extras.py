"""Importing an optional dependency, or saying how to install it."""

from importlib import import_module
from typing import Any


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs {module}, which is not installed. Run: pip install 'whyfill[{extra}]'",
            name=error.name,
        ) from error
