"""Weighing a number's candidate estimates by how they did on held-out rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.methods.combined.readings import BANDS

# Weights are pulled toward their usual values as if by this many rows.
PRIOR_ROWS = 10.0
FEWEST_ROWS_IN_BAND = 12


def blend(candidates: Floats, truth: Floats, usual: Floats, trust: Floats) -> Floats:
    """Non-negative weights for [row, candidate] estimates, all measured from the column's mean.

    Their sum is free, so a column that nothing predicts shrinks to its mean.
    """
    from scipy.optimize import nnls

    weighted, wanted = candidates * trust[:, None], truth * trust
    noise = float(np.square(wanted - weighted @ usual).mean())
    noise = min(noise, float(np.square(wanted[:, None] - weighted).mean(axis=0).min()))
    prior = PRIOR_ROWS * noise + 1e-9
    gram = weighted.T @ weighted + prior * np.eye(len(usual))
    root = np.linalg.cholesky(gram + 1e-13 * np.diag(np.diag(gram)))
    right = np.linalg.solve(root, weighted.T @ wanted + prior * usual)
    return np.asarray(nnls(root.T, right, maxiter=500)[0])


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
