"""Dates that always come in one order, as a delivery follows its order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from whyfill.arrays import Floats
from whyfill.associations.record import Association, Kind, associate, strength_of
from whyfill.columns import Column

FEWEST_ROWS = 5
MOST_VIOLATED = 0.01


@dataclass(frozen=True)
class DateOrder:
    """The target is at least `gap` seconds after the source, or before it if not `later`."""

    association: Association
    later: bool
    gap: float


def find_date_orders(columns: Sequence[Column], sample: Floats) -> Iterator[DateOrder]:
    dates = [at for at, column in enumerate(columns) if column.is_date and column.informative]
    for early, late in permutations(dates, 2):
        lags = sample[late] - sample[early]
        lags = lags[~np.isnan(lags)]
        if len(lags) < FEWEST_ROWS or (lags < 0).mean() > MOST_VIOLATED:
            continue
        # That every birth precedes every sale limits no fill, unless the two move together.
        apart = columns[early].grid.high < columns[late].grid.low
        if apart and lags.std() > min(columns[early].std, columns[late].std):
            continue
        gap = float(min(lags[lags >= 0].min(), columns[late].grid.unit, columns[early].grid.unit))
        description = f"{columns[late].label} is never before {columns[early].label}"
        for source, target in ((early, late), (late, early)):
            error = min(float(lags.std()), columns[target].std)
            association = associate(
                columns,
                Kind.DATE_DATE,
                [source],
                target,
                strength=strength_of(error, columns[target]),
                error=error,
                support=len(lags),
                description=description,
            )
            yield DateOrder(association, target == late, gap)
