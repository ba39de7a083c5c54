"""The paper's measures of every imputer in one trial, computed as `whyfill.evaluate` does."""

from __future__ import annotations

import numpy as np
import pandas as pd

import whyfill
from benchmarks.cache import cached_fill
from benchmarks.paper.imputers import PEERS
from benchmarks.paper.trials import Trial
from whyfill.columns.table import learn_schema
from whyfill.evaluation.evaluating import score_frame
from whyfill.evaluation.imputers import recoveries
from whyfill.evaluation.prediction import refilled, tree_scores
from whyfill.evaluation.scores import summarise

OURS = ("combined", "cascade")


def measure(trial: Trial, peers: dict = PEERS) -> pd.DataFrame:
    """Return a row per imputer, and one for the tree that saw the truth."""
    (training, test), holed = trial.split(), trial.holed()
    filled = {name: whyfill.impute(holed, method=name, fill_all=True).data for name in OURS}
    filled |= {name: cached_fill(peer, holed) for name, peer in peers.items()}
    schema, _ = learn_schema(pd.concat([training, test]))
    truth, hidden = schema.encode(training), holed.isna().to_numpy().T
    found = {name: recoveries(name, table, schema, truth, hidden) for name, table in filled.items()}
    scores = score_frame(schema, [found])
    numbers = scores.dropna(subset="rmse")
    squares = (numbers["rmse"] ** 2 * numbers["hidden"]).groupby("imputer").sum()
    trees = tree_scores(
        schema,
        schema.position(trial.target),
        truth.values,
        schema.encode(test).values,
        {name: refilled(truth.values, hidden, cells) for name, cells in found.items()},
    )
    rmse = np.sqrt(squares / numbers["hidden"].groupby("imputer").sum())
    return pd.concat([summarise(scores).assign(rmse=rmse), trees], axis=1, sort=False)
