"""Calibrated probabilities: a softmax over a row's candidate labels, with a few shared weights."""

from __future__ import annotations

import numpy as np

from whyfill.arrays import Bools, Floats, Ints

PRIOR_STRENGTH = 0.5
MOST_STEPS = 12
SETTLED = 0.05


def probabilities(signs: Floats, offered: Bools, weights: Floats) -> Floats:
    """Return [candidate, row] from [sign, candidate, row]; zero for a candidate not offered."""
    logits = np.where(
        offered, (weights @ signs.reshape(len(signs), -1)).reshape(offered.shape), -np.inf
    )
    chances = np.exp(logits - logits.max(axis=0))
    return np.asarray(chances / chances.sum(axis=0))


def fit_softmax(signs: Floats, offered: Bools, right: Ints, usual: Floats) -> tuple[Floats, float]:
    """Fit the weights by Newton's method, from and toward the `usual` ones; return the loss too."""
    rows = np.arange(len(right))
    observed = signs[:, right, rows].sum(axis=1)
    flat = signs.reshape(len(signs), -1)

    def judged(weights: Floats) -> tuple[Floats, float]:
        chances = probabilities(signs, offered, weights)
        penalty = PRIOR_STRENGTH / 2 * np.square(weights - usual).sum()
        return chances, float(penalty - np.log(chances[right, rows] + 1e-12).sum())

    weights = usual
    chances, loss = judged(weights)
    for _ in range(MOST_STEPS):
        weighted = signs * chances
        expected = weighted.sum(axis=1)
        gradient = observed - expected.sum(axis=1) - PRIOR_STRENGTH * (weights - usual)
        curvature = weighted.reshape(flat.shape) @ flat.T - expected @ expected.T
        step = np.linalg.solve(curvature + PRIOR_STRENGTH * np.eye(len(usual)), gradient)
        if step @ gradient < SETTLED:
            break
        for stride in (1.0, 0.4, 0.1, 0.02):
            tried, tried_loss = judged(weights + stride * step)
            if tried_loss < loss:
                weights, chances, loss = weights + stride * step, tried, tried_loss
                break
        else:
            break
    return weights, loss
