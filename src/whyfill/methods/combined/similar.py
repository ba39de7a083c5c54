"""SIMILAR for one target: which sources count, by how much, and the donors that have it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.methods.combined.additive import Additive
from whyfill.methods.combined.donors import Completed
from whyfill.methods.combined.neighbours import DonorIndex, Neighbours, depth_for

FEWEST_DONORS = 20
EFFECT_WEIGHT, LONE_WEIGHT, BASE_WEIGHT = 0.75, 0.25, 0.002
MOST_COMPARED_SOURCES = 16
# A donor's gap adds this share of its variance to the squared distance.
DOUBT_WEIGHT = 0.3
# Neighbours are weighed twice, nearly alike and mostly by nearness, by these powers of distance.
NEARNESS_POWERS = np.array([0.3, 2.2])
# Whole rows of donors are gathered, unless they are this many times as wide as the sources.
SPARSE = 8
SOFTEST_DISTANCE = 0.1


@dataclass(frozen=True, eq=False)
class _Places:
    completed: Completed
    rows: Ints
    features: Ints
    stretch: Floats
    columns: Ints
    doubt: Floats

    def of(self, donors: Ints) -> tuple[Floats, Floats]:
        """Return [axis, donor] coordinates and [source, donor] doubt."""
        rows = self.rows.take(donors)
        coordinates = self.completed.features.take(rows, axis=0).T[self.features] * self.stretch
        return coordinates, self.completed.gaps.take(rows, axis=0).T[self.columns] * self.doubt


class SimilarRows:
    """The donors that have the target, searchable by the sources that a row has.

    Attributes:
        rows: Those donors' positions among all donors.
        route_right: [depth, feature] right-hand sides that give a row's expected route values.
    """

    def __init__(
        self, additive: Additive, is_level: Bools, rows: Ints, completed: Completed, span: Ints
    ) -> None:
        """`completed` has every donor and feature; `span` picks out the sources' features."""
        self.additive, self.rows = additive, rows
        self._completed, self._span = completed.features, span
        owner = additive.owner
        effects = (additive.own_covariance @ additive.coefficients) * additive.coefficients
        self._usual = self._weights(effects.sum(axis=1))
        compared = np.zeros(len(is_level), dtype=bool)
        compared[np.argsort(-self._usual, kind="stable")[:MOST_COMPARED_SOURCES]] = True
        on_axis = is_level[owner]
        on_axis[additive.starts] = True
        self._compared, self._axes = compared.nonzero()[0], (on_axis & compared[owner]).nonzero()[0]
        axis_owner = self._compared.searchsorted(owner[self._axes])
        variances = additive.covariance.diagonal()[self._axes]
        totals = np.bincount(axis_owner, variances)[axis_owner]
        self._stretch = 1 / np.sqrt(np.maximum(totals, 0.05))
        directions = self._route_directions(variances / totals)
        self.route_right = directions @ additive.covariance
        doubt = np.bincount(axis_owner, completed.doubt[span[self._axes]] * self._stretch**2)
        places = _Places(
            completed,
            rows,
            span[self._axes],
            self._stretch.astype(np.float32)[:, None],
            np.array(additive.sources)[self._compared],
            DOUBT_WEIGHT * doubt.astype(np.float32)[:, None],
        )
        routes = (self._spread(directions) @ completed.features.T).take(rows, axis=1)
        self.index = DonorIndex(places.of, axis_owner, routes)

    def _spread(self, coefficients: Floats) -> Floats:
        """Widen [..., feature] from the sources' features to all of them."""
        wide = np.zeros((*coefficients.shape[:-1], self._completed.shape[1]), dtype=np.float32)
        wide[..., self._span] = coefficients
        return wide

    def features(self, rows: Ints) -> Floats:
        """Return [row, feature] for `rows` among all donors."""
        return self._completed.take(rows, axis=0).take(self._span, axis=1)

    def feature(self, rows: Ints, feature: int) -> Floats:
        """Return one of the sources' features, for `rows` among all donors."""
        return self._completed.take(rows * self._completed.shape[1] + self._span[feature])

    def fitted(self, rows: Ints, coefficients: Floats) -> Floats:
        """Apply [row, response, feature] coefficients to [row, donor] `rows` among all donors."""
        width = self._completed.shape[1]
        if width <= SPARSE * len(self._span):
            features, weights = self._completed.take(rows, axis=0), self._spread(coefficients)
        else:
            features = self._completed.take(rows[..., None] * width + self._span)
            weights = coefficients.astype(np.float32)
        return np.asarray(features @ weights.transpose(0, 2, 1))

    def _weights(self, effects: Floats) -> Floats:
        """From [row, feature] variances of the effects, the [row, source] weights in a distance."""
        additive = self.additive
        shares = effects @ additive.membership / additive.variance.sum()
        return (
            EFFECT_WEIGHT * np.minimum(shares, 1) + LONE_WEIGHT * additive.lone_shares + BASE_WEIGHT
        )

    def _route_directions(self, axis_shares: Floats) -> Floats:
        """Split the donors along the axes that matter most, each time counting that axis for less."""
        additive = self.additive
        importance = self._usual[additive.owner[self._axes]] * axis_shares
        directions = np.zeros((depth_for(len(self.rows)), len(additive.owner)))
        for direction in directions:
            axis = int(importance.argmax())
            # A trace of the prediction orders the donors that tie on the axis.
            direction += 0.02 * additive.coefficients[:, 0]
            direction[self._axes[axis]] += 1
            importance[axis] /= 4
        return directions

    def find(
        self,
        features: Floats,
        present: Bools,
        routes: Floats,
        coefficients: Floats | None,
        own: Ints | None,
    ) -> Neighbours:
        """Find each row's neighbours. A number's own [row, feature] `coefficients` refine the weights."""
        weights = self._usual
        if coefficients is not None:
            weights = self._weights((coefficients @ self.additive.own_covariance) * coefficients)
        coordinates = features.take(self._axes, axis=1) * self._stretch
        return self.index.nearest(
            coordinates, (weights * present)[:, self._compared], np.round(routes, 6), own
        )


def softness(neighbours: Neighbours) -> float:
    """Return what is added to squared distances, so that no neighbour takes all the weight."""
    nearest = np.sort(neighbours.distances[:, 0])
    usual, mean = nearest[len(nearest) // 2], neighbours.distances.mean()
    return float(SOFTEST_DISTANCE * usual + 1e-3 * mean + 1e-6)


def weightings(neighbours: Neighbours, soft: float) -> Floats:
    """Return [row, weighting, neighbour] weights that sum to one."""
    weights = np.exp(np.log(neighbours.distances + soft)[:, None] * -NEARNESS_POWERS[:, None])
    return np.asarray(weights / np.einsum("nwk->nw", weights)[:, :, None])
