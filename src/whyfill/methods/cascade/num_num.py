"""NUM-NUM: the target is a polynomial of another number.

Fills lie exactly on the curve, so the two columns look more related afterwards than they are.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from whyfill.arrays import Floats
from whyfill.associations import Kind
from whyfill.columns import Column
from whyfill.methods.cascade.estimator import Estimator, spread_of
from whyfill.methods.cascade.link import Sample
from whyfill.methods.cascade.polynomial import Polynomials, fit_polynomials

CURVE_POINTS = 40


@dataclass(frozen=True, eq=False)
class Curve(Estimator):
    polynomials: Polynomials

    def estimate(self, inputs: Sequence[Floats]) -> Floats:
        return self.polynomials.at(inputs[0])

    def tell(self, columns: Sequence[Column], inputs: Sequence[float]) -> str:
        source = columns[self.association.sources[0]]
        return f"{self.association.description}, with {source.equals(inputs[0])}"

    def details(self, columns: Sequence[Column]) -> pd.DataFrame:
        source, target = columns[self.association.sources[0]], columns[self.association.target]
        points = np.linspace(self.polynomials.low, self.polynomials.high, CURVE_POINTS)
        return pd.DataFrame(
            {
                "x": [source.codec.quantity(x) for x in points],
                "y": [target.codec.quantity(y) for y in self.estimate([points])],
            }
        )


def learn(sample: Sample) -> Curve | None:
    polynomials, misses = fit_polynomials(sample.inputs[0], sample.truth)
    if not (association := sample.judge_numbers(Kind.NUM_NUM, misses, "")):
        return None
    # Spelling the formula costs as much as fitting it, so it waits until the curve counts.
    described = replace(association, description=polynomials.formula(sample.source, sample.column))
    return Curve(described, sample.coverage, spread_of(misses), polynomials)
