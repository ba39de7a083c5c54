"""CAT-NUM-NUM: the target is a polynomial of another number, a different one for each level."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfill.arrays import Floats, Ints
from whyfill.associations import Kind
from whyfill.columns import Column
from whyfill.methods.cascade.cat_num import misses_of_means
from whyfill.methods.cascade.estimator import Estimator, spread_by_level
from whyfill.methods.cascade.link import (
    FEWEST_ROWS,
    NUMBER_CERTAINTY,
    Sample,
    gain,
    level_index,
    show,
)
from whyfill.methods.cascade.polynomial import Polynomials, fit_polynomials

MOST_TABULATED_LEVELS = 200


@dataclass(frozen=True, eq=False)
class LevelCurves(Estimator):
    """The sources are the categorical column, then the number. `counts` is rows per level."""

    polynomials: Polynomials
    counts: Ints

    def estimate(self, inputs: Sequence[Floats]) -> Floats:
        levels = inputs[0].astype(np.intp)
        return np.where(self.counts[levels] > 0, self.polynomials.at(inputs[1], levels), np.nan)

    def tell(self, columns: Sequence[Column], inputs: Sequence[float]) -> str:
        group, number = (columns[at] for at in self.association.sources)
        formula = self._formula(columns, int(inputs[0]))
        where = f"{group.label} = {show(group, inputs[0])}"
        return f"where {where}, {formula}, with {number.equals(inputs[1])}"

    def details(self, columns: Sequence[Column]) -> pd.DataFrame:
        levels = np.flatnonzero(self.counts)[:MOST_TABULATED_LEVELS]
        return pd.DataFrame(
            {
                "count": self.counts[levels],
                "formula": [self._formula(columns, level) for level in levels.tolist()],
            },
            level_index(columns[self.association.sources[0]], levels),
        )

    def _formula(self, columns: Sequence[Column], level: int) -> str:
        number, target = columns[self.association.sources[1]], columns[self.association.target]
        return self.polynomials.formula(number, target, level)


def learn(sample: Sample) -> LevelCurves | None:
    """Learn from the levels with enough rows. It must beat either of its sources alone."""
    group, number = (sample.columns[at] for at in sample.sources)
    levels = sample.inputs[0].astype(np.intp)
    counts = np.bincount(levels, minlength=group.level_count)
    counts[counts < FEWEST_ROWS] = 0
    if np.count_nonzero(counts) < 2:
        return None
    kept = counts[levels] > 0
    sample, levels = sample.where(kept), levels[kept]
    polynomials, misses = fit_polynomials(sample.inputs[1], sample.truth, levels, group.level_count)

    def beats(rival_misses: Floats) -> bool:
        losses, rival_losses = np.square(np.array([misses, rival_misses]) / sample.column.std)
        return rival_losses.max() > 1e-18 and gain(losses, rival_losses, NUMBER_CERTAINTY) > 0

    if not beats(misses_of_means(sample)):
        return None
    if not beats(fit_polynomials(sample.inputs[1], sample.truth)[1]):
        return None
    description = f"{sample.column.label} follows {number.label} differently by {group.label}"
    if not (association := sample.judge_numbers(Kind.CAT_NUM_NUM, misses, description)):
        return None
    spread = spread_by_level(misses, sample.inputs[0], group.level_count)
    return LevelCurves(association, sample.coverage, spread, polynomials, counts)
