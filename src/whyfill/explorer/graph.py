"""The association graph as an ipycytoscape widget. The browser lays it out and colours it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import starmap
from typing import Any

from ipycytoscape import CytoscapeWidget, Edge, Graph, Node
from traitlets import observe

from whyfill.explorer.scene import Arrow, Scene


class SceneWidget(CytoscapeWidget):
    """One scene. ipycytoscape cannot remove an edge safely, so a new scene is a new widget."""

    def __init__(self, scene: Scene, labels: Sequence[str], ring: Sequence[int]) -> None:
        self.scene = scene
        self._graphs: list[Graph] = []
        graph = Graph()
        slots = {column: slot for slot, column in enumerate(ring)}
        graph.nodes.extend(_node(at, labels[at], slots.get(at)) for at in scene.nodes)
        graph.edges.extend(starmap(_edge, enumerate(scene.arrows)))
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


class Drawing:
    """The widget of the current scene. The same columns always get the same places."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._rings: dict[tuple[Any, ...], list[int]] = {}
        self._widget: SceneWidget | None = None

    def show(self, scene: Scene) -> dict[str, Any]:
        """Return what the browser needs to display the scene."""
        if self._widget is None or self._widget.scene != scene:
            ring = self._rings.setdefault((scene.nodes, scene.hub), scene.ring())
            widget = SceneWidget(scene, self._labels, ring)
            self.close()
            self._widget = widget
        return {"widget": self._widget.model_id, "hub": scene.hub}

    def close(self) -> None:
        if self._widget is not None:
            self._widget.close()


def _node(column: int, label: str, slot: int | None) -> Node:
    # Names may be empty or anything else, so ids are made up.
    return Node(data={"id": f"c{column}", "column": column, "label": label, "slot": slot})


def _edge(number: int, arrow: Arrow) -> Edge:
    ends = {"source": f"c{arrow.source}", "target": f"c{arrow.target}"}
    columns = {"from": arrow.source, "to": arrow.target}
    return Edge(data={**arrow._asdict(), "id": f"e{number}", **ends, **columns})
