"""Where the donors lie along each source. Every target's search for similar rows shares this."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Floats, Ints
from whyfill.methods.combined.blocks import LevelBlock
from whyfill.methods.combined.donors import Completed
from whyfill.methods.combined.features import Features
from whyfill.methods.combined.neighbours import donor_terms

MOST_AXES = 4
# A donor's gap adds this share of its variance to the squared distance.
DOUBT_WEIGHT = 0.3


@dataclass(frozen=True, eq=False)
class Placing:
    """A source's [axis, feature] directions, their shares of its variance, and `donor_terms`."""

    axes: Floats
    shares: Floats
    terms: Floats


class Placings:
    """Each source is placed on first use."""

    def __init__(self, features: Features, covariance: Floats, completed: Completed) -> None:
        self._features, self._covariance, self.completed = features, covariance, completed
        self._placed: dict[int, Placing] = {}

    def of(self, source: int) -> Placing:
        if source not in self._placed:
            span, completed = self._features.spans[source], self.completed
            if not isinstance(self._features.blocks[source], LevelBlock):
                # A number is compared along its line alone.
                span = span[:1]
            own = slice(span[0], span[-1] + 1)
            axes = self._axes(span)
            variances = np.einsum("af,af->a", axes @ self._covariance[own, own], axes)
            axes /= np.sqrt(max(variances.sum(), 0.05))
            doubt = np.float32(DOUBT_WEIGHT * (np.square(axes) @ completed.doubt[own]).sum())
            terms = donor_terms(
                axes.astype(np.float32) @ np.ascontiguousarray(completed.features[:, own].T),
                doubt * completed.gaps[source],
            )
            self._placed[source] = Placing(axes, variances / variances.sum(), terms)
        return self._placed[source]

    def _axes(self, span: Ints) -> Floats:
        """Every feature, or of many the directions in which they and their effects vary most."""
        if len(span) <= MOST_AXES:
            return np.eye(len(span))
        rows = self._covariance[span]
        covariance, cross = rows[:, span], np.delete(rows, span, axis=1)
        effects = cross @ cross.T
        spread = covariance + effects * (covariance.trace() / max(effects.trace(), 1e-300))
        return np.array(np.linalg.eigh(spread)[1][:, -MOST_AXES:].T)
