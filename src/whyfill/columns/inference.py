"""Judging a column's datatype from its values, and learning its constraints."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints
from whyfill.columns import oddities
from whyfill.columns.codec import Codec, factorize, spread
from whyfill.columns.column import Column, DataType
from whyfill.columns.date_spelling import DateSpelling
from whyfill.columns.dates import Dates, Durations
from whyfill.columns.grid import Grid, has_few_values, number_grid, time_grid
from whyfill.columns.labels import Labels
from whyfill.columns.number_spelling import Spelling
from whyfill.columns.numbers import LARGEST_NUMBER, Numbers
from whyfill.columns.recognition import native_codec, read_objects

# The paper leaves "very few unique values" open. These cut-offs are ours.
FEW_LABELS = 20
FEW_LABELS_SHARE = 0.05
MOST_UNREPEATED_SHARE = 0.8
PERCENTILES = (np.arange(100) + 0.5) / 100

UNREPEATED = "hardly a value repeats, so any fill would be another row's"
BARE_DIGITS = (Spelling(), Spelling(decimals=0))
LABEL_TYPES = (DataType.CAT_TEXT, DataType.TEXT)


def learn_column(
    name: Hashable, label: str, series: pd.Series, wanted: DataType | None
) -> tuple[Column, Floats]:
    """Return the column's constraints and its encoded values. `wanted` overrules the judgement."""
    blank = Column(name, label, DataType.EMPTY, Labels(()), unusable="it has no observed values")
    if wanted is DataType.EMPTY or series.array.isna().all():
        return blank, np.full(len(series), np.nan)
    if wanted not in LABEL_TYPES and (codec := native_codec(series)):
        return _measured_column(blank, series, codec, codec.encode(series), wanted)
    codes, distinct, counts = _tally(series)
    declared = isinstance(series.dtype, pd.CategoricalDtype) or series.dtype.kind == "b"
    may_be_measured = wanted not in LABEL_TYPES and (wanted or not declared)
    if may_be_measured and (read := read_objects(distinct, counts, insist=wanted is not None)):
        return _measured_column(blank, series, read[0], spread(read[1], codes), wanted)
    if wanted not in (None, DataType.CAT_NUM, *LABEL_TYPES):
        raise _wrong_type(name, series, wanted)
    judged = wanted or (DataType.CAT_TEXT if declared else None)
    return _label_column(blank, series, codes, distinct, counts, judged)


def _wrong_type(name: Hashable, series: pd.Series, wanted: DataType | None) -> ValueError:
    (example,) = series.dropna().iloc[:1].tolist()
    return ValueError(
        f"Cannot treat {name!r} as {wanted}: it holds values such as {example!r}. "
        "Convert the column first, or give it another type."
    )


def _tally(series: pd.Series) -> tuple[Ints, Any, Ints]:
    codes, distinct = factorize(series)
    return codes, distinct, np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]


def _label_column(
    blank: Column,
    series: pd.Series,
    codes: Ints,
    distinct: Any,
    counts: Ints,
    judged: DataType | None,
) -> tuple[Column, Floats]:
    total = int(counts.sum())
    if total == 0:
        reason = "it holds lists, dicts or other values that cannot be compared"
        return replace(blank, datatype=DataType.TEXT, unusable=reason), np.full(len(codes), np.nan)
    single = np.count_nonzero(counts == 1)
    unrepeated = single > MOST_UNREPEATED_SHARE * total and judged is not DataType.CAT_TEXT
    few = len(counts) <= max(FEW_LABELS, FEW_LABELS_SHARE * total) and not unrepeated
    kept = np.arange(len(counts))
    if unrepeated:
        kept = np.union1d(np.flatnonzero(counts > 1), [counts.argmax()])
    ordered = isinstance(series.dtype, pd.CategoricalDtype) and bool(series.dtype.ordered)
    if ordered:
        kept = kept[np.argsort(series.dtype.categories.get_indexer(distinct[kept]))]
    else:
        by_text = np.argsort(np.array([str(level) for level in distinct[kept]], dtype=object))
        kept = kept[by_text][np.argsort(-counts[kept][by_text], kind="stable")]
    recoded = np.full(len(counts), np.nan)
    recoded[kept] = np.arange(len(kept))
    column = replace(
        blank,
        datatype=judged or (DataType.CAT_TEXT if few else DataType.TEXT),
        codec=Labels(tuple(distinct[kept]), ordered),
        count=total,
        frequencies=counts[kept],
        unusable=UNREPEATED if unrepeated else None,
    )
    return column, spread(recoded, codes)


