"""What is written down about a cell while its row is filled for an explanation."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Note:
    """A baseline and the effects on it.

    For a number these are floats on the column's number line. For a label each is an array with
    a probability for every level, so that the label can still be changed afterwards.
    """

    baseline: Any = None
    terms: list[tuple[str | None, str, Any]] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    similar: tuple[Hashable, ...] = ()

    @property
    def total(self) -> Any:
        return self.baseline + sum(effect for _, _, effect in self.terms)

    def start(self, baseline: Any) -> None:
        self.baseline, self.terms = baseline, []

    def add(self, association: str | None, description: str, effect: Any) -> None:
        self.terms.append((association, description, effect))

    def reach(self, association: str | None, description: str, total: Any) -> None:
        """Add the term that takes the running total to `total`."""
        self.add(association, description, total - self.total)

    def skip(self, association: str, reason: str) -> None:
        if all(association != noted for noted, _ in self.skipped):
            self.skipped.append((association, reason))
