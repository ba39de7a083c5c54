"""Reading a file as the frame that a person would have made of it in pandas."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfill import progress
from whyfill.cli.conversions import AsLevels, Conversion
from whyfill.cli.formats import DelimitedFile, ParquetFile, Source, open_source
from whyfill.cli.formats.text import TEXT, matching
from whyfill.cli.guessing import PROBED_CELLS, choose_conversions
from whyfill.cli.settings import FileSettings
from whyfill.columns.codec import Codec
from whyfill.columns.labels import Labels
from whyfill.columns.recognition import native_codec

# What programs write for a gap. Answers such as "refused" or "-" are kept, since they say more.
GAP_WORDS = {
    *("NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT"),
    *("NULL", "null", "Null", "None", "\\N", "?", "."),
}


@dataclass(frozen=True)
class Expectations:
    """What options or a model say about the columns. `markers[None]` are gaps in all of them."""

    markers: Mapping[Hashable, Collection[Any]] = field(default_factory=dict)
    as_text: Collection[Hashable] = ()
    codecs: Mapping[Hashable, Codec] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    source: Source
    frame: pd.DataFrame
    conversions: Mapping[Hashable, Conversion] = field(default_factory=dict)
    decimal: str = "."
    notes: list[str] = field(default_factory=list)

    def spelled(self, name: Hashable, values: pd.Series) -> pd.Series:
        """Return a column's values as the file writes them."""
        return self.conversions[name].write(values) if name in self.conversions else values


def read(path: Path, settings: FileSettings, expected: Expectations) -> Reading:
    try:
        source = open_source(path, settings)
        if isinstance(source, ParquetFile):
            return Reading(source, source.cells)
        return _typed(source, settings, expected)
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from error


@dataclass(frozen=True)
class Cells:
    """A column sorted into its trimmed `texts`, its gap `words`, and a workbook's other values."""

    texts: pd.Series
    words: pd.Series
    natives: pd.Series | None

    @classmethod
    def of(cls, cells: pd.Series, markers: Collection[Any]) -> Cells:
        natives = None
        if not isinstance(cells.dtype, pd.StringDtype):
            is_text = np.fromiter((isinstance(cell, str) for cell in cells), bool, len(cells))
            if cells[~is_text].notna().any():
                natives = cells.mask(is_text).infer_objects()
            cells = cells.where(is_text).astype(TEXT)
        trimmed, named = cells.str.strip(), {m for m in markers if isinstance(m, str)}
        gaps = trimmed.isin({"", *GAP_WORDS, *named})
        words = trimmed[gaps]
        return cls(trimmed.mask(gaps), words[words.isin(GAP_WORDS - named)], natives)

    def values(self, conversion: Conversion | None) -> tuple[pd.Series, pd.Series]:
        """Return the column's values, and the texts among them that are not of its type."""
        values = self.texts if self.natives is None else self.natives
        if conversion:
            converted = conversion.read(self.texts)
            values = converted if self.natives is None else values.where(values.notna(), converted)
        strays = self.texts[values.isna() & self.texts.notna()]
        if len(strays):
            values = values.astype(object).mask(
                values.index.isin(strays.index), self.texts.astype(object)
            )
        return values, strays


def _typed(source: Source, settings: FileSettings, expected: Expectations) -> Reading:
    everywhere, codecs = expected.markers.get(None, ()), dict(expected.codecs)
    columns = {
        name: Cells.of(cells, [*everywhere, *expected.markers.get(name, ())])
        for name, cells in source.cells.items()
    }
    natives = {name: c.natives for name, c in columns.items() if c.natives is not None}
    # In a workbook, numbers or dates that were typed as text may stand among real ones.
    mixed = {name: native_codec(v) for name, v in natives.items() if columns[name].texts.count()}
    codecs |= {name: codec for name, codec in mixed.items() if codec}
    guessed = {
        name: cells.texts
        for name, cells in columns.items()
        if (name not in natives or mixed.get(name)) and name not in expected.as_text
    }
    delimiter = source.dialect.delimiter if isinstance(source, DelimitedFile) else None
    conversions, decimal = choose_conversions(guessed, settings, delimiter, codecs)
    measured = {*natives, *(n for n, c in conversions.items() if not isinstance(c, AsLevels))}
    in_use = {word for name in measured for word in columns[name].words.unique()}
    typed, notes = {}, list(source.notes)
    for name in progress.track(list(columns), "Reading columns"):
        cells = columns[name]
        if name not in measured and len(cells.words):
            labels = cells.words[cells.words.isin(_labels_among(cells, in_use, codecs.get(name)))]
            cells = replace(cells, texts=cells.texts.fillna(labels))
            notes += _kept(name, labels)
        typed[name], strays = cells.values(conversions.get(name))
        notes += _kept(name, strays)
    spelled = {name: found for name, found in conversions.items() if name not in natives}
    return Reading(source, pd.DataFrame(typed, copy=False), spelled, decimal, notes)


def _labels_among(cells: Cells, in_use: set[str], known: Codec | None) -> set[str]:
    """Tell which gap words in a column of labels are labels themselves.

    A word is a gap if the file's numbers or dates use it too. But "NA" among two-letter codes is
    a country, and a model knows its own labels.
    """
    found, probe = set(cells.words.unique()), cells.texts.dropna().iloc[:PROBED_CELLS]
    country = {"NA"} if len(probe) and matching(probe, "^[A-Z]{2}$").all() else set()
    if isinstance(known, Labels):
        return found & {*known.levels, *country}
    if matching(probe, r"(?i)^(true|false|\d+)$").all():
        return set()
    return found - (in_use - country)


def _kept(name: Hashable, cells: pd.Series) -> list[str]:
    if cells.empty:
        return []
    return [
        f"Kept {cells.iloc[0]!r} in column {name!r} (row {cells.index[0]}"
        f"{f', and {len(cells) - 1:,} more cells' * (len(cells) > 1)}). "
        "If it marks a gap, name it with --na-value."
    ]
