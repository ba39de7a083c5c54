"""The association graph as an ipycytoscape widget. The browser colours and highlights it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ipycytoscape import CytoscapeWidget, Edge, Graph, Node
from traitlets import observe

from whyfill.explorer.placement import place
from whyfill.explorer.scene import Scene


class SceneWidget(CytoscapeWidget):
    """One scene. ipycytoscape cannot remove an edge safely, so a new scene is a new widget."""

    def __init__(self, scene: Scene, labels: Sequence[str], places: Places) -> None:
        self.scene = scene
        self._graphs: list[Graph] = []
        graph = Graph()
        graph.nodes.extend(_node(at, labels[at], *places[at]) for at in scene.nodes)
        graph.edges.extend(_edges(scene))
        super().__init__(
            graph,
            cytoscape_layout={"name": "preset", "fit": False},
            cytoscape_style=[],
            # The wheel must go on scrolling the notebook.
            user_zooming_enabled=False,
        )

    @observe("graph")
    def _remember(self, change: Any) -> None:
        """Keep hold of the empty graphs that the base class makes, to close them too."""
        self._graphs += [graph for graph in (change.old, change.new) if isinstance(graph, Graph)]

    def close(self) -> None:
        if self.comm is not None:
            super().close()
            for part in (*self.graph.edges, *self.graph.nodes, *self._graphs, self.layout):
                part.close()


Places = dict[int, tuple[float, float]]


class Drawing:
    """The widget of the current scene. The same columns always get the same places."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._places: dict[tuple[Any, ...], Places] = {}
        self._widget: SceneWidget | None = None

    def show(self, scene: Scene) -> dict[str, Any]:
        """Return what the browser needs to display the scene."""
        if self._widget is None or self._widget.scene != scene:
            key = (scene.nodes, scene.hub)
            if key not in self._places:
                links = [arrow[:3] for arrow in sorted(scene.arrows, key=lambda a: a.strength)]
                self._places[key] = place(scene.nodes, links, scene.hub)
            widget = SceneWidget(scene, self._labels, self._places[key])
            self.close()
            self._widget = widget
        return {"widget": self._widget.model_id, "threshold": scene.threshold}

    def close(self) -> None:
        if self._widget is not None:
            self._widget.close()


def _node(column: int, label: str, x: float, y: float) -> Node:
    # Names may be empty or anything else, so ids are made up.
    return Node(data={"id": f"c{column}", "column": column, "label": label, "x": x, "y": y})


def _edges(scene: Scene) -> list[Edge]:
    parallel: Counter[tuple[int, int]] = Counter()
    edges = []
    for number, (source, target, strength, association, kind) in enumerate(scene.arrows):
        data = {
            "id": f"e{number}",
            "source": f"c{source}",
            "target": f"c{target}",
            "from": source,
            "to": target,
            "association": association,
            "kind": kind,
            "strength": strength,
            "lane": parallel[source, target],
        }
        parallel[source, target] += 1
        edges.append(Edge(data=data))
    return edges
