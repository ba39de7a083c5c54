"""Columns of numbers, whether held as numbers, as Decimal objects or as text."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Literal

import numpy as np
import pandas as pd

from whyfill.arrays import Floats
from whyfill.columns.codec import Codec, by_distinct_value, holds_only_text
from whyfill.columns.number_spelling import Spelling, plain

LARGEST_EXACT_INTEGER = 2**53
# Sums of squares must not overflow, so anything larger is treated as infinity is.
LARGEST_NUMBER = 1e100


@dataclass(frozen=True)
class Numbers(Codec):
    """Numbers, counted from `origin` so that huge integers stay exact.

    A `clock` column holds times of day such as 1345, and is worked on in minutes.
    `sentinels` are codes such as -999 that stand for no value.
    """

    held_as: Literal["float", "int", "decimal", "text"] = "float"
    spelling: Spelling = field(default_factory=Spelling)
    origin: int = 0
    clock: bool = False
    sentinels: tuple[float, ...] = ()

    def encode(self, series: pd.Series) -> Floats:
        if series.dtype.kind in "iufb" and not self.origin:
            return self.cleaned(series.to_numpy(dtype=float, na_value=np.nan))
        return self.cleaned(by_distinct_value(series, self._read_objects))

    def cleaned(self, numbers: Floats) -> Floats:
        """Blank what is no measurement, and turn clock numbers into minutes."""
        unusable = np.abs(numbers) > LARGEST_NUMBER
        if self.sentinels:
            unusable |= np.isin(numbers, self.sentinels)
        if unusable.any():
            numbers = np.where(unusable, np.nan, numbers)
        if not self.clock:
            return numbers
        hours = np.floor(numbers / 100)
        return np.where(numbers - 100 * hours < 60, numbers - 40 * hours, np.nan)

    def _read_objects(self, cells: pd.Series) -> Floats:
        objects = cells.to_numpy()
        if not self.origin and pd.api.types.infer_dtype(objects) == "floating":
            return np.asarray(objects, dtype=float)
        values = np.full(len(cells), np.nan)
        numeric = np.fromiter(map(is_number, objects), dtype=bool, count=len(cells))
        values[numeric] = [self._from_origin(cell) for cell in objects[numeric]]
        texts = np.fromiter((isinstance(cell, str) for cell in objects), bool, len(cells))
        if texts.any():
            values[texts] = self.spelling.read(cells[texts]) - float(self.origin)
        return values

    def _from_origin(self, cell: Any) -> float:
        number = (cell.item() if isinstance(cell, np.generic) else cell) - self.origin
        return float(number) if abs(number) <= LARGEST_NUMBER else np.nan

    def decode(self, values: Floats) -> Any:
        numbers = self._on_the_clock(values)
        if self.held_as == "float":
            return numbers + float(self.origin)
        distinct, inverse = np.unique(numbers, return_inverse=True)
        return np.array([self._as_held(number) for number in distinct.tolist()], object)[inverse]

    def _as_held(self, number: float) -> Any:
        if self.held_as == "text":
            return self.spelling.write(number + self.origin)
        if self.held_as == "decimal":
            return Decimal(Spelling(decimals=self.spelling.decimals).write(number))
        return round(number) + self.origin

    def _on_the_clock(self, values: Any) -> Any:
        return values + 40 * (values // 60) if self.clock else values

    def suited_to(self, dtype: Any) -> Numbers:
        if holds_only_text(dtype):
            return replace(self, held_as="text")
        plain_numbers = dtype.kind in "iuf" and self.held_as in ("text", "decimal")
        return replace(self, held_as="float") if plain_numbers else self

    def parse(self, value: object) -> float:
        number = super().parse(value)
        if isinstance(value, str) and (np.isnan(number) or self.origin):
            typed = value.strip()
            readable = not np.isnan(Spelling().read(pd.Series([typed]))[0])
            return super().parse(Decimal(typed)) if readable else np.nan
        return number

    def quantity(self, value: float) -> Any:
        return float(self._on_the_clock(value)) + self.origin

    def show(self, value: float) -> str:
        if self.held_as == "text" or self.origin:
            return super().show(value)
        return plain(self.quantity(value), digits=6)


def is_number(value: object) -> bool:
    return isinstance(value, float | int | Decimal | np.integer | np.floating) and not isinstance(
        value, bool | np.timedelta64
    )
