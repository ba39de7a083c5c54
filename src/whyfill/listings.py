"""A model's columns and associations as frames for people to read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyfill.associations import Association
from whyfill.associations.toggles import Switches
from whyfill.columns import Column
from whyfill.columns.dates import Dates
from whyfill.columns.distributions import fit_distribution

COLUMN_FIELDS = [
    *("type", "count", "min", "max", "mean", "step", "distribution", "error", "frequencies"),
    *("first", "last", "format", "note"),
]
ASSOCIATION_FIELDS = [
    "kind",
    "sources",
    "target",
    "strength",
    "error",
    "support",
    "enabled",
    "description",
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
        "note": column.unusable,
    }
    if column.frequencies is not None:
        codes = np.argsort(-column.frequencies, kind="stable")[:MOST_FREQUENCIES]
        levels = codec.decode(column.level_values(codes)).tolist()
        found["frequencies"] = dict(zip(levels, column.frequencies[codes].tolist(), strict=True))
    if isinstance(codec, Dates):
        whole_days = (
            "%Y-%m-%d" if grid.unit >= 86_400 and grid.low % 86_400 == 0 else "%Y-%m-%d %H:%M:%S"
        )
        spelled = codec.spelling.format if codec.spelling else whole_days
        found |= {
            "first": codec.quantity(grid.low),
            "last": codec.quantity(grid.high),
            "format": spelled,
        }
    elif column.percentiles is not None:
        distribution = fit_distribution(column.percentiles)
        found |= {
            "min": codec.quantity(grid.low),
            "max": codec.quantity(grid.high),
            "mean": codec.quantity(column.mean),
        }
        found |= {
            "step": grid.step or None,
            "distribution": str(distribution),
            "error": distribution.error,
        }
    return found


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
