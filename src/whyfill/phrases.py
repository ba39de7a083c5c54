"""Pieces of English that reasons, summaries and messages share."""

from __future__ import annotations

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """Spell "1 row" or "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str], joint: str, most: int = 4) -> str:
    """Spell "a, b or c", cutting a long list short."""
    shown = (
        [*words[: most - 1], f"{len(words) - most + 1:,} others"] if len(words) > most else words
    )
    return f" {joint} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def without_midnight(value: object) -> str:
    """Spell a value, and so a date or a number of days without its time."""
    return str(value).removesuffix(" 00:00:00")
