"""Fill the missing values in a table, and say why each cell got its value."""

from importlib import import_module
from typing import Any

from whyfill import progress
from whyfill.api import explore, fit, impute
from whyfill.explanation import Explanation
from whyfill.model import Model
from whyfill.result import Result

__version__ = "0.1.0"

__all__ = ["Explanation", "Model", "Result", "explore", "fit", "impute", "progress"]

_LAZY = {
    **dict.fromkeys(("require", "constant", "leave"), "whyfill.gaps.rules"),
    **dict.fromkeys(("hide", "evaluate", "pool"), "whyfill.evaluation"),
    "diagnose": "whyfill.diagnosis",
    "load": "whyfill.storage",
}


def __getattr__(name: str) -> Any:
    if name == "sklearn":
        return import_module("whyfill.sklearn")
    if name in _LAZY:
        return getattr(import_module(_LAZY[name]), name)
    raise AttributeError(f"module 'whyfill' has no attribute {name!r}")
