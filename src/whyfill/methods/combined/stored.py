"""What a saved model keeps of the combined method."""

from __future__ import annotations

from dataclasses import replace

from whyfill.methods.combined.blocks import LevelBlock
from whyfill.methods.combined.fitted import Fitted
from whyfill.methods.combined.label_predictor import LabelPredictor

FEWEST_ROWS_IN_STORED_MEAN = 3


def as_stored(fitted: Fitted, *, keep_rows: bool) -> Fitted:
    """Return what has been learned so far, in column order and without the history."""
    stored = replace(
        fitted,
        donors=fitted.donors and replace(fitted.donors, history=None),
        selected=dict(sorted(fitted.selected.items())),
        predictors=dict(sorted(fitted.predictors.items())),
    )
    return stored if keep_rows else _without_rows(stored)


def _without_rows(fitted: Fitted) -> Fitted:
    """Drop the donors, and the means of rare levels, which would give their rows away."""
    blocks, predictors = dict(fitted.features.blocks), dict(fitted.predictors)
    for at in fitted.features.profiles:
        block, predictor, frequencies = (
            blocks[at],
            predictors.get(at),
            fitted.columns[at].frequencies,
        )
        assert isinstance(block, LevelBlock) and frequencies is not None
        common = frequencies >= FEWEST_ROWS_IN_STORED_MEAN
        blocks[at] = replace(block, table=block.table * common)
        if isinstance(predictor, LabelPredictor) and (scoring := predictor.scoring):
            predictors[at] = replace(
                predictor, scoring=replace(scoring, cross=scoring.cross * common)
            )
    features = replace(fitted.features, blocks=blocks)
    return replace(fitted, features=features, donors=None, predictors=predictors)
