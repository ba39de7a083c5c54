"""Accepting a user's frame."""

from __future__ import annotations

import pandas as pd


def to_pandas(frame: object) -> pd.DataFrame:
    if isinstance(frame, pd.DataFrame):
        return frame
    remedy = "series.to_frame()" if isinstance(frame, pd.Series) else "pandas.DataFrame(data)"
    raise TypeError(
        f"whyfill needs a DataFrame, not {type(frame).__name__}. Make one with {remedy}."
    )
