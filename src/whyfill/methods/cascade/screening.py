"""A quick score for every pair of columns, so that a wide table tries only the promising ones."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from whyfill.arrays import Floats
from whyfill.columns import Column
from whyfill.methods.cascade.link import coded

MOST_FEATURES = 4000
MOST_LEVELS = 12


def screen(columns: Sequence[Column], sample: Floats) -> Floats:
    """Return [column, column] sums of squared correlations, less what chance alone would give.

    A number is seen through its value and its distance from the mean, and a column with levels
    through its most frequent ones.
    """
    most = int(np.clip(MOST_FEATURES // len(columns), 2, MOST_LEVELS))
    values = [coded(column, cells) for column, cells in zip(columns, sample, strict=True)]
    blocks = [_features(column, cells, most) for column, cells in zip(columns, values, strict=True)]
    widths = np.array([len(block) for block in blocks])
    starts, features = np.cumsum(widths) - widths, np.concatenate(blocks)
    squares = np.square(features @ features.T)
    sums = np.add.reduceat(np.add.reduceat(squares, starts, axis=0), starts, axis=1)
    present = (~np.isnan(values)).astype(np.float32)
    shared = np.maximum(present @ present.T, 1)
    # Half a standard deviation more comes off, so that few rows or many levels win nothing.
    freedom = np.outer(widths, widths)
    return np.asarray((sums / shared - freedom - np.sqrt(freedom / 2)) / shared)


def is_well_screened(column: Column) -> bool:
    """Whether the most frequent levels hold enough of the rows to stand for the column."""
    return column.level_count <= 2 * MOST_LEVELS


def _features(column: Column, values: Floats, most: int) -> Floats:
    present = ~np.isnan(values)
    if not column.informative or not present.any():
        return np.zeros((1, len(values)), dtype=np.float32)
    seen = values[present]
    if column.level_count:
        common = np.argsort(-column.shares, kind="stable")[: min(most, column.level_count - 1)]
        raw = (seen == common[:, None]).astype(float)
    else:
        standard = (seen - column.mean) / column.std
        raw = np.array([standard, np.abs(standard)])
    raw -= raw.mean(axis=1, keepdims=True)
    features = np.zeros((len(raw), len(values)), dtype=np.float32)
    features[:, present] = raw / np.maximum(raw.std(axis=1, keepdims=True), 1e-9)
    return features
