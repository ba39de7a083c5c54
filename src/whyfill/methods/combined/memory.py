"""The last answers for each part of a table, so that a toggle recomputes only what it affects."""

from __future__ import annotations

import hashlib
from collections.abc import Hashable

import numpy as np

from whyfill.filling import Worksheet
from whyfill.methods.combined import asking
from whyfill.methods.combined.query import Guess, Query
from whyfill.methods.combined.routes import Route


class Memory:
    """Toggled copies of a model share it."""

    def __init__(self) -> None:
        self._answers: dict[tuple[int, int, int], tuple[bytes, Guess]] = {}
        self._outlines: dict[tuple[int, int], Hashable] = {}

    def answer(self, sheet: Worksheet, route: Route, query: Query) -> Guess:
        if sheet.note(route.target):
            return asking.answer(route, query)
        key, fingerprint = (route.target, route.modelled, sheet.part), _fingerprint(query, sheet)
        kept = self._answers.get(key)
        if kept is None or kept[0] != fingerprint:
            kept = self._answers[key] = fingerprint, asking.answer(route, query)
        self._outlines[route.target, sheet.part] = _outline(sheet, route.target)
        return kept[1]

    def is_likely_known(self, sheet: Worksheet, target: int) -> bool:
        """A quick guess at whether the target's answers will be the remembered ones."""
        return self._outlines.get((target, sheet.part)) == _outline(sheet, target)


def _outline(sheet: Worksheet, target: int) -> Hashable:
    return len(sheet.rows), np.count_nonzero(sheet.missing[target]), sheet.switches.off(target)


def _fingerprint(query: Query, sheet: Worksheet) -> bytes:
    """Digest all that an answer depends on."""
    settings = query.values.shape, query.similar, sorted(query.slopes_off)
    digest = hashlib.sha1(repr(settings).encode(), usedforsecurity=False)
    digest.update(query.values.ravel().data)
    if readings := query.readings:
        digest.update(sheet.table.digest + readings.rows.tobytes() + readings.distances.tobytes())
    return digest.digest()
