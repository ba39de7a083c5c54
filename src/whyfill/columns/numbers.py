"""Columns of numbers, whether held as numbers, as Decimal objects or as text."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from whyfill.arrays import Floats
from whyfill.columns.codec import Codec, by_distinct_value

LARGEST_EXACT_INTEGER = 2**53
# Thousands separator and decimal mark, in the order in which they are tried.
PUNCTUATION = [("", "."), (",", "."), ("", ","), (".", ","), (" ", ","), (" ", "."), ("'", ".")]
AFFIXES = re.compile(r"[-+]?([$€£¥₹]\s?)?.*?(\s?[%$€£¥₹])?", re.DOTALL)


@dataclass(frozen=True)
class Spelling:
    """How a column writes its numbers as text."""

    thousands: str = ""
    mark: str = "."
    decimals: int | None = None
    prefix: str = ""
    suffix: str = ""

    def read(self, texts: pd.Series) -> Floats:
        """Return the numbers that the texts spell in this way, and NaN for the others."""
        thousands, mark = re.escape(self.thousands), re.escape(self.mark)
        whole = rf"\d{{1,3}}(?:{thousands}\d{{3}})+|\d+" if self.thousands else r"\d+"
        pattern = rf"[-+]?(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?"
        bare = texts.astype(str).str.strip()
        for affix in filter(None, (self.prefix, self.suffix)):
            bare = bare.str.replace(affix, "", n=1, regex=False)
        fits = bare.str.fullmatch(pattern).to_numpy(dtype=bool, na_value=False)
        if self.thousands:
            bare = bare.str.replace(self.thousands, "", regex=False)
        numbers = np.full(len(texts), np.nan)
        numbers[fits] = bare[fits].str.replace(self.mark, ".", regex=False).astype(float)
        return numbers

    def write(self, number: float) -> str:
        digits = plain(abs(number)) if self.decimals is None else f"{abs(number):.{self.decimals}f}"
        whole, point, fraction = digits.partition(".")
        grouped = f"{int(whole):,}".replace(",", self.thousands)
        body = grouped + (self.mark + fraction if point else "")
        return f"{'-' if number < 0 else ''}{self.prefix}{body}{self.suffix}"


@dataclass(frozen=True)
class Numbers(Codec):
    """Numbers, counted from `origin` so that huge integers stay exact.

    A `clock` column holds times of day such as 1345, and is worked on in minutes.
    `sentinels` are codes such as -999 that stand for no value.
    """

    held_as: Literal["float", "int", "decimal", "text"] = "float"
    spelling: Spelling = Spelling()
    origin: int = 0
    clock: bool = False
    sentinels: tuple[float, ...] = ()

    def encode(self, series: pd.Series) -> Floats:
        if not pd.api.types.is_numeric_dtype(series.dtype):
            values = by_distinct_value(series, self._read_objects)
        elif self.origin:
            values = by_distinct_value(series, lambda found: [v - self.origin for v in found])
        else:
            values = series.to_numpy(dtype=float, na_value=np.nan)
        unusable = np.isinf(values)
        if self.sentinels:
            unusable |= np.isin(values, self.sentinels)
        if unusable.any():
            values = np.where(unusable, np.nan, values)
        return values - 40 * (values // 100) if self.clock else values

    def _read_objects(self, cells: pd.Series) -> Floats:
        numeric = np.fromiter(map(is_number, cells), dtype=bool, count=len(cells))
        values = np.full(len(cells), np.nan)
        values[numeric] = [float(cell - self.origin) for cell in cells[numeric]]
        if not numeric.all():
            values[~numeric] = self.spelling.read(cells[~numeric]) - self.origin
        return values

    def decode(self, values: Floats) -> Any:
        numbers = self._on_the_clock(values)
        if self.held_as == "float":
            return numbers + self.origin
        distinct, inverse = np.unique(numbers, return_inverse=True)
        return np.array([self._as_held(number) for number in distinct.tolist()], object)[inverse]

    def _as_held(self, number: float) -> Any:
        if self.held_as == "text":
            return self.spelling.write(number)
        if self.held_as == "decimal":
            return Decimal(Spelling(decimals=self.spelling.decimals).write(number))
        return round(number) + self.origin

    def _on_the_clock(self, values: Any) -> Any:
        return values + 40 * (values // 60) if self.clock else values

    def parse(self, value: object) -> float:
        number = super().parse(value)
        if np.isnan(number) and isinstance(value, str):
            return super().parse(Spelling().read(pd.Series([value]))[0])
        return number

    def quantity(self, value: float) -> Any:
        return float(self._on_the_clock(value)) + self.origin

    def show(self, value: float) -> str:
        if self.held_as == "text" or self.origin:
            return super().show(value)
        return plain(self.quantity(value), digits=6)


def is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def plain(number: float, digits: int = 15) -> str:
    """Spell a number with no exponent, rounding only its fraction to `digits` significant ones."""
    whole_digits = len(str(int(abs(number)))) if np.isfinite(number) else 0
    return np.format_float_positional(
        number + 0.0, precision=max(digits, whole_digits), fractional=False, trim="-"
    )


def guess_spelling(texts: pd.Series) -> Spelling | None:
    """Find the way of writing numbers that most of these texts follow, if there is one.

    "1,234" is read as a thousand, unless other cells show that the comma is a decimal mark.
    """
    cells = [text.strip() for text in texts]
    numeric = [text for text in cells if re.fullmatch(r"[-+$€£¥₹\s]*[\d.,][\d.,' eE+-]*\W*", text)]
    if 2 * len(numeric) <= len(cells):
        return None
    affixes = Counter(match.groups("") for text in numeric if (match := AFFIXES.fullmatch(text)))
    prefix, suffix = affixes.most_common(1)[0][0]
    best, most = None, len(cells) // 2
    for thousands, mark in PUNCTUATION:
        spelling = Spelling(thousands, mark, None, prefix, suffix)
        read = ~np.isnan(spelling.read(texts))
        if read.sum() > most:
            places = {len(re.sub(r"\D", "", text.partition(mark)[2])) for text in texts[read]}
            decimals = places.pop() if len(places) == 1 else None
            best, most = Spelling(thousands, mark, decimals, prefix, suffix), int(read.sum())
        if most == len(numeric):
            break
    return best


def looks_like_clock(distinct: Floats) -> bool:
    """Whole numbers up to 2400 that never end in 60 to 99, over twelve or more hundreds."""
    if len(distinct) < 24 or distinct[0] < 0 or not 1100 <= distinct[-1] <= 2400:
        return False
    minutes = distinct % 100
    # Round amounts (150, 1200, 1250) also never end in 60 to 99, but they miss the quarter hours.
    varied = bool((minutes % 50 != 0).sum() >= 12)
    return (
        varied
        and bool(((minutes < 60) & (minutes % 1 == 0)).all())
        and len(np.unique(distinct // 100)) >= 12
    )
