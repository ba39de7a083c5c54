"""SIMILAR for one target: which sources count, by how much, and the donors that have it."""

from __future__ import annotations

import numpy as np

from whyfill.arrays import Bools, Floats, Ints, inverse
from whyfill.methods.combined.additive import Additive
from whyfill.methods.combined.donors import SourceFeatures
from whyfill.methods.combined.neighbours import DonorIndex, Neighbours, depth_for
from whyfill.methods.combined.placings import Placings

FEWEST_DONORS = 20
EFFECT_WEIGHT, LONE_WEIGHT, BASE_WEIGHT = 0.75, 0.25, 0.002
MOST_COMPARED_SOURCES = 12
# Neighbours are weighed twice, nearly alike and mostly by nearness, by these powers of distance.
NEARNESS_POWERS = np.array([0.3, 2.2], dtype=np.float32)
SOFTEST_DISTANCE = 0.1
# A row is routed as if its other sources had this much noise, as some of them may be absent too.
ROUTE_NOISE = 0.1


class SimilarRows:
    """The donors that have the target, searchable by the sources that a row has.

    Attributes:
        rows: Those donors' positions among all donors.
        features: Every donor's values of the sources.
    """

    def __init__(self, additive: Additive, rows: Ints, placings: Placings, span: Ints) -> None:
        """`span` picks the sources' features out of all the features."""
        self.additive, self.rows = additive, rows
        self.features = SourceFeatures(placings.completed, span)
        self._usual = self.weights(additive.coefficients.T).sum(axis=0)
        self._usual -= (len(additive.variance) - 1) * self._least_weights
        self._compared = np.sort(np.argsort(-self._usual, kind="stable")[:MOST_COMPARED_SOURCES])
        placed = [placings.of(additive.sources[place]) for place in self._compared.tolist()]
        axis_owner = self._compared.repeat([len(one.axes) for one in placed])
        self._axes, first = np.zeros((len(axis_owner), len(span))), 0
        for one, start in zip(placed, additive.starts[self._compared].tolist(), strict=True):
            count, width = one.axes.shape
            self._axes[first : first + count, start : start + width] = one.axes
            first += count
        self._directions, self._stand_ins, self._routed = self._routes(
            axis_owner, np.concatenate([one.shares for one in placed])
        )
        routes = self.features.along(self._directions, rows)
        self._index = DonorIndex([one.terms for one in placed], rows, routes)

    def weights(self, coefficients: Floats) -> Floats:
        """From a number's [row, feature] coefficients, the [row, source] weights in a distance."""
        additive = self.additive
        effects = (coefficients @ additive.own_covariance) * coefficients
        shares = effects @ additive.membership / additive.variance.sum()
        return np.asarray(EFFECT_WEIGHT * np.minimum(shares, 1) + self._least_weights)

    @property
    def _least_weights(self) -> Floats:
        return LONE_WEIGHT * self.additive.lone_shares + BASE_WEIGHT

    def _routes(self, sources: Ints, axis_shares: Floats) -> tuple[Floats, Floats, Ints]:
        """Split the donors along the axes that matter most, counting each for less once used.

        Returns [depth, feature] directions, those that stand in where the axis's source is absent,
        and that source.
        """
        additive, depth = self.additive, depth_for(len(self.rows))
        directions, stand_ins = np.zeros((2, depth, len(additive.owner)))
        routed = np.zeros(depth, dtype=np.intp)
        importance = self._usual[sources] * axis_shares
        for level in range(depth):
            best = int(importance.argmax())
            importance[best] /= 2
            axis, routed[level] = self._axes[best], sources[best]
            # A trace of the prediction orders the donors that tie on the axis.
            directions[level] = axis + 0.002 * additive.coefficients[:, 0]
            others = (additive.owner != routed[level]).nonzero()[0]
            noisy = (additive.covariance + ROUTE_NOISE * additive.own_covariance)[others][:, others]
            stand_ins[level, others] = inverse(noisy) @ (additive.covariance[others] @ axis)
        return directions, stand_ins, routed

    def find(
        self, features: Floats, present: Bools, weights: Floats | None, own: Ints | None
    ) -> Neighbours:
        """Find each row's neighbours, under its own [row, source] `weights` or the usual ones."""
        weights = (self._usual if weights is None else weights) * present
        routes = self._directions @ features.T
        routes += (self._stand_ins @ features.T) * ~present.T[self._routed]
        coordinates = features @ self._axes.T
        return self._index.nearest(
            coordinates, weights.take(self._compared, axis=1), routes.round(6), own
        )


def softness(neighbours: Neighbours) -> float:
    """Return what is added to squared distances, so that no neighbour takes all the weight."""
    nearest = np.sort(neighbours.distances[:, 0])
    usual, mean = nearest[len(nearest) // 2], neighbours.distances.mean()
    return float(SOFTEST_DISTANCE * usual + 1e-3 * mean + 1e-6)


def weightings(neighbours: Neighbours, soft: float) -> Floats:
    """Return [row, weighting, neighbour] weights that sum to one."""
    logs = np.log(neighbours.distances + soft, dtype=np.float32)
    weights = np.exp(-NEARNESS_POWERS[:, None, None] * logs).astype(float)
    weights /= np.einsum("wnk->wn", weights)[:, :, None]
    return np.asarray(weights.transpose(1, 0, 2))
