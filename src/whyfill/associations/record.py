"""The record that every kind of association, from either method, is listed and toggled by."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from whyfill.columns import Column


class Kind(StrEnum):
    """The paper's six kinds, then ours."""

    CAT_CAT = "CAT-CAT"
    CAT_NUM = "CAT-NUM"
    CAT_TEXT = "CAT-TEXT"
    NUM_NUM = "NUM-NUM"
    CAT_NUM_NUM = "CAT-NUM-NUM"
    DATE_DATE = "DATE-DATE"
    LOOKUP = "LOOKUP"
    FORMULA = "FORMULA"
    SIMILAR = "SIMILAR"
    TIME = "TIME"
    NOT_APPLICABLE = "NOT-APPLICABLE"


@dataclass(frozen=True)
class Association:
    """Sources that say something about a target; columns are given by position.

    Attributes:
        strength: The share of the target explained, 0 to 1.
        error: The held-out error on the target's number line, or the share of wrong labels.
        support: The rows that it was learned from.
        parents: Ids of the associations that it refines. It is off while any of them is,
            except that SIMILAR carries on with those that remain.
    """

    id: str
    kind: Kind
    sources: tuple[int, ...]
    target: int
    strength: float
    error: float
    support: int
    description: str
    parents: tuple[str, ...] = ()


def association_id(
    columns: Sequence[Column], kind: Kind, sources: Sequence[int], target: int
) -> str:
    """Return readable text, such as "CAT-NUM: species -> mass", that survives a refit."""
    named = "rows" if kind is Kind.SIMILAR else ", ".join(sorted(columns[s].label for s in sources))
    return f"{kind}: {named or 'index'}{id_ending(columns[target])}"


def id_ending(target: Column) -> str:
    return f" -> {target.label}"


def associate(
    columns: Sequence[Column],
    kind: Kind,
    sources: Sequence[int],
    target: int,
    *,
    strength: float,
    error: float,
    support: int,
    description: str,
    parents: Sequence[str] = (),
) -> Association:
    return Association(
        association_id(columns, kind, sources, target),
        kind,
        tuple(int(source) for source in sources),
        int(target),
        min(1.0, max(0.0, float(strength))),
        float(error),
        int(support),
        description,
        tuple(parents),
    )


def strength_of(error: float, target: Column) -> float:
    """Return the share of variance, or of the mode's mistakes, that this error leaves behind."""
    if not target.plain_error > 0:
        return 0.0
    ratio = error / target.plain_error
    return 1 - (ratio if target.is_label else ratio**2)
