"""Array types, and the few array operations that several parts of the engine share."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def known(*arrays: Floats) -> Bools:
    """Mark the positions at which every one of the arrays has a value."""
    mask: Bools = ~np.isnan(arrays[0])
    for array in arrays[1:]:
        mask &= ~np.isnan(array)
    return mask


def sample_positions(total: int, most: int, rng: np.random.Generator) -> Ints:
    """Draw up to `most` of `total` positions in random order, so any prefix is a sample too."""
    return rng.choice(total, min(total, most), replace=False)


def quantiles(ascending: Floats, shares: Any) -> Floats:
    """Read quantiles off sorted values; each is one of the values."""
    positions = np.rint(np.asarray(shares) * (len(ascending) - 1)).astype(np.intp)
    found: Floats = ascending[positions]
    return found


def root_mean_square(values: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(values)))) if len(values) else float("nan")
