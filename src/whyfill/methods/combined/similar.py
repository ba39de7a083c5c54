"""SIMILAR for one target: which sources count, by how much, and the donors that have it."""

from __future__ import annotations

import numpy as np

from whyfill.arrays import Bools, Floats, Ints, inverse
from whyfill.methods.combined.additive import Additive
from whyfill.methods.combined.donors import Completed, SourceFeatures
from whyfill.methods.combined.neighbours import DonorIndex, Neighbours, depth_for

FEWEST_DONORS = 20
EFFECT_WEIGHT, LONE_WEIGHT, BASE_WEIGHT = 0.75, 0.25, 0.002
MOST_COMPARED_SOURCES = 12
MOST_AXES = 8
# A donor's gap adds this share of its variance to the squared distance.
DOUBT_WEIGHT = 0.3
# Neighbours are weighed twice, nearly alike and mostly by nearness, by these powers of distance.
NEARNESS_POWERS = np.array([0.3, 2.2])
SOFTEST_DISTANCE = 0.1
# A row is routed as if its other sources had this much noise, as some of them may be absent too.
ROUTE_NOISE = 0.1


class SimilarRows:
    """The donors that have the target, searchable by the sources that a row has.

    Attributes:
        rows: Those donors' positions among all donors.
        features: Every donor's values of the sources.
    """

    def __init__(
        self, additive: Additive, is_level: Bools, rows: Ints, completed: Completed, span: Ints
    ) -> None:
        """`span` picks the sources' features out of the `completed` ones."""
        self.additive, self.rows = additive, rows
        self.features = SourceFeatures(completed.features, span)
        self._usual = self.weights(additive.coefficients.T).sum(axis=0)
        self._usual -= (len(additive.variance) - 1) * self._least_weights()
        self._compared = np.sort(np.argsort(-self._usual, kind="stable")[:MOST_COMPARED_SOURCES])
        self._axes, axis_owner = _axes(additive, self._compared, is_level)
        variances = np.einsum("af,af->a", self._axes @ additive.covariance, self._axes)
        totals = np.bincount(axis_owner, variances)[axis_owner]
        self._axes /= np.sqrt(np.maximum(totals, 0.05))[:, None]
        self._directions, self._stand_ins, self._routed = self._routes(
            self._compared[axis_owner], variances / totals
        )
        doubt = np.bincount(axis_owner, np.square(self._axes) @ completed.doubt[span])
        # The index holds no reference back to this object, so both are freed without a collection.
        features, axes = self.features, self._axes
        columns = np.array(additive.sources)[self._compared]
        gap_distances = DOUBT_WEIGHT * doubt.astype(np.float32)[:, None]

        def locate(donors: Ints) -> tuple[Floats, Floats]:
            among_all = rows.take(donors)
            gaps = completed.gaps.take(among_all, axis=0).T[columns]
            return features.along(axes, among_all), gaps * gap_distances

        self._index = DonorIndex(locate, axis_owner, features.along(self._directions, rows))

    def release(self) -> None:
        """Let go of what searching has built up. It is built again when needed."""
        self._index.release()
        self.features.release()

    def weights(self, coefficients: Floats) -> Floats:
        """From a number's [row, feature] coefficients, the [row, source] weights in a distance."""
        additive = self.additive
        effects = (coefficients @ additive.own_covariance) * coefficients
        shares = effects @ additive.membership / additive.variance.sum()
        return np.asarray(EFFECT_WEIGHT * np.minimum(shares, 1) + self._least_weights())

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
            importance[best] /= 4
            axis, routed[level] = self._axes[best], sources[best]
            # A trace of the prediction orders the donors that tie on the axis.
            directions[level] = axis + 0.02 * additive.coefficients[:, 0]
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


def _axes(additive: Additive, compared: Ints, is_level: Bools) -> tuple[Floats, Ints]:
    """Return [axis, feature] directions to compare rows in, and their places in `compared`.

    A number has its line. A label has all its features, or the directions in which they and their
    effects vary most.
    """
    widths = np.where(is_level, np.minimum(additive.widths, MOST_AXES), 1)[compared]
    axes, first = np.zeros((widths.sum(), len(additive.owner))), 0
    for source, width in zip(compared.tolist(), widths.tolist(), strict=True):
        start, features = additive.starts[source], additive.widths[source]
        if is_level[source] and features > width:
            own = slice(start, start + features)
            covariance, cross = additive.covariance[own, own], additive.cross[own]
            effects = cross @ cross.T
            spread = covariance + effects * (covariance.trace() / max(effects.trace(), 1e-300))
            axes[first : first + width, own] = np.linalg.eigh(spread)[1][:, -width:].T
        else:
            axes[range(first, first + width), range(start, start + width)] = 1
        first += width
    return axes, np.arange(len(compared)).repeat(widths)


def softness(neighbours: Neighbours) -> float:
    """Return what is added to squared distances, so that no neighbour takes all the weight."""
    nearest = np.sort(neighbours.distances[:, 0])
    usual, mean = nearest[len(nearest) // 2], neighbours.distances.mean()
    return float(SOFTEST_DISTANCE * usual + 1e-3 * mean + 1e-6)


def weightings(neighbours: Neighbours, soft: float) -> Floats:
    """Return [row, weighting, neighbour] weights that sum to one."""
    logs = np.log(neighbours.distances + soft)
    weights = np.exp(-NEARNESS_POWERS[:, None, None] * logs)
    weights /= np.einsum("wnk->wn", weights)[:, :, None]
    return np.asarray(weights.transpose(1, 0, 2))
