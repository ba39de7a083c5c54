"""Hiding cells in the shape of a table's own gaps."""

from __future__ import annotations

import numpy as np

from whyfill.arrays import Bools, Ints

MOST_COPIES = 200


def like_own_gaps(
    gaps: Bools, known: Bools, order: Ints, rate: float, rng: np.random.Generator
) -> Bools:
    """Copy the [column, row] `gaps` onto other rows, up to `rate` of their columns' known cells.

    The whole pattern is slid along the rows in `order`, so cells that go missing together are
    hidden together, and a run stays a run.
    """
    hidden, count = np.zeros(known.shape, dtype=bool), len(order)
    wanted = rate * np.count_nonzero(known[gaps.any(axis=1)])
    places, columns = np.nonzero(gaps[:, order].T)
    for _ in range(MOST_COPIES if count > 1 and len(places) else 0):
        rows = order[(places + rng.integers(1, count)) % count]
        # Each copy is laid from a random gap on, since the last one may be cut short.
        laid = np.roll(np.arange(len(rows)), rng.integers(len(rows)))
        laid = laid[known[columns[laid], rows[laid]] & ~hidden[columns[laid], rows[laid]]]
        laid = laid[: int(np.ceil(wanted))]
        hidden[columns[laid], rows[laid]] = True
        if (wanted := wanted - len(laid)) <= 0:
            break
    return hidden
