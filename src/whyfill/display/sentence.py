"""An Explanation as a sentence."""

from __future__ import annotations

import datetime as dt
from typing import Any

import pandas as pd

from whyfill.columns.number_spelling import plain
from whyfill.explanation import Explanation, Term
from whyfill.phrases import without_midnight

SPOKEN_TERMS = 6
# Terms under this share of the largest are summed up together.
NEGLIGIBLE = 0.02


def sentence(explanation: Explanation) -> str:
    e = explanation
    if e.step == "left":
        return f"{e.column} was left empty: {e.reason}."
    opening = f"{e.column} = {spell_value(e.value)}{_uncertainty(e)}"
    if e.step == "override" or all(_is_adjustment(term) for term in e.terms):
        return f"{opening}: {e.reason}."
    if e.baseline is None:
        return f"{opening}, from {'; '.join(term.description for term in e.terms[:SPOKEN_TERMS])}."
    if e.step != "combined":
        main, *rest = sorted(e.terms, key=_is_adjustment)
        others = "".join(f"; {_clause(term, e)}" for term in rest if not _is_adjustment(term))
        return f"{opening}: {main.description}{others}."
    start = (
        f"Overall {e.baseline:.0%} are {spell_value(e.value)}"
        if e.probabilities
        else f"Typical is {spell_baseline(e)}"
    )
    spoken, rest = split_terms(e, SPOKEN_TERMS)
    spoken.sort(key=_is_adjustment)
    return f"{opening}. {'; '.join([start, *(_clause(term, e) for term in [*spoken, *rest])])}."


def split_terms(explanation: Explanation, most: int) -> tuple[list[Term], list[Term]]:
    """Return the leading terms, and the remainder as a list of at most one."""
    terms = explanation.terms
    spoken = [t for t in terms[:most] if abs(t.effect) >= NEGLIGIBLE * abs(terms[0].effect)]
    rest = list(terms[len(spoken) :])
    if len(rest) > 1:
        rest = [
            Term(
                None,
                f"{len(rest)} smaller terms",
                sum((t.effect for t in rest[1:]), rest[0].effect),
            )
        ]
    return spoken, rest


def _is_adjustment(term: Term) -> bool:
    return term.association is None and term.description in ("rounding", "calibration")


def _uncertainty(e: Explanation) -> str:
    if e.probabilities and e.step not in ("rule", "lookup"):
        return (
            f" ({spell_chance(e.probabilities.get(e.value, max(e.probabilities.values())))} likely)"
        )
    if e.low is not None and e.low != e.high:
        return f" (likely {spell_value(e.low)} to {spell_value(e.high)})"
    return ""


def _clause(term: Term, e: Explanation) -> str:
    plural = (
        ""
        if term.description.endswith((" rows", " terms")) and " = " not in term.description
        else "s"
    )
    verb = f"add{plural}" if abs(term.effect) == term.effect else f"take{plural} off"
    return f"{term.description} {verb} {spell_effect(abs(term.effect), e)}"


def spell_chance(probability: float) -> str:
    return (
        "over 99%"
        if probability > 0.995
        else "under 1%"
        if probability < 0.005
        else f"{probability:.0%}"
    )


def spell_value(value: Any) -> str:
    return plain(value, 6) if isinstance(value, float) else without_midnight(value)


def spell_baseline(e: Explanation) -> str:
    if e.probabilities:
        return f"{e.baseline:.0%}"
    if isinstance(e.baseline, pd.Timestamp | pd.Timedelta):
        coarse = any(abs(term.effect) >= pd.Timedelta(days=2) for term in e.terms)
        moment = (
            e.baseline.tz_localize(None) if isinstance(e.baseline, pd.Timestamp) else e.baseline
        )
        return spell_value(moment.round("D" if coarse else "s"))
    return plain(e.baseline, 4)


def spell_effect(size: Any, e: Explanation) -> str:
    """Spell a term's size: in points of probability, in the handiest unit of time, or plainly."""
    if e.probabilities:
        points = plain(round(100 * size) if size >= 0.01 else 100 * size, 1 if size < 0.01 else 3)
        return f"{points} point{'' if points == '1' else 's'}"
    if isinstance(size, dt.timedelta):
        seconds = size / dt.timedelta(seconds=1)
        units = (("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
        name, length = next((unit for unit in units if seconds >= 2 * unit[1]), units[-1])
        return f"{plain(seconds / length, 2)} {name}"
    return plain(size, 3 if size >= 10 else 2)
