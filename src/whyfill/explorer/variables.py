"""The notebook's variables."""

from __future__ import annotations

import keyword
import sys
import unicodedata
from typing import Any


class NameTaken(ValueError):
    """A variable exists, and nobody asked to replace it."""


def namespace() -> dict[str, Any]:
    """Return the user's globals: IPython's if it is running, or else the script's."""
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    return shell.user_ns if shell else vars(sys.modules["__main__"])


def own_variables() -> dict[str, Any]:
    """Return the variables that the user named, without IPython's records of output."""
    return {
        name: value
        for name, value in namespace().copy().items()
        if is_name(name) and not name.startswith("_")
    }


def name_of(value: object) -> str | None:
    return next((name for name, held in own_variables().items() if held is value), None)


def is_name(name: object) -> bool:
    # Python normalises the names in code, so code could never reach any other spelling.
    return (
        isinstance(name, str)
        and name.isidentifier()
        and not keyword.iskeyword(name)
        and unicodedata.is_normalized("NFKC", name)
    )


def assign(name: str, value: object, *, overwrite: bool) -> None:
    if not is_name(name):
        raise ValueError(
            f"{name!r} cannot be a variable's name. Use letters, digits and underscores, "
            "start with a letter, and avoid Python's keywords."
        )
    if name in namespace() and not overwrite:
        raise NameTaken(f"{name} already exists. Choose another name, or pass overwrite=True.")
    namespace()[name] = value
