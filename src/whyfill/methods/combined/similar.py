"""SIMILAR for one target: which sources count, by how much, and the donors that have it."""

from __future__ import annotations

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.methods.combined.additive import Additive
from whyfill.methods.combined.neighbours import DonorIndex, Neighbours, depth_for

FEWEST_DONORS = 20
EFFECT_WEIGHT, LONE_WEIGHT, BASE_WEIGHT = 0.75, 0.25, 0.002
MOST_COMPARED_SOURCES = 16
NEARNESS_POWER = 1.5
SOFTEST_DISTANCE = 0.1


class SimilarRows:
    """The donors that have the target, searchable by the sources that a row has.

    Attributes:
        rows: Those donors' positions among all donors.
        route_right: [depth, feature] right-hand sides that give a row's expected route values.
    """

    def __init__(
        self, additive: Additive, is_level: Bools, rows: Ints, completed: Floats, span: Ints
    ) -> None:
        """`completed` has every donor and feature; `span` picks out the sources' features."""
        self.additive, self.rows, self._completed, self._span = additive, rows, completed, span
        owner = additive.owner
        effects = (additive.own_covariance @ additive.coefficients) * additive.coefficients
        self._usual = self._weights(effects.sum(axis=1))
        self._compared = np.sort(np.argsort(-self._usual, kind="stable")[:MOST_COMPARED_SOURCES])
        first = np.diff(owner, prepend=-1) > 0
        self._axes = np.flatnonzero((first | is_level[owner]) & np.isin(owner, self._compared))
        variances = np.diag(additive.covariance)[self._axes]
        totals = np.bincount(owner[self._axes], variances)[owner[self._axes]]
        self._stretch = 1 / np.sqrt(np.maximum(totals, 0.05))
        directions = self._route_directions(variances / totals)
        self.route_right = directions @ additive.covariance
        everywhere = np.zeros((len(directions), completed.shape[1]), dtype=np.float32)
        everywhere[:, span] = directions
        routes = (everywhere @ completed.T).take(rows, axis=1)
        coordinates = completed.take(span[self._axes], axis=1).take(rows, axis=0)
        axis_owner = np.searchsorted(self._compared, owner[self._axes])
        self._index = DonorIndex(coordinates * self._stretch.astype(np.float32), axis_owner, routes)

    def features(self, donors: Ints) -> Floats:
        """Return [..., feature] for donors given by their place in `rows`."""
        rows, width = self.rows[donors], self._completed.shape[1]
        if width <= 4 * len(self._span):
            return self._completed.take(rows, axis=0).take(self._span, axis=-1)
        return self._completed.take(rows[..., None] * width + self._span)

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
        return self._index.nearest(
            coordinates, (weights * present)[:, self._compared], np.round(routes, 6), own
        )


def softness(neighbours: Neighbours) -> float:
    """Return what is added to squared distances, so that no neighbour takes all the weight."""
    return (
        SOFTEST_DISTANCE * float(np.median(neighbours.distances[:, 0]))
        + 1e-3 * float(neighbours.distances.mean())
        + 1e-9
    )


def weightings(neighbours: Neighbours, soft: float) -> Floats:
    """Return [row, weighting, neighbour]: all alike, and by nearness."""
    nearness = (neighbours.distances + soft) ** -NEARNESS_POWER
    weights = np.empty((len(nearness), 2, nearness.shape[1]))
    weights[:, 0] = 1 / nearness.shape[1]
    weights[:, 1] = nearness / nearness.sum(axis=1, keepdims=True)
    return weights
