"""Which part of the association graph is drawn, so that it is never a hairball."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

MOST_NODES = 30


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
        """Return the nodes around the hub from the top down, on the left and the right in turn.

        Related columns face each other, so that their arrows are level and long enough to click.
        """
        from scipy.cluster.hierarchy import leaves_list, linkage

        nodes = [node for node in self.nodes if node != self.hub]
        if len(nodes) <= 2:
            return nodes
        place = {node: at for at, node in enumerate(nodes)}
        pull = np.zeros((len(nodes), len(nodes)))
        for source, target, strength, _, _ in self.arrows:
            if self.hub not in (source, target):
                ends = [place[source], place[target]]
                pull[ends, ends[::-1]] = max(pull[*ends], strength)
        distances = 1 - pull[np.triu_indices(len(nodes), 1)]
        order = leaves_list(linkage(distances, "average", optimal_ordering=True))
        for row in range(2, len(order) - 1, 2):
            pair, left, right = order[row : row + 2], order[:row:2], order[1:row:2]
            leftward = pull[pair][:, left].sum(axis=1) - pull[pair][:, right].sum(axis=1)
            order[row : row + 2] = pair[np.argsort(leftward, kind="stable")]
        return [nodes[at] for at in order]


def arrows_of(associations: Iterable[Mapping[str, Any]]) -> list[Arrow]:
    """Return an arrow per source. SIMILAR has none: it would double each of its target's."""
    return [
        Arrow(source, each["target"], each["strength"], each["id"], each["kind"])
        for each in associations
        if each["kind"] != "SIMILAR"
        for source in each["sources"]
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
