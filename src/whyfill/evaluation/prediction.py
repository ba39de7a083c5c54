"""The paper's prediction accuracy and fidelity: what fills do to a model trained on them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats
from whyfill.columns import Schema
from whyfill.evaluation.scores import Recovery
from whyfill.extras import needing_extra

TRAINING_SHARE = 0.7
REFERENCE = "nothing hidden"


def tree_scores(
    schema: Schema, target: int, training: Floats, test: Floats, filled: Mapping[str, Floats]
) -> pd.DataFrame:
    """Train a decision tree on the true [column, row] values, and one on each filled version.

    `accuracy` is the share of `test` rows right, or R² for a number. `fidelity` is the share on
    which a tree agrees with the true values' tree; the paper defines it for categories only.
    """
    with needing_extra("sklearn"):
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    column = schema.columns[target]
    classifying = column.is_label or column.is_categorical
    tree = (DecisionTreeClassifier if classifying else DecisionTreeRegressor)(random_state=0)
    sources = [at for at, c in enumerate(schema.columns) if c.informative and at != target]
    # Trees work in single precision, which dates in seconds and huge amounts would not survive.
    centre = np.array([0 if c.is_label else c.mean for c in schema.columns])[sources]
    scale = np.array([1 if c.is_label else c.std for c in schema.columns])[sources]

    def inputs(values: Floats) -> Floats:
        return np.asarray(np.clip((values[sources].T - centre) / scale, -1e9, 1e9))

    def outcome(values: Floats) -> Floats:
        return column.level_codes(values[target]) if classifying else values[target]

    def predict(values: Floats) -> Any:
        return tree.fit(inputs(values), outcome(training)).predict(inputs(test))

    reference, right, rows = predict(training), outcome(test), {}
    for name, found in {REFERENCE: reference, **{n: predict(v) for n, v in filled.items()}}.items():
        if classifying:
            rows[name] = np.mean(found == right), np.mean(found == reference)
        else:
            rows[name] = 1 - np.mean((found - right) ** 2) / (right.var() or np.nan), np.nan
    index = pd.Index(list(rows), name="imputer")
    return pd.DataFrame(list(rows.values()), index, ["accuracy", "fidelity"])


def refilled(truth: Floats, hidden: Bools, recovered: Mapping[int, Recovery]) -> Floats:
    """Put guesses in the hidden cells. The table's own gaps stay, so every tree has the same."""
    values = truth.copy()
    for at, recovery in recovered.items():
        values[at, hidden[at]] = np.where(np.isinf(recovery.guesses), np.nan, recovery.guesses)
    return values
