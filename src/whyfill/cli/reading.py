"""Reading a file as the frame that a person would have made of it in pandas."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whyfill import progress
from whyfill.cli.conversions import AsLevels, Conversion
from whyfill.cli.formats import DelimitedFile, ParquetFile, Source, open_source
from whyfill.cli.formats.text import TEXT
from whyfill.cli.guessing import choose_conversions
from whyfill.cli.settings import FileSettings
from whyfill.columns import Column
from whyfill.columns.labels import Labels

# What programs write for a gap. Answers such as "refused" or "-" are kept, since they say more.
GAP_WORDS = [
    *("NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT"),
    *("NULL", "null", "Null", "None", "\\N", "?", "."),
]


@dataclass(frozen=True)
class Expectations:
    """What options or a model say about the columns. `markers[None]` are gaps in all of them."""

    markers: Mapping[Hashable, Collection[Any]] = field(default_factory=dict)
    as_text: Collection[Hashable] = ()
    known: Mapping[Hashable, Column] = field(default_factory=dict)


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


def _typed(source: Source, settings: FileSettings, expected: Expectations) -> Reading:
    texts, natives, words = {}, {}, {}
    for name, cells in source.cells.items():
        if not isinstance(cells.dtype, pd.StringDtype):
            is_text = np.fromiter((isinstance(cell, str) for cell in cells), bool, len(cells))
            if cells[~is_text].notna().any():
                natives[name] = cells.mask(is_text)
            cells = cells.where(is_text).astype(TEXT)
        markers = [*expected.markers.get(None, ()), *expected.markers.get(name, ())]
        trimmed = cells.str.strip()
        gaps = trimmed.isin(["", *GAP_WORDS, *(m for m in markers if isinstance(m, str))])
        texts[name] = trimmed.mask(gaps)
        words[name] = (found := trimmed[gaps])[found.isin(set(GAP_WORDS) - set(markers))]
    guessed = {n: t for n, t in texts.items() if n not in natives and n not in expected.as_text}
    delimiter = source.dialect.delimiter if isinstance(source, DelimitedFile) else None
    conversions, decimal = choose_conversions(guessed, settings, delimiter, expected.known)
    measured = {*natives, *(n for n, c in conversions.items() if not isinstance(c, AsLevels))}
    in_use = {word for name in measured for word in words[name].unique()}
    columns, notes = {}, list(source.notes)
    for name in progress.track(list(texts), "Reading columns"):
        cells = texts[name]
        if name not in measured and len(words[name]):
            labels = words[name][
                words[name].isin(
                    _labels_among(words[name], cells, in_use, expected.known.get(name))
                )
            ]
            cells = cells.fillna(labels)
            notes += _kept(name, labels)
        values = natives.get(name, cells)
        if name in conversions:
            values = conversions[name].read(cells)
        if len(strays := cells[values.isna() & cells.notna()]):
            values = values.astype(object).fillna(strays.astype(object))
            notes += _kept(name, strays)
        columns[name] = values.infer_objects() if name in natives else values
    return Reading(source, pd.DataFrame(columns, copy=False), conversions, decimal, notes)


def _labels_among(
    words: pd.Series, others: pd.Series, in_use: set[str], known: Column | None
) -> set[str]:
    """Tell which gap words in a column of labels are labels themselves.

    A word is a gap if the file's numbers or dates use it too. But "NA" among two-letter codes is
    a country, and a model knows its own labels.
    """
    found, probe = set(words.unique()), others.dropna().iloc[:1000]
    if known is not None and isinstance(known.codec, Labels) and known.count:
        among_codes = {"NA"} if _are_codes(probe) else set()
        return found & {*known.codec.levels, *among_codes}
    if probe.empty or probe.str.fullmatch(r"(?i)true|false|\d+").all():
        return set()
    return found - (in_use - {"NA"} if _are_codes(probe) else in_use)


def _are_codes(labels: pd.Series) -> bool:
    return len(labels) > 0 and bool(labels.str.fullmatch("[A-Z]{2}").all())


def _kept(name: Hashable, cells: pd.Series) -> list[str]:
    if cells.empty:
        return []
    return [
        f"Kept {cells.iloc[0]!r} in column {name!r} (row {cells.index[0]}"
        f"{f', and {len(cells) - 1:,} more cells' * (len(cells) > 1)}). "
        "If it marks a gap, name it with --na-value."
    ]
