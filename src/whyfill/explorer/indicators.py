"""Columns that record where the gaps were."""

from __future__ import annotations

from typing import Any

import pandas as pd

from whyfill.frames import is_polars
from whyfill.result import Result

SUFFIX = "_was_missing"


def with_indicators(result: Result) -> Any:
    """Return the filled frame, plus a boolean column for each column that had gaps.

    An indicator never replaces a column: its name gets underscores until it is new.

    >>> import whyfill
    >>> with_indicators(whyfill.impute(pd.DataFrame({"n": [2, None, 2], "m": [1, 2, 3]})))
         n  m  n_was_missing
    0  2.0  1          False
    1  2.0  2           True
    2  2.0  3          False
    """
    data, missing = result.data, result.missing
    indicators = {}
    for column, gaps in missing.loc[:, missing.any()].items():
        name = f"{column}{SUFFIX}"
        while name in data.columns or name in indicators:
            name += "_"
        indicators[name] = gaps.to_numpy()
    if is_polars(data):
        return data.with_columns(**indicators)
    return pd.concat([data, pd.DataFrame(indicators, index=data.index)], axis=1)
