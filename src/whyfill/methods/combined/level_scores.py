"""A label's additive model: a rough probability for each level, linear in the sources' features."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats
from whyfill.methods.combined.blocks import LevelBlock, rotation
from whyfill.methods.combined.query import Context

# With more levels than this, only similar rows and neighbouring readings propose a label.
MOST_SCORED_LEVELS = 200
AVERAGED_DONORS = 6000


@dataclass(frozen=True, eq=False)
class LevelScores:
    """Each level's `share`, and the [feature, level] covariance of the sources with having it."""

    share: Floats
    cross: Floats

    def of(self, solved: Floats) -> Floats:
        """Return [row, level] from features multiplied by their inverse covariance."""
        return np.asarray(self.share + solved @ self.cross)

    def held_out(self, solved: Floats, truth: Floats, leverage: Floats) -> Floats:
        """As `of`, for fitted rows with their own pull taken out."""
        scores = self.of(solved)
        scores[np.arange(len(truth)), truth.astype(np.intp)] -= leverage
        return np.asarray(scores / (1 - leverage)[:, None])


def fit_level_scores(context: Context) -> LevelScores | None:
    block, additive, column = (
        context.features.blocks[context.target],
        context.additive,
        context.column,
    )
    if isinstance(block, LevelBlock) and block.one_hot:
        contrasts = rotation(column.level_count)
        return LevelScores(
            column.shares + additive.response_mean @ contrasts, additive.cross @ contrasts
        )
    if context.similar is None or column.level_count > MOST_SCORED_LEVELS:
        return None
    rows = context.similar.rows[:AVERAGED_DONORS]
    has_level = context.donor_values[context.target, rows] == np.arange(column.level_count)[:, None]
    features = context.similar.features.along(np.eye(len(additive.owner)), rows)
    sums = (features - features.mean(axis=1, keepdims=True)) @ has_level.T.astype(np.float32)
    return LevelScores(has_level.mean(axis=1), sums.astype(float) / len(rows))
