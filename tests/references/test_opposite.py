"""MLM Eq. 6 and Algorithm 1 against their literal forms, on data full of ties."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from mlm_nbdev import ONMLMClassifier, opposite_neighborhood
from mlm_nbdev.estimators.opposite import opposite_references

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def literal(X, y, k, metric="euclidean"):
    named = set()
    for distances, label in zip(cdist(X, X, metric), y, strict=True):
        opponents = sorted(
            np.flatnonzero(y != label), key=lambda j: (distances[j], *X[j], y[j])
        )
        named.update(opponents[:k])
    return np.array(sorted(named), dtype=int)


@seeded
@given(st.integers(0, 2**16), st.integers(1, 6), st.integers(1, 8))
def test_equation_six_on_a_lattice_with_repeats(seed, n_features, k):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(40, n_features)), rng.integers(3, size=40)
    assert np.array_equal(opposite_neighborhood(X, y, k), literal(X, y, k))


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
def test_algorithm_one_uses_the_metric(metric):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((150, 3))
    y = X[:, 0] + 0.3 * rng.standard_normal(150) > 0
    kept = np.setdiff1d(np.arange(150), literal(X, y, 2, metric))
    expected = kept[literal(X[kept], y[kept], 1, metric)]
    model = ONMLMClassifier(n_neighbors=2, metric=metric).fit(X, y)
    assert np.array_equal(model.reference_indices_, expected)


@seeded
@given(st.integers(0, 2**16))
def test_many_sizes_at_once_equal_each_alone_and_lose_no_class(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.standard_normal((30, 2)), rng.geometric(0.5, 30)
    for k, found in enumerate(opposite_references(X, y, range(1, 6)), start=1):
        assert np.array_equal(found, opposite_references(X, y, [k])[0])
        assert set(y[found]) == set(y)
