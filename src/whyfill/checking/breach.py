"""What one test finds in one column."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints


class Test(IntEnum):
    """The kinds of test, from the least grave."""

    LABEL = 0
    RANGE = 1
    CONTRADICTION = 2
    NOT_APPLICABLE = 3
    UNREADABLE = 4
    DATE_ORDER = 5
    LOOKUP = 6
    FORMULA = 7
    OUTLIER = 8
    RULE = 9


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


def spelled(spell: Callable[..., str], *parts: Floats) -> np.ndarray:
    """Return `spell` of each row's values, calling it once for each distinct set of them."""
    codes, distinct = pd.MultiIndex.from_arrays(parts).factorize()
    texts: Sequence[str] = [spell(*values) for values in distinct]
    return np.array(texts, dtype=object)[codes]
