"""The association graph, and the paper's fill order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfill.associations.record import Association
from whyfill.columns import Column


def build_graph(columns: Sequence[Column], associations: pd.DataFrame) -> Any:
    """Return a MultiDiGraph with a node per column and an edge per source, keyed by id."""
    import networkx as nx

    graph = nx.MultiDiGraph()
    graph.add_nodes_from((column.name, {"type": str(column.datatype)}) for column in columns)
    for key, fields in associations.to_dict("index").items():
        graph.add_edges_from((s, fields["target"], key, fields) for s in fields["sources"])
    return graph


def precedence(column: Column) -> tuple[bool, float, str]:
    """Sort categorical columns first, and among them those with the fewest values."""
    return not column.is_categorical, column.level_count, column.label


def fill_order(columns: Sequence[Column], associations: Iterable[Association]) -> list[int]:
    """Sort the columns topologically, so that sources are filled before their targets.

    Associations run both ways, so cycles are broken first. Edges from a categorical column to
    one with more values are kept ahead of all others, then the strongest edges.
    """
    import networkx as nx

    keys = [precedence(column) for column in columns]

    def leads(one: int, other: int) -> bool:
        return columns[one].is_categorical and keys[one] < keys[other]

    edges = sorted(
        (not leads(source, a.target), -a.strength, a.id, source, a.target)
        for a in associations
        for source in a.sources
        if not leads(a.target, source)
    )
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(columns)))
    reaches = np.eye(len(columns), dtype=bool)
    for *_, source, target in edges:
        if not reaches[target, source] and not reaches[source, target]:
            graph.add_edge(source, target)
            reaches[reaches[:, source] & ~reaches[:, target]] |= reaches[target]
    return list(nx.lexicographical_topological_sort(graph, key=keys.__getitem__))
