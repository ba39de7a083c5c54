"""Columns of labels: each level is coded by its position."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Floats
from whyfill.columns.codec import Codec, by_distinct_value


@dataclass(frozen=True)
class Labels(Codec):
    """Levels, most frequent first, or in their own order if they have one."""

    levels: tuple[Any, ...]
    ordered: bool = False

    @cached_property
    def _codes(self) -> dict[Any, int]:
        return {level: code for code, level in enumerate(self.levels)}

    @cached_property
    def _array(self) -> Any:
        return np.fromiter(self.levels, dtype=object, count=len(self.levels))

    def encode(self, series: pd.Series) -> Floats:
        codes = self._codes
        return by_distinct_value(
            series, lambda found: [codes.get(v, np.nan) for v in found.tolist()]
        )

    def decode(self, values: Floats) -> Any:
        return self._array[values.astype(np.intp)]

    def parse(self, value: object) -> float:
        code = super().parse(value)
        if np.isnan(code) and isinstance(value, str):
            spelled = (at for at, level in enumerate(self.levels) if str(level) == value)
            return float(next(spelled, np.nan))
        return code

    def show(self, value: float) -> str:
        level = self.levels[int(value)]
        return str(int(level) if isinstance(level, float) and level.is_integer() else level)
