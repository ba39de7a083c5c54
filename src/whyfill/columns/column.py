"""A column's datatype and its constraints."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.columns.codec import Codec
from whyfill.columns.grid import Grid
from whyfill.columns.labels import Labels


class DataType(StrEnum):
    """The paper's seven datatypes, judged from values and not from the dtype."""

    EMPTY = "EMPTY"
    DATE = "DATE"
    TEXT = "TEXT"
    CAT_TEXT = "CAT_TEXT"
    NUMERIC = "NUMERIC"
    CAT_NUM = "CAT_NUM"
    FLOAT = "FLOAT"


NO_GRID = Grid(-np.inf, np.inf, decimals=12)


@dataclass(frozen=True, eq=False)
class Column:
    """What is known of one column on its own.

    Attributes:
        label: The name as text, distinct from every other column's.
        count: The cells learned from.
        frequencies: Cells per level for labels, or per `grid.values` for CAT_NUM.
        fences: Numbers outside these are wild, and no estimate relies on them.
        percentiles: Evenly spaced quantiles of a number, to which a distribution is fitted.
        unusable: Why the column is neither a source nor filled, if that is so.
    """

    name: Hashable
    label: str
    datatype: DataType
    codec: Codec
    count: int = 0
    frequencies: Ints | None = None
    grid: Grid = NO_GRID
    mean: float = np.nan
    median: float = np.nan
    std: float = np.nan
    fences: tuple[float, float] = (-np.inf, np.inf)
    unusable: str | None = None
    percentiles: Floats | None = None

    @cached_property
    def is_label(self) -> bool:
        """Whether values are codes of levels; otherwise they lie on a number line."""
        return isinstance(self.codec, Labels)

    @property
    def is_categorical(self) -> bool:
        return self.datatype in (DataType.CAT_TEXT, DataType.CAT_NUM)

    @property
    def is_date(self) -> bool:
        return self.datatype is DataType.DATE

    @property
    def level_count(self) -> int:
        """The number of levels of a label or CAT_NUM column, and 0 for the others."""
        return 0 if self.frequencies is None else len(self.frequencies)

    @property
    def value_count(self) -> float:
        """About how many different values the column could hold."""
        grid = self.grid
        if self.is_label or grid.values is not None:
            return self.level_count if grid.values is None else len(grid.values)
        return (grid.high - grid.low) / (grid.step or 1e-12) + 1

    @cached_property
    def shares(self) -> Floats:
        """The share of cells in each level."""
        if self.frequencies is None:
            return np.empty(0)
        shares: Floats = self.frequencies / max(1, self.frequencies.sum())
        return shares

    @cached_property
    def informative(self) -> bool:
        """Whether associations can be learned: the column is usable, and it varies."""
        varies = np.count_nonzero(self.shares) > 1 if self.is_label else self.std > 0
        return self.unusable is None and bool(varies)

    @property
    def modal_share(self) -> float:
        """The share of all the cells that hold the most frequent level."""
        return (
            0.0 if self.frequencies is None else float(self.frequencies.max() / max(1, self.count))
        )

    @property
    def plain_error(self) -> float:
        """The error of filling with the mode or the mean, on the column's number line."""
        return 1 - self.modal_share if self.is_label else self.std

    def level_codes(self, values: Floats) -> Floats:
        """Return each value's position among the levels, or NaN if it is not one of them."""
        if self.is_label or self.grid.values is None:
            return values
        at = np.minimum(np.searchsorted(self.grid.values, values), len(self.grid.values) - 1)
        return np.where(self.grid.values[at] == values, at, np.nan)

    def level_values(self, codes: Ints) -> Floats:
        """Undo `level_codes`."""
        return codes.astype(float) if self.grid.values is None else self.grid.values[codes]

    def tamed(self, values: Floats) -> Floats:
        """Return the values with wild ones blanked."""
        if self.is_label:
            return values
        wild = (values < self.fences[0]) | (values > self.fences[1])
        return np.where(wild, np.nan, values) if wild.any() else values

    def show(self, value: float) -> str:
        return self.codec.show(value)

    def equals(self, value: float) -> str:
        """Spell "sex = female"."""
        return f"{self.label} = {self.show(value)}"

    def error_in_units(self, error: float) -> float:
        """Convert an error for reporting: dates in days, durations in seconds."""
        return error if self.is_label else self.codec.amount(error)
