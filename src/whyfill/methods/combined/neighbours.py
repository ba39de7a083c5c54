"""SIMILAR: finding the fitted rows nearest to a row, over the sources that it has.

Distances come from one matrix product. Coordinates and weights are rounded to whole numbers and
each donor's position is added in the low bits, so the product is exact: the neighbours cannot
depend on which other rows are in the batch, and ties always break the same way.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints

NEIGHBOURS = 12
LEAF_ROWS = 2560
# The nearest donor of each lane competes, which spares sorting them all.
LANES = 128
COORDINATE_STEPS = 512.0
MOST_DEVIATIONS = 8.0
WEIGHT_STEPS = 4096.0
POSITIONS = 4096.0
DISTANCES_AT_ONCE = 60_000
FAR = 2.0**60


@dataclass(frozen=True, eq=False)
class Neighbours:
    """[row, rank] donors, nearest first, and their squared distances."""

    donors: Ints
    distances: Floats


class DonorIndex:
    """Donors split into leaves at medians. A row is compared with every donor of its leaf."""

    def __init__(self, coordinates: Floats, owner: Ints, routes: Floats) -> None:
        """
        Args:
            coordinates: [donor, axis]. The axes of one source share its weight.
            owner: Each axis's source.
            routes: [depth, donor], the value to split on at each depth.
        """
        self._owner = owner
        self._membership = (owner[:, None] == np.arange(owner.max() + 1)).astype(float)
        leaves = 2 ** len(routes)
        order = np.arange(len(coordinates) // leaves * leaves)
        self._medians = []
        for depth, route in enumerate(routes):
            nodes = order.reshape(2**depth, -1)
            half = nodes.shape[1] // 2
            nodes = np.take_along_axis(nodes, route[nodes].argpartition(half, axis=1), axis=1)
            self._medians.append(route[nodes[:, half]])
            order = nodes.ravel()
        self._members = order.reshape(leaves, -1)
        size = self._members.shape[1]
        self._lanes = size if size <= 3 * LANES else LANES
        self._points = _whole(coordinates).astype(np.int16)

    def _terms(self, leaf: int) -> Floats:
        """Return [donor, term]: coordinates, their squares by source, and the donor's position."""
        points = self._points.take(self._members[leaf], axis=0).astype(float)
        size, axes = points.shape
        terms = np.zeros(
            (-(-size // self._lanes) * self._lanes, axes + self._membership.shape[1] + 1)
        )
        terms[:size, :axes] = points
        terms[:size, axes:-1] = np.square(points) @ self._membership
        terms[:size, -1], terms[size:, -1] = np.arange(size), FAR
        return terms

    def nearest(
        self, coordinates: Floats, weights: Floats, routes: Floats, own: Ints | None
    ) -> Neighbours:
        """Find neighbours under [row, source] `weights`. A row never meets the donor `own`."""
        count, size = len(coordinates), self._members.shape[1]
        shares = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)
        whole_weights = np.rint(shares * WEIGHT_STEPS) * POSITIONS
        points = _whole(coordinates)
        weighted = whole_weights[:, self._owner] * points
        queries = np.hstack([-2 * weighted, whole_weights, np.ones((count, 1))])
        leaf = np.zeros(count, dtype=np.intp)
        for medians, route in zip(self._medians, routes, strict=True):
            leaf = 2 * leaf + (route >= medians[leaf])
        order = np.argsort(leaf, kind="stable")
        bounds = np.searchsorted(leaf[order], np.arange(len(self._members) + 1)).tolist()
        queries = queries[order]
        minima = np.empty((count, self._lanes))
        batch = max(8, DISTANCES_AT_ONCE // size)
        for at in np.flatnonzero(np.diff(bounds)).tolist():
            terms = self._terms(at)
            for start in range(bounds[at], bounds[at + 1], batch):
                rows = slice(start, min(start + batch, bounds[at + 1]))
                keys = queries[rows] @ terms.T
                keys.reshape(len(keys), -1, self._lanes).min(axis=1, out=minima[rows])
        wanted = min(NEIGHBOURS, size - 1)
        minima.partition(wanted, axis=1)
        best = np.empty((count, wanted + 1))
        best[order] = np.sort(minima[:, : wanted + 1], axis=1)
        best += (weighted * points).sum(axis=1, keepdims=True)
        whole_distances = np.floor(best / POSITIONS)
        donors = self._members[leaf[:, None], (best - POSITIONS * whole_distances).astype(np.intp)]
        distances = whole_distances / (WEIGHT_STEPS * COORDINATE_STEPS**2)
        if own is None:
            return Neighbours(donors[:, :-1], distances[:, :-1])
        passed = np.logical_or.accumulate(donors == own[:, None], axis=1)[:, :-1]
        return Neighbours(
            np.where(passed, donors[:, 1:], donors[:, :-1]),
            np.where(passed, distances[:, 1:], distances[:, :-1]),
        )


def depth_for(donors: int) -> int:
    """How many times to halve the donors. Many donors make for smaller leaves, to save time."""
    return 0 if donors <= LEAF_ROWS else int(np.ceil(np.log2(donors / (LEAF_ROWS / 2))))


def _whole(coordinates: Floats) -> Floats:
    bounded = np.clip(coordinates, -MOST_DEVIATIONS, MOST_DEVIATIONS)
    return np.rint(bounded * COORDINATE_STEPS)
