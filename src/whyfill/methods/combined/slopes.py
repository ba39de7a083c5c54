"""CAT-NUM-NUM in the combined method: each group's own slope, on what the additive model leaves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints

GROUPS, NUMBERS = 3, 4
MOST_SLOPES = 4
RIDGE = 3.0
LEAST_GAIN = 0.01
MOST_LEVELS = 200


@dataclass(frozen=True, eq=False)
class Slope:
    """Per level of `group`: the centre of `number`'s line, and [level, response] slopes on it.

    `group` and `number` are places in the additive model's sources. `gain` is the share of the
    remaining error that leave-one-out says it removes.
    """

    group: int
    number: int
    centres: Floats
    slopes: Floats
    gain: float

    def effect(self, levels: Floats, line: Floats) -> Floats:
        """Return [row, response], zero where either source is absent."""
        codes = np.fmax(levels, 0).astype(np.intp)
        offsets = np.where(np.isnan(levels + line), 0, line - self.centres[codes])
        return offsets[:, None] * self.slopes[codes]


def fit_slopes(
    groups: Sequence[tuple[int, int, Floats]],
    numbers: Sequence[tuple[int, Floats]],
    residuals: Floats,
) -> tuple[list[Slope], Floats]:
    """Add the most useful slopes one by one.

    Args:
        groups: Each candidate's place, level count and level codes.
        numbers: Each candidate's place and line.
        residuals: [row, response].

    Returns:
        The slopes, and [slope, row, response] how much of each effect a row owes to itself.
    """
    pairs = [(g, n) for g in groups[:GROUPS] for n in numbers[:NUMBERS] if g[0] != n[0]]
    slopes: list[Slope] = []
    owed = []
    if pairs:
        starts = np.cumsum([0, *(group[1] for group, _ in pairs)])
        lines = np.array([number[1] for _, number in pairs])
        levels = np.array([group[2] for group, _ in pairs])
        both = ~np.isnan(lines + levels)
        cells: Ints = (np.where(both, levels, 0).astype(np.intp) + starts[:-1, None]).ravel()

        def totals(weights: Floats) -> Floats:
            return np.asarray(np.bincount(cells, weights.ravel(), starts[-1]), dtype=float)

        lines = np.where(both, lines, 0)
        centres = totals(lines) / np.maximum(totals(both), 1)
        offsets = (lines - centres[cells].reshape(lines.shape)) * both
        squares = offsets**2
        spreads = totals(squares) + RIDGE
        influence = offsets / spreads[cells].reshape(lines.shape)
        inflation = 1 / (1 - offsets * influence)
        residuals, unused = residuals.copy(), np.ones(len(pairs), dtype=bool)
    while pairs and len(slopes) < min(MOST_SLOPES, len(pairs)):
        sums = np.array([totals(offsets * residual) for residual in residuals.T])
        misses = residuals[:, 0] - influence * sums[0][cells].reshape(lines.shape)
        gains = 1 - np.square(misses * inflation).sum(axis=1) / max(
            np.square(residuals[:, 0]).sum(), 1e-12
        )
        best = int(np.where(unused, gains, -1).argmax())
        if gains[best] < LEAST_GAIN:
            break
        own = slice(starts[best], starts[best + 1])
        group, number = pairs[best]
        slope = Slope(group[0], number[0], centres[own], (sums / spreads).T[own], gains[best])
        residuals -= slope.effect(group[2], number[1])
        owed.append(residuals * (inflation[best] - 1)[:, None])
        slopes.append(slope)
        unused[best] = False
    return slopes, np.array(owed).reshape(len(slopes), *residuals.shape)
