"""A model's columns and associations as frames for people to read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfill.associations import Association
from whyfill.associations.toggles import Switches
from whyfill.columns import Column
from whyfill.columns.dates import DAY, Dates
from whyfill.columns.distributions import fit_distribution
from whyfill.columns.grid import Grid
from whyfill.columns.number_spelling import plain
from whyfill.columns.numbers import Numbers

COLUMN_FIELDS = [
    *("type", "count", "min", "max", "mean", "step", "distribution", "error", "frequencies"),
    *("first", "last", "format", "note"),
]
ASSOCIATION_FIELDS = [
    *("kind", "sources", "target", "strength", "error", "support", "enabled", "description"),
]
MOST_FREQUENCIES = 200


def name_index(columns: Sequence[Column]) -> pd.Index:
    return pd.Index([column.name for column in columns], name="column", tupleize_cols=False)


def column_frame(columns: Sequence[Column]) -> pd.DataFrame:
    return pd.DataFrame(
        [_constraints(column) for column in columns], name_index(columns), COLUMN_FIELDS
    )


def _constraints(column: Column) -> dict[str, Any]:
    codec, grid = column.codec, column.grid
    found: dict[str, Any] = {
        "type": str(column.datatype),
        "count": column.count,
        "note": "; ".join(_notes(column)) or None,
    }
    if column.frequencies is not None:
        codes = np.argsort(-column.frequencies, kind="stable")[:MOST_FREQUENCIES]
        levels = codec.decode(column.level_values(codes)).tolist()
        found["frequencies"] = dict(zip(levels, column.frequencies[codes].tolist(), strict=True))
    if isinstance(codec, Dates):
        found["first"], found["last"] = codec.quantity(grid.low), codec.quantity(grid.high)
        found["format"] = _date_format(codec, grid)
    elif column.percentiles is not None:
        distribution = fit_distribution(column.percentiles)
        found["min"], found["max"] = codec.quantity(grid.low), codec.quantity(grid.high)
        found["mean"], found["step"] = codec.quantity(column.mean), grid.step or None
        found["distribution"], found["error"] = str(distribution), distribution.error
    return found


def _date_format(codec: Dates, grid: Grid) -> str:
    if codec.spelling:
        return codec.spelling.format
    if codec.held_as == "time":
        return "%H:%M:%S"
    return "%Y-%m-%d" if grid.unit >= DAY and grid.low % DAY == 0 else "%Y-%m-%d %H:%M:%S"


def _notes(column: Column) -> Iterator[str]:
    """Say what was judged about the column that its type does not show."""
    codec = column.codec
    if column.unusable:
        yield column.unusable
    if isinstance(codec, Numbers) and codec.clock:
        yield "it holds times of day as HHMM, so its step and distribution are in minutes"
    if isinstance(codec, Numbers) and codec.sentinels:
        yield f"nothing is learned from {' or '.join(map(plain, codec.sentinels))}"
    if isinstance(codec, Dates) and codec.spelling and codec.spelling.ambiguous:
        yield "day and month could be swapped, so only dates that it already holds are written"


def association_frame(
    columns: Sequence[Column], associations: Sequence[Association], switches: Switches
) -> pd.DataFrame:
    rows = [
        (
            str(a.kind),
            tuple(columns[source].name for source in switches.live_sources(a)),
            columns[a.target].name,
            a.strength,
            columns[a.target].error_in_units(a.error),
            a.support,
            switches.is_on(a),
            a.description,
        )
        for a in associations
    ]
    frame = pd.DataFrame(
        rows, pd.Index([a.id for a in associations], name="id"), ASSOCIATION_FIELDS
    )
    return frame.astype({"strength": float, "error": float, "support": int, "enabled": bool})
