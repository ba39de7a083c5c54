"""What one test finds in one column."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from whyfill.arrays import Floats, Ints


class Test(IntEnum):
    """The kinds of test, from the least grave."""

    UNSEEN = auto()
    UNREADABLE = auto()
    NOT_APPLICABLE = auto()
    CONTRADICTION = auto()
    ESTIMATE = auto()
    RANGE = auto()
    ORDER = auto()
    LOOKUP = auto()
    FORMULA = auto()
    OUTLIER = auto()
    RULE = auto()


@dataclass(frozen=True, eq=False)
class Breach:
    """Cells of one column that fail one test.

    Attributes:
        reasons: One for all the rows, or one each.
        size: How far off each is, in the column's standard deviations.
        expected: The value that would pass, if there is a single one.
    """

    test: Test
    column: int
    rows: Ints
    reasons: str | np.ndarray
    size: Floats | float = 1.0
    expected: Floats | float = np.nan
    association: str | None = None


def spelled(spell: Callable[..., str], values: Floats) -> np.ndarray:
    """Return `spell` of each value, calling it once for each distinct one."""
    distinct, codes = np.unique(values, return_inverse=True)
    return np.array([spell(value) for value in distinct.tolist()], dtype=object)[codes]
