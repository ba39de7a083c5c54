"""Recognising numbers, dates and durations, whichever way a column holds them."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints
from whyfill.columns.codec import Codec, is_marker
from whyfill.columns.date_spelling import guess_date_spelling
from whyfill.columns.dates import Dates, Durations, zoned_dates
from whyfill.columns.number_spelling import Spelling, guess_spelling
from whyfill.columns.numbers import LARGEST_EXACT_INTEGER, Numbers, is_number

PROBED_CELLS = 200
# Words that are no known marker may stand among many different numbers or dates, if this rare.
MOST_STRAY_SHARE = 0.05
MANY_VALUES = 20
MOST_DIGITS = 15


def native_codec(series: pd.Series) -> Codec | None:
    """Return the codec that the dtype calls for, or None if the cells must be looked at."""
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
        return Numbers() if max(-low, high) <= LARGEST_EXACT_INTEGER else _integers(low, high)
    return Numbers() if dtype.kind == "f" else None


def read_objects(distinct: Any, counts: Ints, *, insist: bool) -> tuple[Codec, Floats] | None:
    """Read distinct objects or texts as numbers or dates, perhaps with markers among them."""
    probed = distinct[:: max(1, len(distinct) // PROBED_CELLS)]
    cells = [cell for cell in probed if not is_marker(cell)]
    texts = [cell for cell in cells if isinstance(cell, str)]
    if 2 * len(texts) > len(cells):
        codec = _codec_of_texts(texts, insist=insist)
    else:
        codec = _codec_of_objects([cell for cell in cells if not isinstance(cell, str)])
    if codec is None:
        return None
    values = codec.encode(pd.Series(distinct, dtype=object))
    unread = np.isnan(values)
    stray = [at for at in np.flatnonzero(unread) if not _means_no_value(distinct[at])]
    rare = counts[stray].sum() <= MOST_STRAY_SHARE * counts.sum() and (~unread).sum() > MANY_VALUES
    return (codec, values) if not unread.all() and (insist or not stray or rare) else None


def _means_no_value(cell: object) -> bool:
    return is_marker(cell) or (is_number(cell) and cell in (np.inf, -np.inf))


def _codec_of_texts(texts: Sequence[str], *, insist: bool) -> Codec | None:
    if not any(map(str.isdigit, "".join(texts[:20]))):
        return None
    column = pd.Series(texts, dtype=object)
    if date_spelling := guess_date_spelling(column):
        return Dates("text", spelling=date_spelling)
    digits = [text for text in map(str.strip, texts) if len(text) > 1 and text.isdigit()]
    codes = any(text[0] == "0" or len(text) > MOST_DIGITS for text in digits)
    spelling = guess_spelling(column) if insist or not codes else None
    return Numbers("text", spelling) if spelling else None


def _codec_of_objects(cells: Sequence[Any]) -> Codec | None:
    def all_are(kind: Any) -> bool:
        return all(isinstance(cell, kind) for cell in cells)

    if not cells:
        return None
    if all(map(is_number, cells)):
        if all_are(Decimal):
            return _decimals([cell for cell in cells if cell.is_finite()])
        if all_are(int | np.integer):
            return _integers(int(min(cells)), int(max(cells)))
        return Numbers()
    if all_are(dt.datetime):
        column = pd.Series(cells, dtype=object)
        return zoned_dates(column, "timestamp" if all_are(pd.Timestamp) else "datetime")
    if all_are(dt.date):
        return Dates("date")
    if all_are(dt.time) and cells[0].tzinfo is None:
        return Dates("time")
    if all_are(dt.timedelta):
        return Durations("pandas" if all_are(pd.Timedelta) else "python")
    return None


def _integers(low: int, high: int) -> Numbers | None:
    """Integers too far apart for a float to hold exactly are hashes or keys, and so labels."""
    if max(-low, high) <= LARGEST_EXACT_INTEGER:
        return Numbers("int")
    measurable = high - low <= LARGEST_EXACT_INTEGER and max(-low, high) < 2**64
    return Numbers("int", origin=low) if measurable else None


def _decimals(cells: Sequence[Any]) -> Numbers | None:
    if not cells or max(map(abs, cells)) >= 10**MOST_DIGITS:
        return None
    places = max(-cell.as_tuple().exponent for cell in cells)
    return Numbers("decimal", Spelling(decimals=max(0, places)))
