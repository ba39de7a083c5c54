"""A column that is the logarithm of another, as tables prepared for regression often have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, known
from whyfill.columns import Column

BASES = {"ln": np.e, "log10": 10.0, "log2": 2.0}
SHIFTS = (0.0, 1.0)
# Before its rows are tested, a pair must agree at these percentiles, to a share of a deviation.
SCREENED_PERCENTILES = [15, 50, 84]
MOST_APART = 0.5
SCREENED_ROWS, MOST_SCREENED_MISSES = 32, 2
FEWEST_VALUES = 8


@dataclass(frozen=True)
class Logarithm:
    """The first member is `function` of the second plus `shift`."""

    members: tuple[int, int]
    function: str
    shift: float

    def others(self, member: int) -> tuple[int, ...]:
        return tuple(other for other in self.members if other != member)

    def solve(self, member: int, inputs: Sequence[Floats]) -> Floats:
        unit = np.log(BASES[self.function])
        with np.errstate(all="ignore"):
            if member == self.members[0]:
                result = np.log(inputs[0] + self.shift) / unit
            else:
                result = np.exp(inputs[0] * unit) - self.shift
        return np.where(np.isfinite(result), result, np.nan)

    def spell(self, member: int, columns: Sequence[Column]) -> str:
        logged, number = (columns[at].label for at in self.members)
        if member == self.members[0]:
            return f"{logged} = {self.function}({number}{' + 1' if self.shift else ''})"
        power = f"exp({logged})" if self.function == "ln" else f"{BASES[self.function]:g}^{logged}"
        return f"{number} = {power}{' − 1' if self.shift else ''}"


def find_logarithms(
    columns: Sequence[Column], sample: Floats, pool: Sequence[int], least_holding: float
) -> Iterator[Logarithm]:
    pool = [at for at in pool if not columns[at].is_date and columns[at].percentiles is not None]
    if len(pool) < 2:
        return
    marks = np.array([columns[at].percentiles for at in pool])[:, SCREENED_PERCENTILES]
    slack = MOST_APART * np.array([columns[at].std for at in pool])[:, None]
    first = sample[pool, :SCREENED_ROWS]
    for shift in SHIFTS:
        with np.errstate(all="ignore"):
            logs, first_logs = np.log(marks + shift), np.log(np.maximum(first + shift, 1e-300))
        for function, base in BASES.items():
            close = np.abs(marks[:, None] - logs / np.log(base)).max(axis=2) < slack
            pairs = np.argwhere(close)
            misses = np.abs(first[pairs[:, 0]] - first_logs[pairs[:, 1]] / np.log(base))
            few = (misses > slack[pairs[:, 0]] / 4).sum(axis=1) <= MOST_SCREENED_MISSES
            for logged, number in pairs[few].tolist():
                found = Logarithm((pool[logged], pool[number]), function, shift)
                if logged != number and _holds(found, columns, sample, least_holding):
                    yield found


def _holds(found: Logarithm, columns: Sequence[Column], sample: Floats, least: float) -> bool:
    logged, number = (columns[at] for at in found.members)
    observed, inputs = sample[list(found.members)]
    observed, inputs = (values[known(observed, inputs)] for values in (observed, inputs))
    low, high = (
        found.solve(found.members[0], [inputs + side * number.grid.unit / 2]) for side in (-1, 1)
    )
    rounding = np.fmin((high - low) / 2, 0.05 * logged.std) + logged.grid.unit / 2
    misses = np.abs(found.solve(found.members[0], [inputs]) - observed)
    holding = misses <= np.minimum(rounding, 0.1 * logged.std) + 1e-5
    return bool(
        holding.sum() >= least * len(holding) and len(np.unique(inputs[holding])) >= FEWEST_VALUES
    )
