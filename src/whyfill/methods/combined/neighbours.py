"""SIMILAR: finding the fitted rows nearest to a row, over the sources that it has.

Distances come from matrix products of one fixed shape, so that a row's do not depend on the other
rows in its batch. Each donor's position replaces the lowest bits of its distance: the smallest
key then names its donor, and ties always break the same way.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints

NEIGHBOURS = 16
MOST_UNSPLIT = 2560
LEAF_ROWS = 1024
# The nearest donor of each lane competes, which spares sorting them all.
LANES = 64
ROWS_AT_ONCE = 32
MOST_DEVIATIONS = 8.0
POSITION_BITS = np.int32(4095)
# Added to every distance, to keep rounding from making one negative.
FLOOR = 2.0**-15
FAR = 1e30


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
        self._membership = (np.arange(owner.max() + 1)[:, None] == owner).astype(np.float32)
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
        """Return [donor, term]: coordinates, their squares by source, and a one."""
        if (terms := self._kept_terms.get(leaf)) is None:
            coordinates, doubt = self._locate(self._members[leaf])
            axes, size = coordinates.shape
            terms = np.zeros((axes + len(doubt) + 1, self._width), dtype=np.float32)
            terms[:axes, :size] = points = _bounded(coordinates)
            terms[axes:-1, :size] = self._membership @ np.square(points) + doubt
            terms[-1, :size], terms[-1, size:] = 1, FAR
            terms = self._kept_terms[leaf] = terms.T
        return terms

    def nearest(
        self, coordinates: Floats, weights: Floats, routes: Floats, own: Ints | None
    ) -> Neighbours:
        """Find neighbours under [row, source] `weights`. A row never meets the donor `own`."""
        count, size = len(coordinates), self._members.shape[1]
        leaf = np.zeros(count, dtype=np.intp)
        for medians, route in zip(self._medians, routes, strict=True):
            leaf = 2 * leaf + (route >= medians[leaf])
        minima = self._lane_minima(self._queries(coordinates, weights), leaf)
        minima.sort(axis=1)
        best = minima[:, : min(NEIGHBOURS + 1, size)]
        donors = self._members.take(leaf[:, None] * size + (best & POSITION_BITS))
        distances = np.maximum((best & ~POSITION_BITS).view(np.float32) - FLOOR, 0).astype(float)
        if own is None:
            return Neighbours(donors[:, :-1], distances[:, :-1])
        passed = np.logical_or.accumulate(donors == own[:, None], axis=1)[:, :-1]
        return Neighbours(
            np.where(passed, donors[:, 1:], donors[:, :-1]),
            np.where(passed, distances[:, 1:], distances[:, :-1]),
        )

    def _queries(self, coordinates: Floats, weights: Floats) -> Floats:
        """Return [row, term], whose product with a donor's terms is their squared distance."""
        shares = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)
        points, axes = _bounded(coordinates), len(self._owner)
        weighted = shares.take(self._owner, axis=1) * points
        queries = np.empty((len(points), axes + shares.shape[1] + 1), dtype=np.float32)
        queries[:, :axes], queries[:, axes:-1] = -2 * weighted, shares
        queries[:, -1] = np.einsum("na,na->n", weighted, points) + FLOOR
        return queries

    def _lane_minima(self, queries: Floats, leaf: Ints) -> Ints:
        """Return [row, lane] keys, from batches of rows that share a leaf."""
        counts = np.bincount(leaf, minlength=len(self._members))
        batches = -(-counts // ROWS_AT_ONCE)
        idle = batches * ROWS_AT_ONCE - counts
        order = np.argsort(leaf.astype(np.int16), kind="stable")
        slots = np.empty(len(leaf), dtype=np.intp)
        slots[order] = np.arange(len(leaf)) + (np.cumsum(idle) - idle).repeat(counts)
        padded = np.zeros((batches.sum(), ROWS_AT_ONCE, queries.shape[1]), dtype=np.float32)
        padded.reshape(-1, queries.shape[1])[slots] = queries
        minima = np.empty((len(padded), self._lanes, ROWS_AT_ONCE), dtype=np.int32)
        products = np.empty((self._width, ROWS_AT_ONCE), dtype=np.float32)
        keys = products.view(np.int32).reshape(-1, self._lanes, ROWS_AT_ONCE)
        positions = np.arange(self._width, dtype=np.int32).repeat(ROWS_AT_ONCE).reshape(keys.shape)
        leaves = np.arange(len(counts)).repeat(batches).tolist()
        for at, batch, lowest in zip(leaves, padded, minima, strict=True):
            np.matmul(self._terms(at), batch.T, out=products)
            keys &= ~POSITION_BITS
            keys |= positions
            np.minimum.reduce(keys, axis=0, out=lowest)
        return minima.transpose(0, 2, 1).reshape(-1, self._lanes).take(slots, axis=0)


def depth_for(donors: int) -> int:
    """How many times to halve the donors. Many donors make for smaller leaves, to save time."""
    return 0 if donors <= MOST_UNSPLIT else int(np.ceil(np.log2(donors / LEAF_ROWS)))


def _bounded(coordinates: Floats) -> Floats:
    return np.minimum(np.maximum(coordinates, -MOST_DEVIATIONS), MOST_DEVIATIONS)
