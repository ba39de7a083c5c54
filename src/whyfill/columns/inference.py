"""Judging a column's datatype from its values, and learning its constraints."""

from __future__ import annotations

import datetime as dt
from collections.abc import Hashable
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints
from whyfill.columns import oddities
from whyfill.columns.codec import MOST_STRAY_SHARE, Codec, factorize, is_marker
from whyfill.columns.column import Column, DataType
from whyfill.columns.dates import Dates, Durations, guess_date_spelling, zoned_dates
from whyfill.columns.grid import Grid, has_few_values, number_grid, time_grid
from whyfill.columns.labels import Labels
from whyfill.columns.numbers import (
    LARGEST_EXACT_INTEGER,
    Numbers,
    Spelling,
    guess_spelling,
    is_number,
    looks_like_clock,
)

# The paper leaves "very few unique values" open. These cut-offs are ours.
FEW_LABELS = 20
FEW_LABELS_SHARE = 0.05
MOST_UNREPEATED_SHARE = 0.8
PROBED_CELLS = 200
PERCENTILES = (np.arange(100) + 0.5) / 100

LABEL_TYPES = (DataType.CAT_TEXT, DataType.TEXT)


def learn_column(
    name: Hashable, label: str, series: pd.Series, wanted: DataType | None
) -> tuple[Column, Floats]:
    """Return the column's constraints and its encoded values. `wanted` overrules the judgement."""
    blank = Column(name, label, DataType.EMPTY, Labels(()), unusable="it has no observed values")
    if wanted is DataType.EMPTY or not series.notna().to_numpy().any():
        return blank, np.full(len(series), np.nan)
    codec = None if wanted in LABEL_TYPES else _native_codec(series)
    if codec is None:
        codes, distinct, counts = _tally(series)
        declared = isinstance(series.dtype, pd.CategoricalDtype) or series.dtype.kind == "b"
        if wanted not in LABEL_TYPES and (wanted or not declared):
            codec = _codec_of_objects(distinct, counts, insist=wanted is not None)
        if codec is None and wanted in (None, DataType.CAT_NUM, *LABEL_TYPES):
            judged = wanted or (DataType.CAT_TEXT if declared else None)
            return _label_column(blank, series, codes, distinct, counts, judged)
    if codec is None or (wanted and (wanted is DataType.DATE) != isinstance(codec, Dates)):
        example = series.dropna().iloc[0]
        raise ValueError(
            f"Cannot treat {name!r} as {wanted}: it holds values such as {example!r}. "
            "Convert the column first, or give it another type."
        )
    return _measured_column(blank, series, codec, wanted)


def _tally(series: pd.Series) -> tuple[Ints, Any, Ints]:
    codes, distinct = factorize(series)
    return codes, distinct, np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]


def _native_codec(series: pd.Series) -> Codec | None:
    dtype = series.dtype
    if isinstance(dtype, pd.PeriodDtype):
        return Dates("period", frequency=series.array.freqstr)
    if dtype.kind == "M":
        whole_days = isinstance(dtype, pd.ArrowDtype) and dtype.type is dt.date
        return Dates("date") if whole_days else zoned_dates(series, "timestamp")
    if dtype.kind == "m":
        return Durations()
    if dtype.kind in "iu":
        low, high = int(series.min()), int(series.max())
        huge = max(-low, high) > LARGEST_EXACT_INTEGER
        if huge and high - low > LARGEST_EXACT_INTEGER:
            return None
        return Numbers("int", origin=low) if huge else Numbers()
    return Numbers() if dtype.kind == "f" else None


