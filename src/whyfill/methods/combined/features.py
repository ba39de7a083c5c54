"""All the blocks of a table, side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column
from whyfill.methods.combined.blocks import Block, LevelBlock, number_block, one_hot_block
from whyfill.methods.combined.profiles import Profile, learn_profile

MOST_ONE_HOT_LEVELS = 40
# Hinges, then one-hot coding, are given up to keep the covariance about this wide.
FEATURE_BUDGET = 400
HINGES = 3
FEWEST_ROWS = 3


@dataclass(frozen=True, eq=False)
class Features:
    """A block for each informative column, by the column's position."""

    blocks: Mapping[int, Block]
    profiles: Mapping[int, Profile]

    @cached_property
    def edges(self) -> Ints:
        return np.cumsum([0, *(block.width for block in self.blocks.values())])

    @cached_property
    def spans(self) -> dict[int, Ints]:
        """Each column's features, as positions in the matrix."""
        bounds = zip(self.blocks, self.edges[:-1], self.edges[1:], strict=True)
        return {at: np.arange(start, stop) for at, start, stop in bounds}

    @cached_property
    def ridge(self) -> Floats:
        return np.concatenate([np.empty(0), *(block.ridge for block in self.blocks.values())])

    def encode(
        self,
        columns: Sequence[int],
        values: Floats,
        mean: Floats | None = None,
        dtype: type = np.float64,
    ) -> tuple[Floats, Bools]:
        """Return [row, feature] less any `mean`, zero in the gaps, and [column, row] presence.

        `values` has a row for each of `columns`.
        """
        present = ~np.isnan(values)
        widths = [self.blocks[at].width for at in columns]
        matrix: Floats = np.empty((sum(widths), values.shape[1]), dtype=dtype)
        start = 0
        for at, width, cells in zip(columns, widths, np.where(present, values, 0), strict=True):
            self.blocks[at].write(cells, matrix[start : start + width])
            start += width
        if mean is not None:
            matrix -= mean.astype(dtype)[:, None]
        matrix *= present.repeat(widths, axis=0)
        return np.ascontiguousarray(matrix.T), present

    def hold_out(self, matrix: Floats, columns: Sequence[int], values: Floats) -> None:
        """Take fitted rows' own parts out of their levels' profiles. `values` has every column."""
        start = 0
        for at in columns:
            block = self.blocks[at]
            if isinstance(block, LevelBlock) and at in self.profiles:
                held_out = self.profiles[at].held_out(block, self.blocks, values, values[at])
                matrix[:, start : start + block.width] = held_out.T
            start += block.width


def learn_features(columns: Sequence[Column], sample: Floats, everything: Floats) -> Features:
    """Fit the blocks to a sample; levels too many for that are profiled from `everything`."""
    seen = np.count_nonzero(~np.isnan(sample), axis=1)
    usable = [
        at for at, column in enumerate(columns) if column.informative and seen[at] >= FEWEST_ROWS
    ]
    numbers = [at for at in usable if not columns[at].is_label]
    labels = sorted(
        (at for at in usable if columns[at].is_label), key=lambda at: columns[at].level_count
    )
    hinges = int(np.clip(FEATURE_BUDGET // max(1, len(usable)) - 1, 0, HINGES))
    blocks: dict[int, Block] = {at: number_block(columns[at], sample[at], hinges) for at in numbers}
    room = FEATURE_BUDGET
    for at in labels:
        room -= columns[at].level_count
        if columns[at].level_count <= MOST_ONE_HOT_LEVELS and (
            room > 0 or columns[at].level_count <= 8
        ):
            blocks[at] = one_hot_block(columns[at])
    profiles = {}
    described = {at: block for at, block in blocks.items() if at < len(everything)}
    for at in labels:
        if at not in described and (learned := learn_profile(columns, at, described, everything)):
            blocks[at], profiles[at] = learned
    return Features(dict(sorted(blocks.items())), profiles)
