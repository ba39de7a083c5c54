"""Why one cell got its value. This is data; the sentence and the chart are renderings of it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Term:
    """One part of a fill. `association` is an id, or None for a part such as rounding."""

    association: str | None
    description: str
    effect: Any


@dataclass(frozen=True)
class Skipped:
    """An association that would have been used, and why it did not apply."""

    association: str
    reason: str


@dataclass(frozen=True, repr=False)
class Explanation:
    """The account of one missing cell.

    Attributes
    ----------
    value
        What was written; missing if the cell was left.
    step
        "rule", "formula", "lookup", "combined", "cascade", "column", "override" or "left".
    sources
        The row's observed columns that were used. Changing any other cannot change the fill.
    baseline, terms
        For numbers and dates, ``baseline + sum(effects) == value``; a date's are a Timestamp and
        Timedeltas. For labels they add up to the chosen label's probability. Text, overridden
        and left cells have no baseline and no effects.
    low, high, probabilities
        A 90% interval, or the likeliest labels' probabilities.
    similar
        The index labels, in the fitted table, of the similar rows that were used.
    """

    row: Hashable
    column: Hashable
    value: Any
    step: str
    reason: str
    sources: tuple[Hashable, ...] = ()
    baseline: Any = None
    terms: tuple[Term, ...] = ()
    low: Any = None
    high: Any = None
    probabilities: dict[Any, float] = field(default_factory=dict)
    skipped: tuple[Skipped, ...] = ()
    similar: tuple[Hashable, ...] = ()

    def __repr__(self) -> str:
        from whyfill.display.sentence import sentence

        return sentence(self)

    def _repr_html_(self) -> str:
        from whyfill.display.explanation import explanation_html

        return explanation_html(self)