def _codec_of_objects(distinct: Any, counts: Ints, *, insist: bool) -> Codec | None:
    """Find numbers or dates held as objects or text, perhaps with a few markers among them."""
    probed = distinct[:: max(1, len(distinct) // PROBED_CELLS)]
    codec = _candidate_codec([cell for cell in probed if not is_marker(cell)], insist=insist)
    if codec is None:
        return None
    unread = np.isnan(codec.encode(pd.Series(distinct, dtype=object)))
    stray = [at for at in np.flatnonzero(unread) if not is_marker(distinct[at])]
    tolerated = (
        counts[stray].sum() <= MOST_STRAY_SHARE * counts.sum() and (~unread).sum() > FEW_LABELS
    )
    return codec if not unread.all() and (insist or not stray or tolerated) else None


def _candidate_codec(cells: list[Any], *, insist: bool) -> Codec | None:
    texts = [cell for cell in cells if isinstance(cell, str)]
    objects = [cell for cell in cells if not isinstance(cell, str)]
    if len(texts) > len(objects):
        if not any(map(str.isdigit, "".join(texts[:20]))):
            return None
        column = pd.Series(texts, dtype=object)
        if date_spelling := guess_date_spelling(column):
            return Dates("text", spelling=date_spelling)
        zero_led = any(len(text) > 1 and text[0] == "0" and text.isdigit() for text in texts)
        too_long = any(len(text) > 15 and text.isdigit() for text in texts)
        spelling = guess_spelling(column) if insist or not (zero_led or too_long) else None
        return Numbers("text", spelling) if spelling else None
    if not objects:
        return None
    if all(isinstance(cell, Decimal) and cell.is_finite() for cell in objects):
        places = max(-cell.as_tuple().exponent for cell in objects)
        return Numbers("decimal", Spelling(decimals=max(0, places)))
    if all(map(is_number, objects)):
        if not all(isinstance(cell, int | np.integer) for cell in objects):
            return Numbers()
        return Numbers("int") if max(map(abs, objects)) <= LARGEST_EXACT_INTEGER else None
    if all(isinstance(cell, dt.datetime) for cell in objects):
        from_pandas = isinstance(objects[0], pd.Timestamp)
        return zoned_dates(
            pd.Series(objects, dtype=object), "timestamp" if from_pandas else "datetime"
        )
    if all(isinstance(cell, dt.date) for cell in objects):
        return Dates("date")
    if all(isinstance(cell, dt.timedelta) for cell in objects):
        return Durations("pandas" if isinstance(objects[0], pd.Timedelta) else "python")
    return None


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
    unrepeated = (
        counts == 1
    ).sum() > MOST_UNREPEATED_SHARE * total and judged is not DataType.CAT_TEXT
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
    recoded = np.full(len(counts) + 1, np.nan)
    recoded[kept] = np.arange(len(kept))
    column = replace(
        blank,
        datatype=judged or (DataType.CAT_TEXT if few else DataType.TEXT),
        codec=Labels(tuple(distinct[kept]), ordered),
        count=total,
        frequencies=counts[kept],
        unusable="hardly a value repeats, so any fill would be another row's"
        if unrepeated
        else None,
    )
    return column, recoded[codes]


def _measured_column(
    blank: Column, series: pd.Series, codec: Codec, wanted: DataType | None
) -> tuple[Column, Floats]:
    values = codec.encode(series)
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) == 0:
        return replace(blank, unusable="it has no finite values"), values
    unusable = None
    if isinstance(codec, Numbers):
        whole = bool((distinct == np.rint(distinct)).all())
        if whole and wanted is None and oddities.is_named_as_code(blank.name):
            return _code_column(blank, series)
        if (
            whole
            and wanted is None
            and counts.max() == 1
            and oddities.is_row_number(blank.name, values)
        ):
            unusable = "it numbers the rows"
        sentinels = () if codec.origin else oddities.find_sentinels(distinct)
        clock = wanted is None and looks_like_clock(
            np.setdiff1d(distinct, sentinels, True) if sentinels else distinct
        )
        if sentinels or clock:
            codec = replace(codec, sentinels=sentinels, clock=clock)
            values = codec.encode(series)
            distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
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


def _code_column(blank: Column, series: pd.Series) -> tuple[Column, Floats]:
    """Whole numbers that are named as ids or postcodes are labels: their mean means nothing."""
    column, values = _label_column(blank, series, *_tally(series), None)
    if series.dtype.kind not in "iuf":
        return column, values
    return replace(
        column, datatype=DataType.NUMERIC if column.unusable else DataType.CAT_NUM
    ), values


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
