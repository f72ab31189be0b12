"""The neighbour search against sorting every distance."""

import pickle
import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mlm_nbdev.core.neighbors import NeighborSearch

KINDS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "lattice": lambda rng, shape: rng.integers(0, 3, size=shape),
    "one row": lambda rng, shape: np.ones(shape),
    "far clusters": lambda rng, shape: (
        rng.normal(size=shape) + 1e5 * rng.integers(0, 3, size=(shape[0], 1))
    ),
    "heavy tails": lambda rng, shape: rng.standard_cauchy(size=shape),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n_features", [1, 3, 8, 70])
@pytest.mark.parametrize(("n_points", "k"), [(1, 1), (9, 9), (701, 1), (701, 40)])
def test_equals_a_stable_sort(kind, n_features, n_points, k):
    data = KINDS[kind](np.random.default_rng(0), (n_points + 50, n_features))
    points, X = data[:n_points], data[-100:]
    table = cdist(X, points)
    expected = table.argsort(axis=1, kind="stable")[:, :k]
    search = pickle.loads(pickle.dumps(NeighborSearch(points)))
    distances, indices = search.query(X, k)
    np.testing.assert_array_equal(indices, expected)
    np.testing.assert_allclose(distances, np.sort(table, axis=1)[:, :k], rtol=1e-9)
    np.testing.assert_array_equal(search.query(X[:1], k)[1], expected[:1])


@pytest.mark.parametrize("n_features", [2, 20])
@pytest.mark.parametrize(("unit", "origin"), [(0.1, 0), (0.1, 1e9), (1e-12, 0)])
def test_ties_survive_rounding(n_features, unit, origin):
    points, X = np.random.default_rng(1).integers(0, 4, size=(2, 500, n_features))
    expected = cdist(X, points).argsort(axis=1, kind="stable")[:, :6]
    search = NeighborSearch(points * unit + origin)
    np.testing.assert_array_equal(search.query(X * unit + origin, 6)[1], expected)


def test_a_chain_of_small_steps_is_not_one_tie():
    points = 1e9 + np.spacing(1e9) * np.arange(2000.0)[:, None]
    _, indices = NeighborSearch(points).query(points, 1)
    assert np.abs(indices[:, 0] - np.arange(2000)).max() <= 4


def test_huge_constant_feature_and_remote_query():
    points = np.random.default_rng(2).normal(size=(900, 10))
    padded = np.c_[points, np.full(900, 1e18)]
    search = NeighborSearch(padded)
    expected = cdist(points, points).argsort(axis=1)[:, :3]
    np.testing.assert_array_equal(search.query(padded, 3)[1], expected)
    distances, _ = search.query(np.full((20, 11), 1e60), 3)
    np.testing.assert_allclose(distances, 1e60 * np.sqrt(11))


def test_memory_is_bounded():
    points = np.random.default_rng(3).normal(size=(10_000, 16))
    tracemalloc.start()
    NeighborSearch(points).query(points, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_no_queries_and_bad_k():
    search = NeighborSearch(np.eye(5))
    assert search.query(np.empty((0, 5)), 2)[1].shape == (0, 2)
    with pytest.raises(ValueError, match="from 1 to 5"):
        search.query(np.eye(5), 6)


@pytest.mark.parametrize("n_features", [3, 12])
def test_rows_that_share_a_fill_value_find_each_other(n_features):
    points = np.random.default_rng(4).normal(size=(600, n_features))
    points[:300, 0] = 1e20
    distances, indices = NeighborSearch(points).query(points, 3)
    np.testing.assert_array_equal(indices[:, 0], np.arange(600))
    expected = np.sort(cdist(points, points), axis=1)[:, :3]
    np.testing.assert_allclose(distances, expected, rtol=2e-3)


def test_values_too_large_to_measure_are_refused_by_column():
    huge = np.array([[0, -1e200, 0]])
    with pytest.raises(ValueError, match="Column 1"):
        NeighborSearch(huge)
    with pytest.raises(ValueError, match="Column 1"):
        NeighborSearch(np.eye(3)).query(huge, 1)
