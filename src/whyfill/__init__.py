"""Fill the missing values in a table, and say why each cell got its value."""

from whyfill import progress
from whyfill.api import explore, fit, impute
from whyfill.explanation import Explanation
from whyfill.model import Model
from whyfill.result import Result

__version__ = "0.1.0"

__all__ = ["Explanation", "Model", "Result", "explore", "fit", "impute", "progress"]
