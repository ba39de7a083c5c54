"""The association graph, and the paper's fill order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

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

    def rank(edge: tuple[int, int, float]) -> tuple[bool, float]:
        source, target = columns[edge[0]], columns[edge[1]]
        return not (source.is_categorical and precedence(source) < precedence(target)), -edge[2]

    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(columns)))
    edges = [(source, a.target, a.strength) for a in associations for source in a.sources]
    for source, target, _ in sorted(edges, key=rank):
        backwards = columns[target].is_categorical and precedence(columns[target]) < precedence(
            columns[source]
        )
        if not backwards and not nx.has_path(graph, target, source):
            graph.add_edge(source, target)
    return list(nx.lexicographical_topological_sort(graph, key=lambda at: precedence(columns[at])))
