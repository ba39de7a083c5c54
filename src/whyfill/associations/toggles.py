"""Switching associations off and on, by selectors that are applied in order."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from whyfill.associations.record import Association, Kind, id_ending
from whyfill.columns import Column, Schema

SELECTOR_KEYS = ("id", "source", "target", "kind")


@dataclass(frozen=True)
class Toggle:
    """Sets every association that matches all of the given fields."""

    enabled: bool
    id: str | None = None
    source: int | None = None
    target: int | None = None
    kind: Kind | None = None

    def matches(self, association: Association) -> bool:
        if association.kind is Kind.SIMILAR and self.source is not None and self.kind is None:
            # Similar rows are still found without this source: its own edge takes it out.
            return False
        return (
            self.id in (None, association.id)
            and self.kind in (None, association.kind)
            and self.target in (None, association.target)
            and (self.source is None or self.source in association.sources)
        )

    def may_concern(self, position: int, target: Column) -> bool:
        return self.target in (None, position) and (
            self.id is None or self.id.endswith(id_ending(target))
        )

    def as_selector(self, columns: Sequence[Column]) -> dict[str, Any]:
        """Undo `read_toggle`."""
        fields = {
            "id": self.id,
            "source": None if self.source is None else columns[self.source].name,
            "target": None if self.target is None else columns[self.target].name,
            "kind": self.kind and str(self.kind),
            "enabled": self.enabled or None,
        }
        return {key: value for key, value in fields.items() if value is not None}


def read_toggle(selector: Mapping[str, Any] | str, schema: Schema) -> Toggle:
    """Check a user's selector, an id or a dict such as {"source": "sex"}."""
    fields = {"id": selector} if isinstance(selector, str) else selector
    if not isinstance(fields, Mapping) or set(fields) - {*SELECTOR_KEYS, "enabled"}:
        raise ValueError(
            f"Cannot select associations by {selector!r}. Give an id, or a dict with any of the "
            f"keys {', '.join(SELECTOR_KEYS)}, such as {{'source': 'sex'}}."
        )
    source, target, kind = (fields.get(key) for key in SELECTOR_KEYS[1:])
    if kind is not None and (kind := str(kind).upper().replace("_", "-")) not in list(Kind):
        raise ValueError(f"Unknown kind {fields['kind']!r}. The kinds are {', '.join(Kind)}.")
    return Toggle(
        bool(fields.get("enabled", False)),
        None if fields.get("id") is None else str(fields["id"]),
        None if source is None else schema.position(source, "source"),
        None if target is None else schema.position(target, "target"),
        None if kind is None else Kind(kind),
    )


class Switches:
    """The state of every association under a list of toggles.

    `into` lists the associations that end at a target. It is only called for targets that some
    toggle may concern, since listing can mean learning.
    """

    def __init__(
        self,
        toggles: Sequence[Toggle],
        columns: Sequence[Column],
        into: Callable[[int], Sequence[Association]],
    ) -> None:
        self._toggles, self._columns, self._into = toggles, columns, into
        self._off: dict[int, frozenset[str]] = {}
        self._blocked: dict[int, frozenset[int]] = {}

    def is_on(self, association: Association) -> bool:
        return association.id not in self.off(association.target)

    def off(self, target: int) -> frozenset[str]:
        """Return the ids of the disabled associations that end at `target`."""
        if target not in self._off:
            toggles = self._concerning(target)
            listed = self._into(target) if toggles else ()
            off = {a.id for a in listed if not _last_word(toggles, a)}
            for refinement in (a for a in listed if a.parents):
                orphaned = all if refinement.kind is Kind.SIMILAR else any
                if orphaned(parent in off for parent in refinement.parents):
                    off.add(refinement.id)
            self._off[target] = frozenset(off)
        return self._off[target]

    def blocked(self, target: int) -> frozenset[int]:
        """Return the columns whose values must not reach `target`, by any chain.

        They are the sources that have been disabled, or all of whose associations have.
        """
        if target not in self._blocked:
            toggles = self._concerning(target)
            cut: set[int] = set()
            for toggle in (t for t in toggles if t.id is None and t.kind is None):
                named = set(range(len(self._columns)) if toggle.source is None else [toggle.source])
                cut = cut - named if toggle.enabled else cut | named
            listed = [
                a for a in (self._into(target) if toggles else ()) if a.kind is not Kind.SIMILAR
            ]
            # One of several sources may be the one objected to, so only sole sources are cut.
            cut.update(a.sources[0] for a in listed if len(a.sources) == 1 and not self.is_on(a))
            cut.difference_update(*(a.sources for a in listed if self.is_on(a)), [target])
            self._blocked[target] = frozenset(cut)
        return self._blocked[target]

    def live_sources(self, association: Association) -> tuple[int, ...]:
        """Return the sources as listed to users: SIMILAR shows only those that it still uses."""
        if association.kind is not Kind.SIMILAR or not self.is_on(association):
            return association.sources
        off = self.off(association.target)
        pairs = zip(association.sources, association.parents, strict=True)
        return tuple(source for source, parent in pairs if parent not in off)

    def _concerning(self, target: int) -> list[Toggle]:
        return [t for t in self._toggles if t.may_concern(target, self._columns[target])]


def _last_word(toggles: Sequence[Toggle], association: Association) -> bool:
    return next((t.enabled for t in reversed(toggles) if t.matches(association)), True)
