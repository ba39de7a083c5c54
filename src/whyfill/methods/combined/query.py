"""What a predictor is asked, what it works with, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column
from whyfill.methods.combined.additive import Additive
from whyfill.methods.combined.features import Features
from whyfill.methods.combined.readings import Readings
from whyfill.methods.combined.similar import SimilarRows

MOST_LEVERAGE = 0.7


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Marks rows that were fitted on: each one's place among the donors, and all its values."""

    own: Ints
    values: Floats


@dataclass(frozen=True, eq=False)
class Query:
    """[source, row] values, NaN where absent, and the refinements that may be used."""

    values: Floats
    similar: bool = True
    slopes_off: frozenset[int] = frozenset()
    readings: Readings | None = None
    held_out: HeldOut | None = None


@dataclass(frozen=True, eq=False)
class Context:
    """One target's share of a fitted method. `donor_values` is [column, donor] for all donors."""

    target: int
    columns: Sequence[Column]
    features: Features
    additive: Additive
    similar: SimilarRows | None
    donor_values: Floats

    @property
    def column(self) -> Column:
        return self.columns[self.target]

    def centred(self, values: Floats) -> tuple[Floats, Bools]:
        """Return the [row, feature] matrix, zero where absent, and [row, source] presence."""
        matrix, present = self.features.encode(self.additive.sources, values, self.additive.mean)
        return matrix, present.T

    def centred_as_new(self, query: Query, centred: Floats, present: Bools) -> Floats:
        """For fitted rows, return the features that they would have had as new rows."""
        if query.held_out is None or not self.features.profiles.keys() & self.additive.sources:
            return centred
        matrix = centred + self.additive.mean
        self.features.hold_out(matrix, self.additive.sources, query.held_out.values)
        return np.asarray((matrix - self.additive.mean) * present[:, self.additive.owner])

    def leverage(self, centred: Floats, solved: Floats) -> Floats:
        """How far each fitted row pulls its own prediction toward its own value."""
        pull = 1 + np.einsum("nf,nf->n", centred, solved)
        return np.asarray(np.minimum(pull / self.additive.rows, MOST_LEVERAGE))


class Guess(NamedTuple):
    """Values on the target's number line, or codes of levels with [row, rank] runners-up."""

    values: Floats
    low: Any = np.nan
    high: Any = np.nan
    probability: Any = np.nan
    ranked: Any = None
    odds: Any = None


@dataclass
class Breakdown:
    """One row's estimate in parts. For a label each part is an array over the levels.

    `sources` and `slopes` hold effects by place in the predictor; the rest are running totals.
    """

    baseline: Floats | float
    sources: dict[int, Floats | float] = field(default_factory=dict)
    slopes: dict[int, float] = field(default_factory=dict)
    calibrated: Floats | None = None
    with_similar: Floats | float | None = None
    with_time: Floats | float | None = None
    donors: Ints | None = None
