"""Which part of the association graph is drawn, so that it is never a hairball."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

MOST_NODES = 30
EDGES_PER_NODE = 1.5
EDGES_ALWAYS_SHOWN = 16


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

    @property
    def threshold(self) -> float:
        """The strength, in whole percent, below which arrows are hidden at first."""
        room = max(EDGES_ALWAYS_SHOWN, int(EDGES_PER_NODE * len(self.nodes)))
        strengths = sorted((arrow.strength for arrow in self.arrows), reverse=True)
        if len(strengths) <= room:
            return 0.0
        return min(math.floor(100 * strengths[room] + 1), math.floor(100 * strengths[0])) / 100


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
