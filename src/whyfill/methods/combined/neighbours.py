"""SIMILAR: finding the fitted rows nearest to a row, over the sources that it has.

Distances come from one matrix product. Coordinates and weights are rounded to whole numbers and
each donor's position is added in the low bits, so the product is exact: the neighbours cannot
depend on which other rows are in the batch, and ties always break the same way. Single precision
would be faster, but its rounding depends on a row's place in the product.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints

NEIGHBOURS = 12
MOST_UNSPLIT = 2560
LEAF_ROWS = 1024
# The nearest donor of each lane competes, which spares sorting them all.
LANES = 48
# Threads overlap only within long calls, so several leaves are searched in each.
LEAVES_AT_ONCE = 8
DISTANCES_AT_ONCE = 600_000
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

    def __init__(self, terms: Sequence[Floats], rows: Ints, routes: Floats) -> None:
        """
        Args:
            terms: Each source's `donor_terms`. The axes of one source share its weight.
            rows: Which of the terms' donors may be found. A donor is named by its place here.
            routes: [depth, donor], the value to split on at each depth.
        """
        self._terms, self._rows = terms, rows
        widths = [len(own) for own in terms]
        self._owner = np.arange(len(terms)).repeat(widths)
        self._on_axes = np.delete(np.arange(len(self._owner)), np.cumsum(widths) - 1)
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
        self._lanes = size if size <= 4 * LANES else LANES
        self._width = -(-size // self._lanes) * self._lanes

    def nearest(
        self, coordinates: Floats, weights: Floats, routes: Floats, own: Ints | None
    ) -> Neighbours:
        """Find neighbours under [row, source] `weights`. A row never meets the donor `own`."""
        count, size = len(coordinates), self._members.shape[1]
        leaf = np.zeros(count, dtype=np.intp)
        for medians, route in zip(self._medians, routes, strict=True):
            leaf = 2 * leaf + (route >= medians[leaf])
        shares = weights * (WEIGHT_STEPS / np.maximum(np.einsum("ns->n", weights), 1e-12))[:, None]
        points, queries = _whole(coordinates), np.ones((count, len(self._owner) + 1))
        queries[:, :-1] = (np.rint(shares) * POSITIONS).take(self._owner, axis=1)
        weighted = queries.take(self._on_axes, axis=1) * points
        queries[:, self._on_axes] = -2 * weighted
        minima = self._lane_minima(queries, leaf)
        minima.sort(axis=1)
        own_squares = np.einsum("na,na->n", weighted, points)[:, None]
        keys = (minima[:, : min(NEIGHBOURS + 1, size)] + own_squares).astype(np.int64)
        donors = self._members.take(leaf[:, None] * size + (keys & (POSITIONS - 1)))
        distances = np.maximum(keys & -POSITIONS, 0) / (
            POSITIONS * WEIGHT_STEPS * COORDINATE_STEPS**2
        )
        if own is None:
            return Neighbours(donors[:, :-1], distances[:, :-1])
        passed = np.logical_or.accumulate(donors == own[:, None], axis=1)[:, :-1]
        return Neighbours(
            np.where(passed, donors[:, 1:], donors[:, :-1]),
            np.where(passed, distances[:, 1:], distances[:, :-1]),
        )

    def _lane_minima(self, queries: Floats, leaf: Ints) -> Floats:
        """Return [row, lane] keys. Leaves that about as many rows visit are searched together."""
        counts, size = np.bincount(leaf), self._members.shape[1]
        by_leaf, stops = np.argsort(leaf.astype(np.int16), kind="stable"), counts.cumsum()
        visited = np.argsort(-counts)[: np.count_nonzero(counts)]
        gathered, minima = self._gathered(visited), np.empty((len(leaf), self._lanes))
        terms = np.zeros((min(LEAVES_AT_ONCE, len(visited)), len(gathered) + 1, self._width))
        terms[:, -1, :size], terms[:, -1, size:] = np.arange(size), FAR
        batch = max(8, DISTANCES_AT_ONCE // (len(terms) * self._width) // 8 * 8)
        for first in range(0, len(visited), LEAVES_AT_ONCE):
            group = slice(first, first + LEAVES_AT_ONCE)
            count, stop = counts[visited[group], None], stops[visited[group], None]
            terms[: len(count), :-1, :size] = gathered[:, group].transpose(1, 0, 2)
            # A leaf with fewer rows than the others repeats its last.
            padded = by_leaf.take(stop + np.minimum(np.arange(count[0, 0]) - count, -1))
            for start in range(0, count[0, 0], batch):
                rows = padded[: np.count_nonzero(count > start), start : start + batch]
                asked = queries.take(rows, axis=0).transpose(0, 2, 1)
                keys = terms[: len(rows)].transpose(0, 2, 1) @ asked
                lanes = keys.reshape(len(rows), -1, self._lanes, rows.shape[1])
                minima[rows] = np.minimum.reduce(lanes, axis=1).transpose(0, 2, 1)
        return minima

    def _gathered(self, leaves: Ints) -> Floats:
        """Return [term, leaf, donor]."""
        donors, start = self._rows.take(self._members[leaves]), 0
        gathered = np.empty((len(self._owner), *donors.shape), dtype=np.float32)
        for own in self._terms:
            own.take(donors, axis=1, out=gathered[start : start + len(own)], mode="wrap")
            start += len(own)
        return gathered


def donor_terms(coordinates: Floats, doubt: Floats) -> Floats:
    """Return one source's [term, donor] whole numbers: its coordinates, then their squares' sum.

    `doubt` is the variance of the coordinates that stand in for a donor's gap.
    """
    points = _whole(coordinates)
    squares = np.einsum("an,an->n", points, points) + np.rint(doubt * COORDINATE_STEPS**2)
    return np.vstack([points, squares], dtype=np.float32)


def depth_for(donors: int) -> int:
    """How many times to halve the donors. Many donors make for smaller leaves, to save time."""
    return 0 if donors <= MOST_UNSPLIT else int(np.ceil(np.log2(donors / LEAF_ROWS)))


def _whole(coordinates: Floats) -> Floats:
    bounded = np.minimum(np.maximum(coordinates, -MOST_DEVIATIONS), MOST_DEVIATIONS)
    return np.rint(bounded * COORDINATE_STEPS)
