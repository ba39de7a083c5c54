"""Peers' fills are slow and seeded, so they are kept on disk. Delete the folder to start afresh."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Callable
from pathlib import Path

import joblib
import pandas as pd

FOLDER = Path.home() / ".cache" / "whyfill-benchmarks"


def cached_fill(peer: Callable[[pd.DataFrame], pd.DataFrame], holed: pd.DataFrame) -> pd.DataFrame:
    """Return `peer(holed)`, computed again only if the table or the function's text has changed."""
    path = FOLDER / peer.__name__ / joblib.hash((inspect.getsource(peer), holed.to_csv()))
    if not path.exists():
        with warnings.catch_warnings(action="ignore"):
            filled = peer(holed)
        path.parent.mkdir(parents=True, exist_ok=True)
        filled.to_pickle(path.with_suffix(".part"))
        path.with_suffix(".part").replace(path)
    return pd.read_pickle(path)
