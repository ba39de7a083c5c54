"""The covariance of features with gaps, by stochastic EM.

Each round redraws the missing cells of one column after another, given the rest of their rows,
and then re-estimates the covariance. Only one column's block is ever solved, so the cost does
not depend on how many patterns of gaps there are. Later rounds are averaged.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np

from whyfill.arrays import Bools, Floats, Ints, inverse, inverse_root

# A very wide table gets fewer rounds, to keep to about this many multiplications.
MOST_WORK = 10**10
FEWEST_ROUNDS = 4
# Blocks of about this many features in all are solved as one matrix.
BAND = 128


@dataclass(frozen=True, eq=False)
class Estimate:
    mean: Floats
    covariance: Floats


def estimate_covariance(
    features: Floats,
    present: Bools,
    edges: Ints,
    ridge: Floats,
    rng: np.random.Generator,
    *,
    rounds: int,
) -> Estimate:
    """Estimate the mean and covariance, with `ridge` added to its diagonal.

    Args:
        features: [row, feature], roughly centred, with zeros in the gaps. It is overwritten.
        present: [block, row].
        edges: Where each block's features start, and where the last one's end.
    """
    count = len(features)
    gaps = _gaps_by_block(present, edges)
    second = (features.T @ features).astype(float) / count
    for block, rows in gaps:
        second[block, block] *= count / max(1, count - len(rows))
    mean = np.zeros(len(ridge)) if gaps else features.mean(axis=0, dtype=float)
    covariance = second - np.outer(mean, mean) + np.diag(ridge)
    if not gaps:
        return Estimate(mean, covariance)

    work = len(ridge) ** 2 * (count + 3 * len(ridge))
    rounds = min(rounds, max(FEWEST_ROUNDS, MOST_WORK // work))
    most = max(len(rows) * (block.stop - block.start) for block, rows in gaps)
    noise = rng.standard_normal(4 * most + 4096, dtype=np.float32)
    ones = np.full(count, 1 / count, dtype=np.float32)
    bands, means, covariances = _bands(edges), [], []
    for starts in rng.integers(len(noise) - most, size=(rounds, len(gaps))).tolist():
        pull, scatter = _conditionals(covariance, bands)
        shift = (mean - mean @ pull).astype(np.float32)
        for (block, rows), start in zip(gaps, starts, strict=True):
            width = block.stop - block.start
            drawn = (
                noise[start : start + len(rows) * width].reshape(-1, width) @ scatter[block, block]
            )
            drawn += features.take(rows, axis=0) @ pull[:, block]
            drawn += shift[block]
            features[rows, block] = drawn
        mean = (ones @ features).astype(float)
        covariance = (features.T @ features).astype(float) / count - np.outer(mean, mean)
        covariance.flat[:: len(ridge) + 1] += ridge
        means.append(mean)
        covariances.append(covariance)
    settled = slice(rounds // 2, None)
    return Estimate(np.mean(means[settled], axis=0), np.mean(covariances[settled], axis=0))


def complete(features: Floats, present: Bools, edges: Ints, covariances: list[Floats]) -> Floats:
    """Move the gaps of centred features toward their conditional means, a round per covariance.

    Returns the variance that all the other blocks leave in each feature.
    """
    gaps, bands = _gaps_by_block(present, edges), _bands(edges)
    scatter: Floats = np.zeros((1, features.shape[1]), dtype=np.float32)
    for covariance in covariances if gaps else ():
        pull, scatter = _conditionals(covariance, bands)
        for block, rows in gaps:
            features[rows, block] = features.take(rows, axis=0) @ pull[:, block]
    return np.asarray(np.square(scatter).sum(axis=0))


def _gaps_by_block(present: Bools, edges: Ints) -> list[tuple[slice, Ints]]:
    bounds = edges.tolist()
    gaps = [
        (slice(bounds[at], bounds[at + 1]), np.flatnonzero(~has)) for at, has in enumerate(present)
    ]
    return [(block, rows) for block, rows in gaps if len(rows)]


def _bands(edges: Ints) -> list[tuple[slice, Bools]]:
    """Split the features between blocks. Each band has a mask of its pairs that share a block."""
    owner = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    cuts = np.unique([*edges[edges.searchsorted(np.arange(0, edges[-1], BAND))], edges[-1]])
    return [(band, owner[band, None] == owner[band]) for band in starmap(slice, pairwise(cuts))]


def _conditionals(covariance: Floats, bands: list[tuple[slice, Bools]]) -> tuple[Floats, Floats]:
    """Return each block's regression on all the others, and the root of what that leaves."""
    precision = inverse(covariance)
    pull, scatter = (np.zeros(covariance.shape, dtype=np.float32) for _ in range(2))
    for band, own in bands:
        scatter[band, band] = root = inverse_root(precision[band, band] * own)
        pull[:, band] = precision[:, band] @ -(root.T @ root)
        pull[band, band][own] = 0
    return pull, scatter
