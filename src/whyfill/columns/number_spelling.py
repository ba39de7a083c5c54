"""Numbers written as text: finding a column's way of writing them, reading it and following it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np
import pandas as pd

from whyfill.arrays import Floats

# Thousands separator and decimal mark, in the order in which they are tried.
PUNCTUATION = [
    *(("", "."), (",", "."), ("", ","), (".", ",")),
    *((space, mark) for space in " \u00a0\u202f'’" for mark in ",."),
]
NEGATIVES = ("-{}", "−{}", "({})", "{}-")
CURRENCY = "$€£¥₹"
NUMBER_LIKE = re.compile(rf"[-−+(\s{CURRENCY}]*[0-9.,][0-9.,'’\seE+-]*\W*")
AFFIXES = re.compile(rf"[-−+(]?([{CURRENCY}]\s?)?.*?(\s?[%{CURRENCY}])?[-)]?", re.DOTALL)
FEWEST_DOTTED_THOUSANDS = 30


@dataclass(frozen=True)
class Spelling:
    """How a column writes its numbers as text. `negative` is a template, such as "({})"."""

    thousands: str = ""
    mark: str = "."
    decimals: int | None = None
    prefix: str = ""
    suffix: str = ""
    negative: str = "-{}"
    exponent: str = ""

    def read(self, texts: pd.Series) -> Floats:
        """Return the numbers that the texts spell in this way, and NaN for the others."""
        thousands, mark = (sign and f"[{sign}]" for sign in (self.thousands, self.mark))
        whole = rf"[1-9][0-9]{{0,2}}(?:{thousands}[0-9]{{3}})+|[0-9]+" if thousands else "[0-9]+"
        # Without a sign, an exponent is more likely a code: "4E7".
        pattern = rf"[-+]?(?:(?:{whole})(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][-+][0-9]+)?"
        bare = texts.astype(str).str.strip()
        for affix in filter(None, (self.prefix, self.suffix)):
            bare = bare.str.replace(affix, "", n=1, regex=False)
        if self.negative != "-{}":
            signed = f"^{re.escape(self.negative)}$".replace(re.escape("{}"), "(.*)")
            bare = bare.str.replace(signed, r"-\1", regex=True)
        fits = bare.str.fullmatch(pattern).to_numpy(dtype=bool, na_value=False)
        if self.thousands:
            bare = bare.str.replace(self.thousands, "", regex=False)
        numbers = np.full(len(texts), np.nan)
        numbers[fits] = bare[fits].str.replace(self.mark, ".", regex=False).astype(float)
        return numbers

    def write(self, number: float) -> str:
        size = abs(number)
        if self.exponent:
            digits = np.format_float_scientific(size, self.decimals, self.decimals is None)
            digits = digits.replace(".e", "e").replace("e", self.exponent).replace(".", self.mark)
        else:
            digits = plain(size)
            if self.decimals is not None:
                digits = f"{Decimal(digits):.{self.decimals}f}"
            whole, point, fraction = digits.partition(".")
            digits = f"{int(whole):,}".replace(",", self.thousands)
            digits += self.mark + fraction if point else ""
        text = f"{self.prefix}{digits}{self.suffix}"
        return self.negative.replace("{}", text) if number < 0 else text


def plain(number: float, digits: int = 15) -> str:
    """Spell a number with no exponent, rounding only its fraction to `digits` significant ones."""
    whole_digits = len(str(int(abs(number)))) if np.isfinite(number) else 0
    return np.format_float_positional(
        number + 0.0, precision=max(digits, whole_digits), fractional=False, trim="-"
    )


def guess_spelling(texts: pd.Series, mark: str | None = None) -> Spelling | None:
    """Find the way of writing numbers that most of these texts follow, if there is one.

    "1,234" is read as a thousand, unless other cells, or `mark`, say that the comma is decimal.
    """
    cells = pd.Series([text.strip() for text in texts], dtype=object)
    numeric = [text for text in cells if NUMBER_LIKE.fullmatch(text)]
    if 2 * len(numeric) <= len(cells):
        return None
    affixes = Counter(match.groups("") for text in numeric if (match := AFFIXES.fullmatch(text)))
    prefix, suffix = affixes.most_common(1)[0][0]
    everything = "".join(numeric)
    shapes = {re.sub(r"[^-−()]+", "{}", text) for text in numeric}
    negative = next((template for template in NEGATIVES if template in shapes), "-{}")
    best, most = None, len(cells) // 2
    mark = mark or ("," if _has_dotted_thousands(numeric) else None)
    for thousands, decimal in PUNCTUATION:
        if thousands not in everything or mark not in (None, decimal):
            continue
        spelling = Spelling(thousands, decimal, None, prefix, suffix, negative)
        read = ~np.isnan(spelling.read(cells))
        if read.sum() > most:
            best, most = _with_digits(spelling, cells[read].tolist()), int(read.sum())
        if most == len(numeric):
            break
    return best


def _has_dotted_thousands(texts: Sequence[str]) -> bool:
    """Whether "950" stands beside "1.234", with never another count of digits after a dot."""
    places = Counter(len(re.sub(r"\D", "", text.partition(".")[2])) for text in texts)
    return (
        places.keys() == {0, 3}
        and places[3] >= FEWEST_DOTTED_THOUSANDS
        and not any(re.search(r"(?<![0-9])(0|[0-9]{4,})\.", text) for text in texts)
    )


def _with_digits(spelling: Spelling, texts: Sequence[str]) -> Spelling:
    parts = [re.split("([eE])", text) for text in texts]
    places = {len(re.sub(r"\D", "", part[0].partition(spelling.mark)[2])) for part in parts}
    exponent = parts[0][1] if all(len(part) > 1 for part in parts) else ""
    fixed = len(places) == 1 and (exponent or all(len(part) == 1 for part in parts))
    return replace(spelling, decimals=places.pop() if fixed else None, exponent=exponent)