def _measured_column(
    blank: Column, series: pd.Series, codec: Codec, values: Floats, wanted: DataType | None
) -> tuple[Column, Floats]:
    distinct, counts = _distinct(values)
    if len(distinct) == 0 or 0 < distinct[-1] - distinct[0] < 1 / LARGEST_NUMBER:
        reason = "its values are infinite, or too large or small to compute with"
        return replace(blank, unusable=reason), np.full(len(values), np.nan)
    unusable = None
    if isinstance(codec, Numbers):
        judged_whole = wanted is None and bool((distinct == np.rint(distinct)).all())
        if judged_whole and oddities.is_named_as_code(blank.name):
            return _code_column(blank, series)
        if (special := _special_codec(codec, distinct, wanted)) is not codec:
            codec = special
            values = codec.cleaned(values) if isinstance(codec, Numbers) else codec.encode(series)
            distinct, counts = _distinct(values)
        elif judged_whole and counts.max() == 1 and oddities.is_row_number(blank.name, values):
            unusable = "it numbers the rows"
    if wanted and (wanted is DataType.DATE) != isinstance(codec, Dates):
        raise _wrong_type(blank.name, series, wanted)
    fences = oddities.find_fences(distinct, counts)
    tame = slice(*np.searchsorted(distinct, fences))
    distinct, counts = distinct[tame], counts[tame]
    datatype, grid = _type_and_grid(series, codec, distinct, counts, wanted)
    ranks, total = np.cumsum(counts), int(counts.sum())
    weights, width = counts / total, float(distinct[-1] - distinct[0]) or 1.0
    mean = float(distinct[0] + ((distinct - distinct[0]) * weights).sum())
    column = replace(
        blank,
        datatype=datatype,
        codec=codec,
        count=total,
        frequencies=counts if datatype is DataType.CAT_NUM else None,
        grid=grid,
        mean=mean,
        median=float(distinct[np.searchsorted(ranks, total / 2)]),
        percentiles=distinct[np.searchsorted(ranks, total * PERCENTILES)],
        std=width * float(np.sqrt((((distinct - mean) / width) ** 2 * weights).sum())),
        fences=fences,
        unusable=unusable,
    )
    return column, values


def _distinct(values: Floats) -> tuple[Floats, Ints]:
    return np.unique(values[~np.isnan(values)], return_counts=True)


def _special_codec(codec: Numbers, distinct: Floats, wanted: DataType | None) -> Codec:
    """Return another codec if the numbers are packed dates or clock times, or have sentinels."""
    if codec.origin or wanted is DataType.CAT_NUM:
        return codec
    sentinels = oddities.find_sentinels(distinct)
    real = np.setdiff1d(distinct, sentinels, assume_unique=True) if sentinels else distinct
    whole = wanted in (None, DataType.DATE) and bool((real == np.rint(real)).all())
    bare = codec.held_as != "decimal" and codec.spelling in BARE_DIGITS
    if whole and bare and (packed := oddities.packed_date_format(real, insist=wanted is not None)):
        return Dates("text" if codec.held_as == "text" else "number", spelling=DateSpelling(packed))
    clock = whole and oddities.looks_like_clock(real)
    return replace(codec, sentinels=sentinels, clock=clock) if sentinels or clock else codec


def _code_column(blank: Column, series: pd.Series) -> tuple[Column, Floats]:
    """Whole numbers that are named as ids or postcodes are labels: their mean means nothing."""
    column, values = _label_column(blank, series, *_tally(series), None)
    if series.dtype.kind not in "iuf":
        return column, values
    datatype = DataType.NUMERIC if column.unusable else DataType.CAT_NUM
    return replace(column, datatype=datatype), values


def _type_and_grid(
    series: pd.Series, codec: Codec, distinct: Floats, counts: Ints, wanted: DataType | None
) -> tuple[DataType, Grid]:
    if isinstance(codec, Dates):
        grid = time_grid(distinct, counts, calendar=True)
        ambiguous = codec.spelling is not None and codec.spelling.ambiguous
        return DataType.DATE, replace(grid, values=distinct) if ambiguous else grid
    if isinstance(codec, Durations):
        grid = time_grid(distinct, counts, calendar=False)
    else:
        stored = getattr(series.dtype, "numpy_dtype", series.dtype)
        narrow = isinstance(stored, np.dtype) and stored.kind == "f"
        grid = number_grid(distinct, counts, float(np.finfo(stored if narrow else float).eps))
    if wanted is not None:
        return wanted, replace(grid, values=distinct if wanted is DataType.CAT_NUM else None)
    if grid.unit < 1:
        return DataType.FLOAT, grid
    return (DataType.CAT_NUM if has_few_values(counts) else DataType.NUMERIC), grid
