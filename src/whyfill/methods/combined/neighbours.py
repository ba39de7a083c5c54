"""SIMILAR: finding the fitted rows nearest to a row, over the sources that it has.

Distances come from one matrix product. Coordinates and weights are rounded to whole numbers and
each donor's position is added in the low bits, so the product is exact: the neighbours cannot
depend on which other rows are in the batch, and ties always break the same way. Single precision
would be faster, but its rounding depends on a row's place in the product.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from whyfill.arrays import Floats, Ints

NEIGHBOURS = 16
MOST_UNSPLIT = 2560
LEAF_ROWS = 1024
# The nearest donor of each lane competes, which spares sorting them all.
LANES = 64
DISTANCES_AT_ONCE = 60_000
COORDINATE_STEPS = 512.0
MOST_DEVIATIONS = 8.0
WEIGHT_STEPS = 4096.0
POSITIONS = 4096
FAR = 2.0**60


@dataclass(frozen=True, eq=False)
class Neighbours:
    """[row, rank] donors, nearest first, and their squared distances."""

    donors: Ints
    distances: Floats


class DonorIndex:
    """Donors split into leaves at medians. A row is compared with every donor of its leaf."""

    def __init__(
        self, locate: Callable[[Ints], tuple[Floats, Floats]], owner: Ints, routes: Floats
    ) -> None:
        """
        Args:
            locate: Gives some donors' [axis, donor] coordinates, and their [source, donor] doubt:
                the variance of coordinates that stand in for gaps.
            owner: Each axis's source. The axes of one source share its weight.
            routes: [depth, donor], the value to split on at each depth.
        """
        self._locate, self._owner = locate, owner
        self._membership = (np.arange(owner.max() + 1)[:, None] == owner).astype(float)
        leaves = 2 ** len(routes)
        order = np.arange(routes.shape[1] // leaves * leaves)
        self._medians = []
        for depth, route in enumerate(routes):
            nodes = order.reshape(2**depth, -1)
            half = nodes.shape[1] // 2
            ranks = route.take(nodes).argpartition(half, axis=1)
            ranks += np.arange(0, len(order), nodes.shape[1])[:, None]
            self._medians.append(route[order[ranks[:, half]]])
            order = order.take(ranks.ravel())
        self._members = order.reshape(leaves, -1).astype(np.int32)
        size = self._members.shape[1]
        self._lanes = size if size <= 3 * LANES else LANES
        self._width = -(-size // self._lanes) * self._lanes
        self._kept_terms: dict[int, Floats] = {}

    def release(self) -> None:
        self._kept_terms = {}

    def _terms(self, leaf: int) -> Floats:
        """Return [donor, term]: coordinates, their squares by source, and the donor's position."""
        if (terms := self._kept_terms.get(leaf)) is None:
            coordinates, doubt = self._locate(self._members[leaf])
            axes, size = coordinates.shape
            terms = np.empty((axes + len(doubt) + 1, self._width))
            terms[:axes, :size] = _whole(coordinates)
            terms[:-1, size:] = 0
            np.matmul(self._membership, np.square(terms[:axes]), out=terms[axes:-1])
            terms[axes:-1, :size] += np.rint(doubt * COORDINATE_STEPS**2)
            terms[-1, :size], terms[-1, size:] = np.arange(size), FAR
            terms = self._kept_terms[leaf] = terms.T
        return terms

    def nearest(
        self, coordinates: Floats, weights: Floats, routes: Floats, own: Ints | None
    ) -> Neighbours:
        """Find neighbours under [row, source] `weights`. A row never meets the donor `own`."""
        count, size, axes = len(coordinates), self._members.shape[1], len(self._owner)
        leaf = np.zeros(count, dtype=np.intp)
        for medians, route in zip(self._medians, routes, strict=True):
            leaf = 2 * leaf + (route >= medians[leaf])
        shares = weights * (WEIGHT_STEPS / np.maximum(np.einsum("ns->n", weights), 1e-12))[:, None]
        whole_weights, points = np.rint(shares) * POSITIONS, _whole(coordinates)
        weighted = whole_weights.take(self._owner, axis=1) * points
        queries = np.empty((count, axes + shares.shape[1] + 1))
        queries[:, :axes], queries[:, axes:-1], queries[:, -1] = -2 * weighted, whole_weights, 1
        minima = self._lane_minima(queries, leaf)
        minima.sort(axis=1)
        own_squares = np.einsum("na,na->n", weighted, points)[:, None]
        keys = (minima[:, : min(NEIGHBOURS + 1, size)] + own_squares).astype(np.int64)
        donors = self._members.take(leaf[:, None] * size + (keys & (POSITIONS - 1)))
        distances = (keys & -POSITIONS) / (POSITIONS * WEIGHT_STEPS * COORDINATE_STEPS**2)
        if own is None:
            return Neighbours(donors[:, :-1], distances[:, :-1])
        passed = np.logical_or.accumulate(donors == own[:, None], axis=1)[:, :-1]
        return Neighbours(
            np.where(passed, donors[:, 1:], donors[:, :-1]),
            np.where(passed, distances[:, 1:], distances[:, :-1]),
        )

    def _lane_minima(self, queries: Floats, leaf: Ints) -> Floats:
        """Return [row, lane] keys, from batches of rows that share a leaf."""
        order = np.argsort(leaf.astype(np.int16), kind="stable")
        bounds = [0, *np.bincount(leaf).cumsum().tolist()]
        queries, minima = queries.take(order, axis=0), np.empty((len(leaf), self._lanes))
        batch = max(8, DISTANCES_AT_ONCE // self._width // 8 * 8)
        for at, (first, last) in enumerate(pairwise(bounds)):
            for start in range(first, last, batch):
                rows = slice(start, min(start + batch, last))
                keys = self._terms(at) @ queries[rows].T
                lanes = keys.reshape(-1, self._lanes, keys.shape[1])
                minima[order[rows]] = np.minimum.reduce(lanes, axis=0).T
        return minima


def depth_for(donors: int) -> int:
    """How many times to halve the donors. Many donors make for smaller leaves, to save time."""
    return 0 if donors <= MOST_UNSPLIT else int(np.ceil(np.log2(donors / LEAF_ROWS)))


def _whole(coordinates: Floats) -> Floats:
    bounded = np.minimum(np.maximum(coordinates, -MOST_DEVIATIONS), MOST_DEVIATIONS)
    return np.rint(bounded * COORDINATE_STEPS)
