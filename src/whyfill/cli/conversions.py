"""The ways in which a column of text can stand for values, each with its way back to text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from whyfill.cli.formats.text import TEXT, as_text
from whyfill.columns.date_spelling import DateSpelling
from whyfill.columns.dates import Dates
from whyfill.columns.number_spelling import PUNCTUATION, Spelling


@dataclass(frozen=True)
class AsNumbers:
    spelling: Spelling

    def read(self, texts: pd.Series) -> pd.Series:
        spelling = self.spelling
        if not (spelling.thousands or spelling.prefix or spelling.suffix):
            pointed = texts if spelling.mark == "." else texts.str.replace(",", ".", regex=False)
            try:
                numbers = pa.array(pointed).cast(pa.float64()).to_numpy(zero_copy_only=False)
            except pa.ArrowInvalid:
                pass
            else:
                if spelling.mark == "." or not texts.str.contains(".", regex=False).any():
                    return pd.Series(numbers, texts.index)
        codes, distinct = texts.factorize()
        cells, numbers = pd.Series(distinct), np.full(len(distinct), np.nan)
        # The few numbers that are large enough to be grouped may not have been among those probed.
        for thousands in [spelling.thousands, *(t for t, m in PUNCTUATION if m == spelling.mark)]:
            if (unread := np.isnan(numbers)).any():
                numbers[unread] = replace(spelling, thousands=thousands).read(cells[unread])
        return pd.Series(np.append(numbers, np.nan)[codes], texts.index)

    def write(self, values: pd.Series) -> pd.Series:
        if self.spelling == Spelling(mark=self.spelling.mark):
            return as_text(values.astype(float)).str.replace(".", self.spelling.mark, regex=False)
        codes, distinct = values.astype(float).factorize()
        places, in_full = self.spelling.decimals, replace(self.spelling, decimals=None)
        texts = [
            (self.spelling if places is not None and round(n, places) == n else in_full).write(n)
            for n in distinct.tolist()
        ]
        return pd.Series(pd.array(texts, dtype=TEXT).take(codes, allow_fill=True), values.index)


@dataclass(frozen=True)
class AsDates:
    spelling: DateSpelling

    def read(self, texts: pd.Series) -> pd.Series:
        codec = Dates("text", spelling=self.spelling)
        seconds = codec.encode(texts)
        moments = pd.Series(codec.moments(np.nan_to_num(seconds)), texts.index)
        moments = moments.where(~np.isnan(seconds))
        return moments.dt.tz_localize("UTC") if self.spelling.zone_suffix else moments

    def write(self, values: pd.Series) -> pd.Series:
        codes, distinct = pd.to_datetime(values, utc=bool(self.spelling.zone_suffix)).factorize()
        texts = pd.Series(self.spelling.write(distinct.tz_localize(None)), dtype=TEXT)
        # A model may fill in a time of day where this file happens to have only dates.
        exact = self.read(texts).dt.tz_localize(None) == distinct.tz_localize(None)
        texts = texts.where(exact, as_text(pd.Series(distinct)))
        return pd.Series(texts.array.take(codes, allow_fill=True), values.index)


@dataclass(frozen=True)
class AsLevels:
    """Labels that need not be text themselves, such as True or 10001."""

    levels: Sequence[Any]
    spelled: dict[Any, str] = field(default_factory=dict)

    def read(self, texts: pd.Series) -> pd.Series:
        exact = {level.strip(): level for level in self.levels if isinstance(level, str)}
        others = pd.Series([v for v in self.levels if not isinstance(v, str)], dtype=object)
        loose = dict(zip(map(_loosely, as_text(others)), others, strict=True))
        codes, distinct = texts.factorize()
        found = [exact.get(text, loose.get(_loosely(text), text)) for text in distinct]
        self.spelled.update(zip(reversed(found), distinct[::-1], strict=True))
        cells = np.fromiter([*found, None], dtype=object)[codes]
        return pd.Series(cells, texts.index, dtype=object)

    def write(self, values: pd.Series) -> pd.Series:
        return values.astype(object).map(self.spelled).astype(TEXT).fillna(as_text(values))


Conversion = AsNumbers | AsDates | AsLevels


def _loosely(text: str) -> str | float:
    try:
        return float(text)
    except ValueError:
        return text.casefold()
