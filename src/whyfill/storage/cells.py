"""Users' own values (labels, column names, index labels and markers) in JSON.

Text, numbers, booleans and None are written as they are, and the rest as ``{"date": ...}``.
"""

from __future__ import annotations

import datetime as dt
import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd


class Tag(NamedTuple):
    type: type
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def write_cell(value: Any) -> Any:
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.array([value])[0]
    elif isinstance(value, np.generic):
        value = value.item()
    kind = type(value)
    if value is None or kind in (str, int, bool) or (kind is float and math.isfinite(value)):
        return value
    if kind not in TAG_NAMES:
        raise TypeError(
            f"Cannot save {value!r}: a model file cannot hold a {kind.__name__}. "
            "Convert such labels to text before fitting."
        )
    return {TAG_NAMES[kind]: TAGS[TAG_NAMES[kind]].write(value)}


def read_cell(data: Any) -> Any:
    if not isinstance(data, dict | list):
        return data
    if not isinstance(data, dict) or len(data) != 1 or not data.keys() <= TAGS.keys():
        raise ValueError("expected a label")
    [(name, content)] = data.items()
    return TAGS[name].read(content)


def write_zone(zone: dt.tzinfo) -> str | float:
    """Return a fixed offset in seconds, or the zone's name in the time zone database."""
    if (offset := zone.utcoffset(None)) is not None:
        return offset.total_seconds()
    # zoneinfo, pytz and dateutil each keep the name in their own place.
    for attribute in ("key", "zone", "_filename"):
        if name := getattr(zone, attribute, None):
            return str(name).rpartition("zoneinfo/")[2]
    raise TypeError(f"Cannot save the time zone {zone!r}. Convert the dates to a named zone.")


def read_zone(data: str | float) -> dt.tzinfo:
    return ZoneInfo(data) if isinstance(data, str) else dt.timezone(dt.timedelta(seconds=data))


def _write_moment(moment: dt.datetime) -> list[Any]:
    return [moment.isoformat(), *([write_zone(moment.tzinfo)] if moment.tzinfo else [])]


def _in_zone(moment: dt.datetime, zone: list[Any]) -> dt.datetime:
    return moment.astimezone(read_zone(*zone)) if zone else moment


def _write_all(cells: Any) -> list[Any]:
    return [write_cell(cell) for cell in cells]


TAGS: dict[str, Tag] = {
    "float": Tag(float, repr, float),
    "decimal": Tag(Decimal, str, Decimal),
    "fraction": Tag(Fraction, lambda v: [v.numerator, v.denominator], lambda d: Fraction(*d[:2])),
    "complex": Tag(complex, repr, complex),
    "bytes": Tag(bytes, bytes.hex, bytes.fromhex),
    "uuid": Tag(UUID, str, UUID),
    "date": Tag(dt.date, dt.date.isoformat, dt.date.fromisoformat),
    "time": Tag(dt.time, dt.time.isoformat, dt.time.fromisoformat),
    "datetime": Tag(
        dt.datetime, _write_moment, lambda d: _in_zone(dt.datetime.fromisoformat(d[0]), d[1:])
    ),
    "timestamp": Tag(pd.Timestamp, _write_moment, lambda d: _in_zone(pd.Timestamp(d[0]), d[1:])),
    "timedelta": Tag(
        dt.timedelta, lambda v: [v.days, v.seconds, v.microseconds], lambda d: dt.timedelta(*d)
    ),
    "duration": Tag(pd.Timedelta, str, pd.Timedelta),
    "period": Tag(
        pd.Period,
        lambda v: [v.ordinal, v.freqstr],
        lambda d: pd.Period(ordinal=d[0], freq=d[1]),
    ),
    "interval": Tag(
        pd.Interval,
        lambda v: _write_all([v.left, v.right, v.closed]),
        lambda d: pd.Interval(*map(read_cell, d)),
    ),
    "tuple": Tag(tuple, _write_all, lambda d: tuple(map(read_cell, d))),
    "frozenset": Tag(
        frozenset,
        lambda v: _write_all(sorted(v, key=repr)),
        lambda d: frozenset(map(read_cell, d)),
    ),
    "NA": Tag(type(pd.NA), lambda _: None, lambda _: pd.NA),
    "NaT": Tag(type(pd.NaT), lambda _: None, lambda _: pd.NaT),
}
TAG_NAMES = {tag.type: name for name, tag in TAGS.items()}
