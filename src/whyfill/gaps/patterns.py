"""Which columns go missing together."""

from __future__ import annotations

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Ints

MOST_PATTERNS = 200
MOST_EXAMPLES = 5


def gap_patterns(missing: pd.DataFrame) -> pd.DataFrame:
    """List the commonest sets of columns that rows lack, given a frame such as `df.isna()`.

    Each has its `columns`, its count of `rows`, their `share`, and the positions of a few
    `examples`. Complete rows are the pattern with no columns.

    Examples
    --------
    >>> df = pd.DataFrame({"a": [1, None, None], "b": [2, None, None]})
    >>> gap_patterns(df.isna())[["columns", "rows"]].values.tolist()
    [[('a', 'b'), 2], [(), 1]]
    """
    gaps, names = missing.to_numpy(dtype=bool).T, missing.columns.tolist()
    codes = pattern_codes(gaps)
    counts = np.bincount(codes)
    starts, by_pattern = np.cumsum(counts) - counts, np.argsort(codes, kind="stable")
    listed = []
    for code in np.argsort(-counts, kind="stable")[:MOST_PATTERNS].tolist():
        count = int(counts[code])
        examples = by_pattern[starts[code] :][: min(count, MOST_EXAMPLES)].tolist()
        lacking = tuple(names[at] for at in np.flatnonzero(gaps[:, examples[0]]))
        listed.append((lacking, count, count / len(codes), tuple(examples)))
    return pd.DataFrame(listed, columns=["columns", "rows", "share", "examples"])


def pattern_codes(gaps: Bools) -> Ints:
    """Number the rows of [column, row] gaps alike where they lack the same columns."""
    codes = np.zeros(gaps.shape[1], dtype=np.int64)
    gappy = np.flatnonzero(gaps.any(axis=1))
    for start in range(0, len(gappy), 24):
        for at in gappy[start : start + 24]:
            codes = 2 * codes + gaps[at]
        codes = pd.factorize(codes)[0]
    return codes
