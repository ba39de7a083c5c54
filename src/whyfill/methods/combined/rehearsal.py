"""Fitted rows put to a predictor as if their target were missing, to calibrate and to judge it."""

from __future__ import annotations

import numpy as np

from whyfill.arrays import Floats
from whyfill.methods.combined.donors import Donors
from whyfill.methods.combined.query import Context, HeldOut, Query
from whyfill.methods.combined.readings import read_around, rehearsed_skips

REHEARSED_ROWS = 600
# A source absent this much more often beside the target's gaps than elsewhere goes missing with it.
MISSING_TOGETHER = 0.3


def rehearse(
    context: Context, donors: Donors, rng: np.random.Generator, *, timed: bool, runs: bool
) -> Query:
    """With `runs`, readings are also taken from further off, as in a run of gaps."""
    target, sources = context.target, list(context.additive.sources)
    has = ~np.isnan(donors.values[target])
    rows = np.flatnonzero(has)[:REHEARSED_ROWS]
    values = donors.values.take(rows, axis=1)
    beside_gaps = donors.values[
        np.ix_(np.array(sources, np.intp), np.flatnonzero(~has)[:REHEARSED_ROWS])
    ]
    given = _like_the_gaps(values[sources], beside_gaps, rng)
    readings = None
    if timed and (history := donors.history):
        skips = rehearsed_skips(len(rows), rng) if runs else np.zeros((2, len(rows)), dtype=np.intp)
        if runs and context.column.is_label:
            rounds = rng.choice(4, len(rows), p=[0.6, 0.15, 0.15, 0.1])
            skips = skips[:, rounds * len(rows) + np.arange(len(rows))]
        places = np.tile(history.rows[rows], skips.shape[1] // len(rows))
        series = context.column.tamed(history.values[target])
        readings = read_around(history.timeline, history.values, series, places, skips)
    return Query(given, readings=readings, held_out=HeldOut(np.arange(len(rows)), values))


def _like_the_gaps(given: Floats, beside_gaps: Floats, rng: np.random.Generator) -> Floats:
    """Blank the sources that go missing with the target, as often as they do."""
    if beside_gaps.shape[1] < 20:
        return given
    absent = np.isnan(beside_gaps)
    together = absent.mean(axis=1) - np.isnan(given).mean(axis=1) > MISSING_TOGETHER
    if together.any():
        borrowed = absent[:, rng.integers(absent.shape[1], size=given.shape[1])]
        given[borrowed & together[:, None]] = np.nan
    return given
