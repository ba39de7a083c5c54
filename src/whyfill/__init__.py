"""Fill the missing values in a table, and say why each cell got its value."""

from importlib import import_module
from types import ModuleType

__version__ = "0.1.0"

from whyfill import progress
from whyfill.api import explore, fit, impute
from whyfill.diagnosis import diagnose
from whyfill.evaluation import evaluate, hide, pool
from whyfill.explanation import Explanation
from whyfill.gaps.rules import constant, leave, require
from whyfill.model import Model
from whyfill.result import Result
from whyfill.storage import load

__all__ = [
    "Explanation",
    "Model",
    "Result",
    "constant",
    "diagnose",
    "evaluate",
    "explore",
    "fit",
    "hide",
    "impute",
    "leave",
    "load",
    "pool",
    "progress",
    "require",
]


def __getattr__(name: str) -> ModuleType:
    """Load `whyfill.sklearn` on first use, as scikit-learn is optional and slow to import."""
    if name == "sklearn":
        return import_module("whyfill.sklearn")
    raise AttributeError(f"module 'whyfill' has no attribute {name!r}")
