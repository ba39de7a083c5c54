"""The numerical shortcuts give what the plain computation gives."""

import numpy as np
import pytest

from tests.combined.planted import generator
from whyfill.covariance import estimate_covariance
from whyfill.methods.combined import neighbours
from whyfill.methods.combined.additive import Additive


@pytest.mark.parametrize("rows", [6, 200])
@pytest.mark.parametrize("widths", [[1, 4, 2, 4], [3, 20, 1, 30]])
def test_solving_only_the_absent_block_equals_solving_the_present_one(widths, rows):
    rng, size = generator(), sum(widths)
    covariance = np.cov(rng.normal(size=(size, size)) @ rng.normal(size=(size, 300)))
    unused = np.empty(0)
    additive = Additive((0, 1, 2, 3), np.array(widths), unused, covariance, *[unused] * 3, 300)
    present, right = rng.random((rows, 4)) < 0.6, rng.normal(size=(rows, 2, size))
    for has, given, solved in zip(present, right, additive.solve(present, right), strict=True):
        kept = has.repeat(widths)
        expected = np.zeros_like(given)
        expected[:, kept] = np.linalg.solve(covariance[np.ix_(kept, kept)], given[:, kept].T).T
        np.testing.assert_allclose(solved, expected, rtol=1e-5, atol=1e-7)


def search(donors, rows, weights, own=None, depth=0):
    terms = [neighbours.donor_terms(axis[None], np.zeros(len(donors))) for axis in donors.T]
    index = neighbours.DonorIndex(terms, np.arange(len(donors)), donors.T[:depth])
    return index.nearest(rows, weights, rows.T[:depth], own)


def test_neighbours_are_the_nearest_under_each_rows_weights():
    rng = generator()
    donors, rows, weights = rng.normal(size=(150, 3)), rng.normal(size=(50, 3)), rng.random((50, 3))
    squares = (weights[:, None] * (rows[:, None] - donors) ** 2).sum(axis=2)
    expected = np.sort(squares / weights.sum(axis=1, keepdims=True))[:, : neighbours.NEIGHBOURS]
    np.testing.assert_allclose(search(donors, rows, weights).distances, expected, atol=5e-3)


def test_a_row_never_meets_itself_and_its_neighbours_do_not_depend_on_its_batch():
    donors = generator().normal(size=(2000, 3)).round(1)
    own, weights = np.arange(100), np.ones((100, 3))
    together = search(donors, donors[own], weights, own)
    assert not (together.donors == own[:, None]).any()
    for at in (0, 37, 99):
        alone = search(donors, donors[[at]], weights[:1], own[[at]])
        np.testing.assert_array_equal(alone.donors[0], together.donors[at])
        np.testing.assert_array_equal(alone.distances[0], together.distances[at])


def test_leaves_searched_together_give_what_each_row_finds_alone(monkeypatch):
    monkeypatch.setattr(neighbours, "DISTANCES_AT_ONCE", 1)
    monkeypatch.setattr(neighbours, "LEAVES_AT_ONCE", 3)
    rng = generator()
    donors, rows = rng.normal(size=(2000, 3)), rng.normal(1, 1, size=(90, 3))
    weights = rng.random((90, 3))
    together = search(donors, rows, weights, depth=3)
    alone = [search(donors, rows[[at]], weights[[at]], depth=3).donors[0] for at in range(90)]
    np.testing.assert_array_equal(together.donors, alone)


def test_the_covariance_is_the_same_in_bands_of_any_width(monkeypatch):
    rng = generator()
    edges, present = np.array([0, 1, 4, 6, 11, 12]), rng.random((5, 400)) < 0.8
    values = rng.normal(size=(400, 12)) @ rng.normal(size=(12, 12))
    features = (values * present.repeat(np.diff(edges), axis=0).T).astype(np.float32)

    def estimated():
        ridge = np.full(12, 0.1)
        return estimate_covariance(features.copy(), present, edges, ridge, generator(), rounds=4)

    whole = estimated()
    monkeypatch.setattr("whyfill.covariance.BAND", 3)
    np.testing.assert_allclose(estimated().covariance, whole.covariance, atol=1e-3)


def test_the_covariance_is_recovered_when_gaps_depend_on_another_column():
    rng = generator()
    planted = np.array([[1, 0.8, 0.4], [0.8, 1, 0.5], [0.4, 0.5, 1]])
    values = rng.multivariate_normal(np.zeros(3), planted, 6000)
    present = np.ones((3, 6000), dtype=bool)
    present[1], present[2] = values[:, 0] + rng.normal(size=6000) < 0.5, rng.random(6000) < 0.7
    features = (values * present.T).astype(np.float32)
    found = estimate_covariance(features, present, np.arange(4), np.zeros(3), rng, rounds=16)
    assert values[present[1], 1].mean() < -0.25
    np.testing.assert_allclose(found.mean, 0, atol=0.05)
    np.testing.assert_allclose(found.covariance, planted, atol=0.06)
