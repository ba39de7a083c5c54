"""An Explanation as HTML: the sentence, a waterfall chart, and what was skipped."""

from __future__ import annotations

from html import escape
from itertools import accumulate

from whyfill.display.sentence import (
    sentence,
    spell_baseline,
    spell_chance,
    spell_effect,
    spell_value,
    split_terms,
)
from whyfill.explanation import Explanation

CHARTED_TERMS = 9
SHOWN_LABELS = 5
UP, DOWN, NEUTRAL = "#2a7ab9", "#d9722b", "#888"


def explanation_html(explanation: Explanation) -> str:
    parts = [f'<p style="margin:0 0 .6em">{escape(sentence(explanation))}</p>']
    if explanation.baseline is not None and explanation.terms:
        parts.append(_waterfall(explanation))
    if len(explanation.probabilities) > 1:
        likeliest = list(explanation.probabilities.items())[:SHOWN_LABELS]
        parts.append(
            _aside("Probabilities", [f"{spell_value(v)} {spell_chance(p)}" for v, p in likeliest])
        )
    if explanation.similar:
        parts.append(_aside("Similar rows", [str(label) for label in explanation.similar]))
    if explanation.skipped:
        parts.append(
            _aside("Skipped", [f"{s.association} ({s.reason})" for s in explanation.skipped])
        )
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:46em">{"".join(parts)}</div>'
    )


def _waterfall(e: Explanation) -> str:
    spoken, rest = split_terms(e, CHARTED_TERMS)
    terms = [*spoken, *rest]
    unit = max(abs(term.effect) for term in terms)
    ends = [0.0, *accumulate(term.effect / unit if unit else 0.0 for term in terms)]
    low, width = min(ends), (max(ends) - min(ends)) or 1.0

    def row(label: str, start: float, stop: float, colour: str, figure: str) -> str:
        left, size = 100 * (min(start, stop) - low) / width, 100 * abs(stop - start) / width
        bar = f"margin-left:{left:.1f}%;width:{size:.1f}%;min-width:2px;height:.9em;background:{colour}"
        return (
            f'<div style="text-align:right;overflow-wrap:anywhere">{escape(label)}</div>'
            f'<div><div style="{bar}"></div></div><div>{escape(figure)}</div>'
        )

    rows = [row("typical", 0, 0, NEUTRAL, spell_baseline(e))]
    for term, start, stop in zip(terms, ends, ends[1:], strict=False):
        figure = f"{'+' if stop >= start else '−'}{spell_effect(abs(term.effect), e)}"
        rows.append(row(term.description, start, stop, UP if stop >= start else DOWN, figure))
    outcome = (
        spell_chance(e.baseline + sum(t.effect for t in terms))
        if e.probabilities
        else spell_value(e.value)
    )
    rows.append(row(str(e.column), ends[-1], ends[-1], "currentColor", outcome))
    grid = "display:grid;grid-template-columns:fit-content(45%) 1fr auto;gap:.25em .8em;align-items:center"
    return (
        f'<div role="img" aria-label="Waterfall of the terms" style="{grid}">{"".join(rows)}</div>'
    )


def _aside(title: str, items: list[str]) -> str:
    return f'<p style="margin:.6em 0 0;opacity:.75">{title}: {escape(", ".join(items))}</p>'
