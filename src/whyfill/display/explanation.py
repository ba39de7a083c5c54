"""An Explanation as HTML: the sentence, a waterfall, the uncertainty and what was skipped.

Styles are inline and colours follow the text's, so that it suits any page and any theme.
"""

from __future__ import annotations

from contextlib import suppress
from html import escape
from itertools import accumulate

from whyfill.display.markup import block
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
UP, DOWN, FILL, NEUTRAL = "#3d8bdb", "#d6455d", "#e8830c", "#8496ab"
GRID = (
    "display:grid;grid-template-columns:fit-content(54%) minmax(40px,1fr) fit-content(28%);"
    "gap:3px 8px;align-items:center;font-size:12px;line-height:1.25"
)
TWO_LINES = "display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden"


def explanation_html(e: Explanation) -> str:
    parts = [_sentence(e)]
    # An exact fill is no sum of effects, and its sentence says it all.
    if e.baseline is not None and e.terms and e.step not in ("formula", "lookup", "rule"):
        parts.append(_section("How it adds up", _waterfall(e)))
    if len(e.probabilities) > 1:
        parts.append(_section("Probabilities", _probabilities(e)))
    if e.similar:
        labels = escape(", ".join(map(str, e.similar)))
        parts.append(f'<div class="whyfill-similar">{_section("Similar rows", labels)}</div>')
    if e.skipped:
        lines = (
            f'<div style="margin-bottom:3px;font-size:12px">{escape(skip.association)}'
            f'<div style="opacity:.7">{escape(skip.reason)}</div></div>'
            for skip in e.skipped
        )
        parts.append(_section("Skipped", "".join(lines)))
    return block("".join(parts), "max-width:40em;overflow-wrap:anywhere")


def _sentence(e: Explanation) -> str:
    text, opening = sentence(e), f"{e.column} = {spell_value(e.value)}"
    bold = opening if text.startswith(opening) else ""
    return (
        f'<p class="whyfill-sentence" style="margin:0"><b>{escape(bold)}</b>'
        f"{escape(text.removeprefix(bold))}</p>"
    )


def _section(title: str, body: str) -> str:
    return f'<div style="margin:14px 0 5px;font-size:12px;font-weight:600">{title}</div>{body}'


def _waterfall(e: Explanation) -> str:
    """Chart the terms from the baseline to the value, and the interval on the same scale."""
    terms = [term for part in split_terms(e, CHARTED_TERMS) for term in part]
    unit = max(abs(term.effect) for term in terms)
    ends = [0.0, *accumulate(term.effect / unit if unit else 0.0 for term in terms)]
    bars = [("overall" if e.probabilities else "typical", 0.0, 0.0, NEUTRAL, spell_baseline(e))]
    for term, start, stop in zip(terms, ends, ends[1:], strict=False):
        sign, colour = ("+", UP) if stop >= start else ("−", DOWN)
        figure = sign + spell_effect(abs(term.effect), e)
        bars.append((term.description, start, stop, colour, figure))
    if e.probabilities:
        total = e.baseline + sum(term.effect for term in terms)
        bars.append((spell_value(e.value), ends[-1], ends[-1], FILL, spell_chance(total)))
    else:
        bars.append((str(e.column), ends[-1], ends[-1], FILL, spell_value(e.value)))
    if e.low is not None and e.low != e.high:
        figure = f"{spell_value(e.low)} to {spell_value(e.high)}"
        low, high = ends[-1], ends[-1]
        # Ends that are spelled as text cannot be placed on the scale.
        with suppress(TypeError, ZeroDivisionError):
            low, high = (e.low - e.baseline) / unit, (e.high - e.baseline) / unit
        bars.append(("90% interval", low, high, f"{FILL}66", figure))
    return _chart(bars)


def _probabilities(e: Explanation) -> str:
    likeliest = list(e.probabilities.items())[:SHOWN_LABELS]
    return _chart(
        [
            (spell_value(label), 0.0, p, FILL if label == e.value else NEUTRAL, spell_chance(p))
            for label, p in likeliest
        ]
    )


def _chart(bars: list[tuple[str, float, float, str, str]]) -> str:
    """Draw a row for each (label, start, stop, colour, figure)."""
    reached = [end for _, start, stop, _, _ in bars for end in (start, stop)]
    least, span = min(reached), (max(reached) - min(reached)) or 1.0
    rows = []
    for label, start, stop, colour, figure in bars:
        left, width = (min(start, stop) - least) / span, abs(stop - start) / span
        bar = f"margin-left:{left:.1%};width:{width:.1%};min-width:3px;height:11px"
        rows.append(
            f'<div title="{escape(label)}" style="{TWO_LINES}">{escape(label)}</div>'
            f'<div><div style="{bar};border-radius:2px;background:{colour}"></div></div>'
            f'<div style="text-align:right;overflow-wrap:normal">{escape(figure)}</div>'
        )
    return f'<div style="{GRID}">{"".join(rows)}</div>'
