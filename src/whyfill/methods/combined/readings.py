"""TIME in the combined method: the readings on either side of a row in its series."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations.time_order import Timeline

LONGEST_REHEARSED_RUN = 48
# Readings are trusted by how far away they are, in bands that each span this factor.
BAND_FACTOR = 2.5
BANDS = 5


@dataclass(frozen=True, eq=False)
class Readings:
    """[side, row] arrays for the previous and the next reading; NaN and -1 where there is none.

    `beyond` holds the readings one further out, and `table` all the [column, row] values.
    """

    table: Floats
    rows: Ints
    values: Floats
    beyond: Floats
    distances: Floats

    def part(self, rows: slice) -> Readings:
        sides = (self.rows, self.values, self.beyond, self.distances)
        return Readings(self.table, *(side[:, rows] for side in sides))  # type: ignore[arg-type]

    @property
    def found(self) -> Bools:
        return np.asarray((self.rows >= 0).any(axis=0))

    @property
    def weights(self) -> Floats:
        """Linear interpolation's weights, or all on the one side that has a reading."""
        nearness = np.nan_to_num(1 / (self.distances + 1e-9))
        return np.asarray(nearness / np.maximum(nearness.sum(axis=0), 1e-300))

    @property
    def reach(self) -> Floats:
        """The distance that sets an interpolation's variance, were the series a random walk."""
        return np.asarray(np.nansum(self.distances * self.weights**2, axis=0))

    def bands(self, usual_reach: float) -> Ints:
        """Number the rows by reach; those with one side only come after those with two."""
        octave = np.log(np.maximum(self.reach / usual_reach, 1)) / np.log(BAND_FACTOR)
        band = np.minimum(np.floor(octave + 0.4), BANDS - 1).astype(np.intp)
        return np.asarray(band + BANDS * (self.rows < 0).any(axis=0))


def read_around(
    timeline: Timeline, table: Floats, target: Floats, rows: Ints, skip: Ints | None = None
) -> Readings:
    """Find the readings of the `target` values around `rows`, passing over `skip` of them."""
    skip = np.zeros((2, len(rows)), dtype=np.intp) if skip is None else skip
    both = timeline.around(target, np.tile(rows, 2), np.hstack([skip, skip + 1]))
    near, far = both[:, : len(rows)], both[:, len(rows) :]
    values = np.where(near >= 0, target[near], np.nan)
    distances = np.where(near >= 0, np.abs(timeline.moments[near] - timeline.moments[rows]), np.nan)
    return Readings(table, near, values, np.where(far >= 0, target[far], values), distances)


def rehearsed_skips(count: int, rng: np.random.Generator) -> Ints:
    """Return [side, 4 × count] skips: gaps as they are, short runs, long runs, and series' ends."""
    long = np.exp(rng.uniform(0, np.log(LONGEST_REHEARSED_RUN), (2, 2 * count))).astype(np.intp) - 1
    long[rng.integers(2, size=count), count + np.arange(count)] = np.iinfo(np.int32).max
    return np.hstack([np.zeros((2, count), dtype=np.intp), rng.integers(0, 4, (2, count)), long])
