"""The best additive model of a target for each pattern of present sources."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whyfill.arrays import Bools, Floats, Ints, inverse

WIDE = 16
# Systems are padded up to one of these sizes, so that few batches solve them all.
SIZES = np.array([0, 5, 10, 15, 20, 26, 32, 48, 64, 96, 128, 192, 256, 512, 4096])
MOST_IDLE = 256
# Inverting a system pays once this many rows share it.
ROWS_TO_INVERT = 3
BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)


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
            return self._solve_narrow(np.ones(len(self.owner), bool), present, right)
        solved = np.zeros(right.shape)
        patterns, which = distinct_patterns(present | ~wide)
        for at, pattern in enumerate(patterns):
            rows, kept = np.flatnonzero(which == at), pattern[self.owner]
            part = self._solve_narrow(kept, present[rows], right[rows][:, :, kept])
            spread = np.zeros((len(rows), *right.shape[1:]))
            spread[:, :, kept] = part
            solved[rows] = spread
        return solved

    def _solve_narrow(self, kept: Bools, present: Bools, right: Floats) -> Floats:
        """From the precision of the `kept` features, solve only each row's absent block."""
        count, vectors, width = right.shape
        padded = self._padded_precision(kept)
        patterns, which = distinct_patterns(present)
        has = patterns.take(self.owner[kept], axis=1)
        absent = width - has.sum(axis=1)
        sizes = np.minimum(SIZES[SIZES.searchsorted(absent)], width)
        sizes = np.where(sizes - absent > MOST_IDLE, absent, sizes)
        idle = np.arange(sizes.max(initial=0)) - absent[:, None]
        first_absent = np.argsort(has, axis=1, kind="stable")[:, : idle.shape[1]]
        features = np.where(idle < 0, first_absent, width + idle)
        # Each row also has the idle features, which stay at zero.
        span = width + int((sizes - absent).max(initial=0))
        shown = has.take(which, axis=0)[:, None, :]
        pulled = (right * shown).reshape(count * vectors, width) @ padded[:width, :span]
        starts = span * np.arange(count * vectors).reshape(count, 1, vectors)
        correction, row_sizes = np.zeros(pulled.size), sizes.take(which)
        for size in np.bincount(sizes[sizes > 0]).nonzero()[0].tolist():
            (sized,), (rows,) = (sizes == size).nonzero(), (row_sizes == size).nonzero()
            own, index = sized.searchsorted(which.take(rows)), features[sized, :size, None]
            systems = padded.take(index * len(padded) + index.transpose(0, 2, 1))
            at = starts.take(rows, axis=0) + index.take(own, axis=0)
            if len(rows) >= ROWS_TO_INVERT * len(sized):
                correction[at] = np.linalg.inv(systems).take(own, axis=0) @ pulled.take(at)
            else:
                correction[at] = np.linalg.solve(systems.take(own, axis=0), pulled.take(at))
        solved = pulled[:, :width] - correction.reshape(pulled.shape) @ padded[:span, :width]
        return np.asarray(solved.reshape(right.shape) * shown)

    def _padded_precision(self, kept: Bools) -> Floats:
        """Idle features follow the `kept` ones, to pad every system of a batch to one size."""
        if (key := kept.tobytes()) not in self._precisions:
            width = int(kept.sum())
            padded: Floats = np.eye(width + min(width, MOST_IDLE))
            padded[:width, :width] = inverse(self.covariance[kept][:, kept])
            self._precisions[key] = padded
        return self._precisions[key]


def distinct_patterns(present: Bools) -> tuple[Bools, Ints]:
    """Return the distinct rows of a [row, source] mask of up to 64 sources, and each row's."""
    bits = BITS[: present.shape[1]]
    keys = present @ bits
    ordered = np.sort(keys)
    distinct = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
    return (distinct[:, None] & bits) > 0, distinct.searchsorted(keys)
