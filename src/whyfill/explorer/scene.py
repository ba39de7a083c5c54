"""Which part of the association graph is drawn, so that it is never a hairball."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

MOST_NODES = 30
# Keeps unrelated columns in one graph, and so on one ring.
FAINTEST_PULL = 0.002


class Arrow(NamedTuple):
    source: int
    target: int
    strength: float
    association: str
    kind: str


@dataclass(frozen=True)
class Scene:
    """Nodes and the arrows among them. A `hub` is a column shown alone with its neighbours."""

    nodes: tuple[int, ...]
    arrows: tuple[Arrow, ...]
    hub: int | None = None

    def ring(self) -> list[int]:
        """Return the nodes around the hub, in an order that puts related columns side by side."""
        nodes = [node for node in self.nodes if node != self.hub]
        if len(nodes) <= 3:
            return nodes
        place = {node: at for at, node in enumerate(nodes)}
        pull = np.full((len(nodes), len(nodes)), FAINTEST_PULL)
        for source, target, strength, _, _ in self.arrows:
            if self.hub not in (source, target):
                ends = [place[source], place[target]]
                pull[ends, ends[::-1]] = max(pull[*ends], strength**2)
        # The Laplacian's two smoothest modes lay a graph out in the plane; angles give the order.
        modes = np.linalg.eigh(np.diag(pull.sum(axis=1)) - pull).eigenvectors
        return [nodes[at] for at in np.argsort(np.arctan2(modes[:, 1], modes[:, 2]), kind="stable")]


def arrows_of(associations: Iterable[Mapping[str, Any]]) -> list[Arrow]:
    """Return an arrow per source. SIMILAR has none: it would double each of its target's."""
    return [
        Arrow(source, each["target"], each["strength"], each["id"], each["kind"])
        for each in associations
        if each["kind"] != "SIMILAR"
        for source in each["sources"]
        if source != each["target"]
    ]


def overview(arrows: Sequence[Arrow], has_gaps: Sequence[bool]) -> Scene:
    """Return every column, or in a wide table those with the strongest say in its fills."""
    ranked = sorted(arrows, key=lambda arrow: (not has_gaps[arrow.target], -arrow.strength))
    ends = [end for arrow in ranked for end in (arrow.target, arrow.source)]
    nodes = set(list(dict.fromkeys([*ends, *range(len(has_gaps))]))[:MOST_NODES])
    among = (arrow for arrow in arrows if arrow.source in nodes and arrow.target in nodes)
    return Scene(tuple(sorted(nodes)), tuple(among))


def around(arrows: Sequence[Arrow], column: int) -> Scene:
    own = tuple(arrow for arrow in arrows if column in (arrow.source, arrow.target))
    nodes = {column}.union(*((arrow.source, arrow.target) for arrow in own))
    return Scene(tuple(sorted(nodes)), own, hub=column)


def scene_for(
    selection: Mapping[str, Any], arrows: Sequence[Arrow], has_gaps: Sequence[bool]
) -> Scene:
    """Return the overview if it holds all that is selected, or else one column's neighbours."""
    whole = overview(arrows, has_gaps)
    column = selection["column"]
    scene = whole if column is None else around(arrows, column)
    if set(scene.nodes) <= set(whole.nodes):
        scene = whole
    chosen = [arrow for arrow in arrows if arrow.association == selection["association"]]
    if selection["show"] == "association" and not set(chosen) <= set(scene.arrows):
        return around(arrows, chosen[0].target)
    return scene
