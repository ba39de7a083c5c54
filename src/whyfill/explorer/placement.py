"""Where the graph's nodes go: related columns close together, and no label on another."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from whyfill.arrays import Floats

MOST_ON_A_RING = 12


def place(
    nodes: Sequence[int], links: Iterable[tuple[int, int, float]], hub: int | None = None
) -> dict[int, tuple[float, float]]:
    """Return each node's x and y, from 0 to 1. Links are (source, target, strength)."""
    others = [node for node in nodes if node != hub]
    graph = nx.Graph()
    graph.add_nodes_from(others)
    graph.add_weighted_edges_from(link for link in links if hub not in link[:2])
    sprung = np.array(list(nx.spring_layout(graph, seed=0).values())).reshape(-1, 2)
    slots = _ring(len(others)) if len(others) <= MOST_ON_A_RING else _grid(len(nodes))
    placed = {}
    if hub is not None:
        placed[hub] = (0.5, 0.5)
        if len(others) > MOST_ON_A_RING:
            middle = int(np.argmin(np.hypot(*(slots - 0.5).T)))
            placed[hub], slots = tuple(slots[middle].tolist()), np.delete(slots, middle, axis=0)
    # Ranks spread a tight cluster over the pane, where the springs would leave it in a knot.
    spread = (sprung.argsort(axis=0).argsort(axis=0) + 0.5) / max(len(others), 1)
    _, chosen = linear_sum_assignment(cdist(spread, slots, "sqeuclidean"))
    return placed | dict(zip(others, map(tuple, slots[chosen].tolist()), strict=True))


def _ring(count: int) -> Floats:
    angles = 2 * np.pi * (np.arange(count) + 0.5) / max(count, 1)
    points = np.column_stack([np.sin(angles), -np.cos(angles)])
    return _stretched(points.round(6))


def _grid(count: int) -> Floats:
    """Rows of slots, every other one shifted by half a slot."""
    across = math.ceil(math.sqrt(count))
    row, column = np.divmod(np.arange(across * math.ceil(count / across)), across)
    return _stretched(np.column_stack([column + row % 2 / 2, row]))


def _stretched(points: Floats) -> Floats:
    if not len(points):
        return points
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    return np.where(span > 0, (points - low) / np.where(span > 0, span, 1), 0.5)
