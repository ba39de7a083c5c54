"""Quick looks at a sample, which name the few pairs of columns worth testing for skip logic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from whyfill.arrays import Bools, Floats, ascending_order
from whyfill.columns import Column

BLOCK = 8
LEAST_COVERED = 0.04
MOST_SUSPECTS = 6
FEW_LEVELS = 12
MOST_LEVELS_IN_ALL = 400
# A level is looked into if its gaps are this many times as dense as in the column's fullest one.
LEAST_LIFT = 4.0
LEAST_DEVIATIONS = 5.0


def suspect_gates(sample: Floats, gaps: Bools) -> list[list[int]]:
    """For each row of `gaps`, list the rows of `sample` that may gate it, likeliest first.

    Sorted by a gate, the target's gaps fill whole blocks of rows, far more often than by chance.
    """
    count = sample.shape[1] // BLOCK
    order = ascending_order(sample)[:, : count * BLOCK].reshape(len(sample), count, BLOCK)
    known = np.arange(1, count + 1) * BLOCK <= (~np.isnan(sample)).sum(axis=1)[:, None]
    bits = np.packbits(gaps.T, axis=1)
    full = bits.take(order[..., 0], axis=0) * known[..., None]
    for place in range(1, BLOCK):
        full &= bits.take(order[..., place], axis=0)
    blocks = np.unpackbits(full, axis=2, count=len(gaps)).sum(axis=1, dtype=np.int16)
    totals = gaps.sum(axis=1)
    chance = (totals / max(1, gaps.shape[1])) ** BLOCK
    expected = known.sum(axis=1)[:, None] * chance
    excess = blocks - expected
    likely = (excess > 3 * np.sqrt(expected * (1 - chance))) & (
        BLOCK * blocks >= LEAST_COVERED * totals
    )
    suspects: list[list[int]] = [[] for _ in gaps]
    for target in np.flatnonzero(likely.any(axis=0)):
        ranked = np.argsort(-excess[:, target], kind="stable")
        suspects[target] = ranked[likely[ranked, target]][:MOST_SUSPECTS].tolist()
    return suspects


def crowded_levels(
    columns: Sequence[Column], sample: Floats, gaps: Bools
) -> Iterator[tuple[float, int, int, float]]:
    """Yield (deviations, row of `gaps`, column, value) for the levels in which gaps crowd."""
    few = [at for at, c in enumerate(columns) if c.informative and 0 < c.level_count <= FEW_LEVELS]
    few = few[: MOST_LEVELS_IN_ALL // FEW_LEVELS]
    if not few:
        return
    sizes = np.array([columns[at].level_count for at in few])
    owners = np.repeat(few, sizes)
    values = np.concatenate(
        [columns[at].level_values(np.arange(columns[at].level_count)) for at in few]
    )
    members = (sample[owners] == values[:, None]).astype(np.float32)
    rows, inside = members.sum(axis=1)[:, None], members @ gaps.T.astype(np.float32)
    overall = gaps.mean(axis=1)
    deviations = (inside - rows * overall) / np.sqrt(
        1 + rows * overall * (1 - overall) * (1 - rows / gaps.shape[1])
    )
    rates = (inside + 1) / (rows + 2)
    lowest = np.minimum.reduceat(rates, np.cumsum(sizes) - sizes).repeat(sizes, axis=0)
    crowded = (deviations > LEAST_DEVIATIONS) & (rates > LEAST_LIFT * lowest) & (inside < rows)
    for level, target in np.argwhere(crowded).tolist():
        yield float(deviations[level, target]), target, int(owners[level]), float(values[level])
