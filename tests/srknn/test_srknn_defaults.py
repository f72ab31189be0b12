"""On awkward data the defaults come near 5-NN or beat it, with honest probabilities."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from mlm_nbdev import SRKNNClassifier, SRKNNRegressor
from mlm_nbdev.srknn import fit, left_out

N_TRAIN, N_TEST = 600, 1500


def weekdays(rng, n):
    X = rng.integers(7, size=(n, 1))
    return X, np.array([1, -1, 2, -1, 1, 2, -2])[X[:, 0]] + 0.5 * rng.normal(size=n)


def parity(rng, n):
    X = rng.integers(2, size=(n, 5))
    return X, (X.sum(axis=1) % 2 ^ (rng.random(n) < 0.02)) - 0.5


def counts(rng, n):
    X = rng.poisson(2, size=(n, 3))
    return X, np.sin(2 * X[:, 0]) + 0.3 * (X[:, 1] - 2) + 0.5 * rng.normal(size=n)


def trend(rng, n, noise=0.5):
    X = rng.normal(size=(n, 5))
    return X, X[:, 0] + np.sin(2 * X[:, 1]) + noise * rng.normal(size=n)


def waves(rng, n):
    X = rng.uniform(0, 100, size=(n, 1))
    return X, np.sin(X[:, 0]) + 0.4 * rng.normal(size=n)


def far_clusters(rng, n):
    X, y = waves(rng, n)
    X, y = X / 4, np.sin(X[:, 0] / 2) + 0.4 * rng.normal(size=n)
    return np.c_[X, 1e6 * rng.integers(3, size=n)], y


def heavy_tail(rng, n):
    X = rng.lognormal(sigma=3, size=(n, 1))
    return X, np.sin(6 * np.log(X[:, 0])) + 0.2 * rng.normal(size=n)


def fill_values(rng, n):
    X, y = trend(rng, n)
    X[rng.random(n) < 0.6, 2] = 1e20
    return X, y


def imbalanced(rng, n):
    rare = rng.random(n) < 0.04
    return rng.normal(size=(n, 4)) + 1.5 * rare[:, None], rare - 0.5


def wide(rng, n):
    y = rng.integers(2, size=n) - 0.5
    return rng.normal(size=(n, 300)) + 0.3 * y[:, None], y


def assert_near_5nn(X, y, queries, truth, **metadata):
    """Check both estimators; the classes are the signs of the targets."""
    model = SRKNNRegressor().fit(X, y, **metadata)
    peer = KNeighborsRegressor(algorithm="kd_tree").fit(X, y)
    assert model.score(queries, truth) > peer.score(queries, truth) - 0.03
    model = SRKNNClassifier().fit(X, y > 0, **metadata)
    peer = KNeighborsClassifier(algorithm="kd_tree").fit(X, y > 0)
    accuracy = model.score(queries, truth > 0)
    assert accuracy > peer.score(queries, truth > 0) - 0.02
    probabilities = model.predict_proba(queries)
    assert probabilities.min() > 0
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.07)
    np.testing.assert_array_equal(probabilities.argmax(axis=1), model.predict(queries))


def split(family, n_train=N_TRAIN):
    X, y = family(np.random.default_rng(0), n_train + N_TEST)
    return X[:n_train], y[:n_train], X[n_train:], y[n_train:]


@pytest.mark.parametrize(
    "family",
    [weekdays, parity, counts, waves, far_clusters, heavy_tail, fill_values],
)
def test_families(family):
    assert_near_5nn(*split(family))


def test_a_rare_class():
    assert_near_5nn(*split(imbalanced, n_train=2500))  # a hundred rare rows


def test_more_features_than_rows():
    assert_near_5nn(*split(wide, n_train=100))


@pytest.mark.parametrize("family", [weekdays, counts, waves])
def test_beyond_every_size_limit(family, monkeypatch):
    monkeypatch.setattr(fit, "MAX_SOLVED", 300)
    monkeypatch.setattr(fit, "MAX_VALIDATION", 150)
    monkeypatch.setattr(left_out, "MAX_TESTED", 300)
    assert_near_5nn(*split(family))


@pytest.mark.parametrize(
    ("copies", "jitter"), [(2, 0), (100, 0), (2, 0.01), (10, 1e-6)]
)
def test_replicates(copies, jitter):
    X, y, queries, truth = split(lambda rng, n: trend(rng, n, noise=1), n_train=200)
    source = np.arange(200).repeat(copies)
    rows = np.random.default_rng(1).normal(X[source], jitter)
    for groups in None, source if jitter else None:
        assert_near_5nn(rows, y[source], queries, truth, groups=groups)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_seen_input_gets_its_own_rate(dtype):
    flag = np.arange(5000) % 2
    model = SRKNNClassifier().fit(0.1 + flag[:, None], flag ^ (np.arange(5000) < 100))
    found = model.predict_proba(np.array([[0.1], [1.1]], dtype))[:, 1]
    np.testing.assert_allclose(found, [0.02, 0.98], atol=0.003)
