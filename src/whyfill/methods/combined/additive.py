"""The best additive model of a target for each pattern of present sources."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfill.arrays import Bools, Floats, Ints, inverse

WIDE = 16
# Systems are padded up to one of these sizes, so that few batches solve them all.
SIZES = np.array([0, 2, 4, 6, 8, 10, 13, 16, 20, 26, 32, 48, 64, 96, 128, 192, 256, 512, 4096])


@dataclass(frozen=True, eq=False)
class Additive:
    """The covariance of the sources' features, and theirs with the response.

    Attributes:
        widths: How many features each source has.
        mean: The features' means, and `response_mean` the response's.
        cross: [feature, response].
        variance: Of each response.
        rows: How many rows' worth of evidence it rests on.
    """

    sources: tuple[int, ...]
    widths: Ints
    mean: Floats
    covariance: Floats
    cross: Floats
    response_mean: Floats
    variance: Floats
    rows: float

    @cached_property
    def owner(self) -> Ints:
        """The source, by its place in `sources`, of each feature."""
        return np.repeat(np.arange(len(self.sources)), self.widths)

    @cached_property
    def starts(self) -> Ints:
        """Each source's first feature, which for a number is its line."""
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def membership(self) -> Floats:
        """[feature, source], for summing features into their sources."""
        return np.asarray(self.owner[:, None] == np.arange(len(self.sources)), dtype=float)

    @cached_property
    def own_covariance(self) -> Floats:
        return np.asarray(self.covariance * (self.owner[:, None] == self.owner))

    @cached_property
    def coefficients(self) -> Floats:
        """[feature, response], for a row that has every source."""
        return np.linalg.solve(self.covariance, self.cross)

    @cached_property
    def lone_coefficients(self) -> Floats:
        """[feature, response], were each source the only one."""
        return np.linalg.solve(self.own_covariance, self.cross)

    @cached_property
    def lone_shares(self) -> Floats:
        """The share of the response that each source explains on its own."""
        explained = (self.lone_coefficients * self.cross).sum(axis=1) @ self.membership
        return np.asarray(explained / self.variance.sum())

    @cached_property
    def _precisions(self) -> dict[bytes, Floats]:
        return {}

    def solve(self, present: Bools, right: Floats) -> Floats:
        """Multiply by the inverse covariance of each row's present features.

        `present` is [row, source]. `right` and the result are [row, vector, feature], and the
        result is zero at absent features.
        """
        wide = self.widths > WIDE
        if not wide.any():
            return self._solve_narrow(np.ones(len(self.owner), bool), present[:, self.owner], right)
        solved = np.zeros(right.shape)
        patterns, which = distinct_patterns(present | ~wide)
        for at, pattern in enumerate(patterns):
            rows, kept = np.flatnonzero(which == at), pattern[self.owner]
            part = self._solve_narrow(
                kept, present[rows][:, self.owner[kept]], right[rows][:, :, kept]
            )
            spread = np.zeros((len(rows), *right.shape[1:]))
            spread[:, :, kept] = part
            solved[rows] = spread
        return solved

    def _solve_narrow(self, kept: Bools, has: Bools, right: Floats) -> Floats:
        """From the precision of the `kept` features, solve only each row's absent block."""
        count, vectors, width = right.shape
        key = kept.tobytes()
        if key not in self._precisions:
            # Idle features pad every system of a batch to one size.
            padded: Floats = np.eye(width + min(width, 256))
            padded[:width, :width] = inverse(self.covariance[kept][:, kept])
            self._precisions[key] = padded
        padded = self._precisions[key]
        precision = padded[:width, :width]
        pulled = ((right * has[:, None, :]).reshape(count * vectors, width) @ precision).reshape(
            right.shape
        )
        absent = width - has.sum(axis=1)
        sizes = np.minimum(SIZES[np.searchsorted(SIZES, absent)], width)
        sizes = np.where(sizes - absent > 256, absent, sizes)
        first_absent = np.argsort(has, axis=1, kind="stable")
        correction = np.zeros(right.shape)
        for size in np.flatnonzero(np.bincount(sizes)[1:]) + 1:
            rows = np.flatnonzero(sizes == size)
            features = first_absent[rows, :size]
            idle = np.arange(size) - absent[rows, None]
            index = np.where(idle < 0, features, width + idle)
            system = padded.take(index[:, :, None] * len(padded) + index[:, None, :])
            at = rows[:, None], slice(None), features
            correction[at] = np.linalg.solve(system, pulled[at] * (idle < 0)[:, :, None])
        pulled -= (correction.reshape(count * vectors, width) @ precision).reshape(right.shape)
        pulled *= has[:, None, :]
        return pulled


def distinct_patterns(present: Bools) -> tuple[Bools, Ints]:
    """Return the distinct rows of a [row, source] mask of up to 64 sources, and each row's."""
    keys = present @ (np.uint64(1) << np.arange(present.shape[1], dtype=np.uint64))
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return present[first], which
