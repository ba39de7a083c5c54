"""Array types, and the few array operations that several parts of the engine share."""

from __future__ import annotations

import math
from functools import cache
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


def ascending_order(values: Floats) -> Ints:
    """`argsort` with gaps last. NumPy's is several times slower if it meets a NaN."""
    return np.argsort(np.fmin(values, np.inf))


def quantiles(ascending: Floats, shares: Any) -> Floats:
    """Read quantiles off sorted values; each is one of the values."""
    positions = np.rint(np.asarray(shares) * (len(ascending) - 1)).astype(np.intp)
    found: Floats = ascending[positions]
    return found


def root_mean_square(values: Floats) -> float:
    return math.sqrt(np.square(values).sum() / values.size) if values.size else math.nan


@cache
def _lapack() -> Any:
    """SciPy is slow to import, so that waits until the first fit."""
    from scipy.linalg import lapack

    return lapack


def inverse_root(covariance: Floats) -> Floats:
    """Return the inverse of the lower Cholesky factor, for a third of the cost of an inverse."""
    if len(covariance) == 0:
        return covariance
    factor, failed = _lapack().dpotrf(covariance, lower=True)
    if failed:
        # Sums in single precision can leave a collinear direction just below zero.
        values, vectors = np.linalg.eigh(covariance)
        return np.asarray((vectors / np.sqrt(np.maximum(values, 1e-7 * values[-1]))).T)
    return np.asarray(_lapack().dtrtri(factor, lower=True, overwrite_c=True)[0])


def inverse(covariance: Floats) -> Floats:
    root = inverse_root(covariance)
    return np.asarray(root.T @ root)
