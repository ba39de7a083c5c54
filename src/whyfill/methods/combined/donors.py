"""The fitted rows that a model keeps, to serve as similar rows and as held-out checks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations.time_order import Timeline
from whyfill.covariance import Estimate, complete
from whyfill.methods.combined.features import Features

# Completing starts under a heavy ridge: two collinear gaps in one row would hold each other still.
SOFTENINGS = (0.3, 0.05, 0.01, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class History:
    """The whole fitted table in time order, and where in it each donor is."""

    values: Floats
    timeline: Timeline
    rows: Ints


@dataclass(frozen=True, eq=False)
class Donors:
    """A random sample of rows, in random order: [column, donor] values and their index labels."""

    values: Floats
    labels: pd.Index
    history: History | None = None


@dataclass(frozen=True, eq=False)
class Completed:
    """The donors' centred [donor, feature] matrix, with conditional means in the gaps.

    `gaps` is [donor, column], and `doubt` the variance that such a mean leaves in each feature.
    """

    features: Floats
    gaps: Bools
    doubt: Floats


def complete_donors(donors: Donors, features: Features, estimate: Estimate) -> Completed:
    columns = list(features.blocks)
    matrix, present = features.encode(columns, donors.values[columns], np.float32)
    matrix -= estimate.mean.astype(np.float32)
    variances = np.diag(np.diag(estimate.covariance))
    softened = [estimate.covariance + softening * variances for softening in SOFTENINGS]
    doubt = complete(matrix, present, features.edges, softened)
    return Completed(matrix, np.ascontiguousarray(np.isnan(donors.values).T), doubt)
