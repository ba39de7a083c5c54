"""Weighing a number's candidate estimates by how they did on held-out rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints, inverse_root, root_mean_square
from whyfill.methods.combined.readings import BANDS

# Weights are pulled toward their usual values as if by this many rows.
PRIOR_ROWS = 10.0
LARGEST_MISS = 3.0
FEWEST_ROWS_IN_BAND = 12


def blend(candidates: Floats, truth: Floats, usual: Floats, trust: Floats, most: float) -> Floats:
    """Non-negative weights for [row, candidate] estimates, measured from the column's mean.

    Their sum may be less than one, so a column that nothing predicts shrinks to its mean.
    """
    from scipy.optimize import nnls

    trust = trust * _tempering((truth - candidates @ usual) * trust)
    weighted, wanted = candidates * trust[:, None], truth * trust
    gram, right, total = weighted.T @ weighted, weighted.T @ wanted, wanted @ wanted
    unexplained = total + min(
        usual @ (gram @ usual - 2 * right), (gram.diagonal() - 2 * right).min()
    )
    prior = PRIOR_ROWS * max(unexplained, 1e-12 * total) / len(truth) + 1e-9
    gram.flat[:: len(usual) + 1] += prior + 1e-13 * gram.diagonal()
    root = inverse_root(gram)
    weights = nnls(root @ gram, root @ (right + prior * usual), maxiter=500)[0]
    return np.asarray(weights / max(1.0, weights.sum() / most))


def _tempering(misses: Floats) -> Floats:
    """Weigh down the rows whose miss is so large that they alone would decide a fit."""
    limit = LARGEST_MISS * root_mean_square(misses) + 1e-300
    return np.asarray(limit / np.maximum(np.abs(misses), limit))


@dataclass(frozen=True, eq=False)
class TimeBlend:
    """[band, correction] weights on what the neighbouring readings say."""

    usual_reach: float
    weights: Floats

    def correction(self, corrections: Floats, bands: Ints) -> Floats:
        return np.asarray((corrections * self.weights[bands]).sum(axis=1))


def blend_time(
    corrections: Floats, misses: Floats, bands: Ints, trust: Floats, usual_reach: float
) -> TimeBlend:
    """Fit the [row, correction] matrix to the misses, by ridge regression within each band."""
    weights = np.zeros((2 * BANDS, corrections.shape[1]))
    weighted, wanted = corrections * trust[:, None], misses * trust
    for band in np.flatnonzero(np.bincount(bands) >= FEWEST_ROWS_IN_BAND):
        given, missed = weighted[bands == band], wanted[bands == band]
        gram, right, noise = given.T @ given, given.T @ missed, float(np.square(missed).mean())
        for _ in range(2):
            ridge = PRIOR_ROWS * noise + 1e-12 * np.trace(gram) + 1e-18
            weights[band] = np.linalg.solve(gram + ridge * np.eye(len(gram)), right)
            noise = float(np.square(missed - given @ weights[band]).mean())
    return TimeBlend(usual_reach, weights)
