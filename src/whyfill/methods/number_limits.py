"""Keeping guesses to the orders that were found between numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Ints
from whyfill.associations.number_order import NumberOrder
from whyfill.filling import Worksheet
from whyfill.filling.limits import Limit


@dataclass(frozen=True)
class KeepsNumberOrder:
    """The bound never takes a fill outside its column's observed range."""

    order: NumberOrder

    @property
    def targets(self) -> Sequence[int]:
        return [self.order.association.target]

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterator[Limit]:
        association, grid = self.order.association, sheet.columns[target].grid
        if sheet.switches.is_on(association):
            source = association.sources[0]
            other = sheet.columns[source].tamed(sheet.read(source, target, rows))
            bound = np.clip(other, grid.low, grid.high)
            low, high = (bound, None) if self.order.above else (None, bound)
            yield Limit(f"keeping to “{association.description}”", association.id, low, high)
