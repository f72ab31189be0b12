"""On data of many kinds, each default is near the better of 5-NN and a linear model,
and its probabilities and intervals are honest."""

import numpy as np
import pytest
from cases import DEFAULTS, each, fitted
from sklearn.base import is_regressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from mlm_nbdev import ONMLMClassifier, SRKNNClassifier

N_QUERIES = 2000


def discrete(rng, n):
    X = rng.integers(4, size=(n, 2))
    return X, rng.normal(size=(4, 4))[X[:, 0], X[:, 1]] + 0.3 * rng.normal(size=n)


def mixed(rng, n):
    X = np.c_[rng.normal(size=(n, 2)), rng.integers(2, size=(n, 3))]
    return X, X[:, 0] * (2 * X[:, 2] - 1) + X[:, 3] + 0.3 * rng.normal(size=n)


def clustered(rng, n):
    cluster = rng.integers(12, size=n)
    X = 5 * rng.normal(size=(12, 4))[cluster] + 0.3 * rng.normal(size=(n, 4))
    return X, rng.normal(size=12)[cluster] + 0.3 * rng.normal(size=n)


def replicated(rng, n):
    X = rng.normal(size=(n, 4))
    y = X[:, 0] + 0.7 * rng.normal(size=n)
    source = np.r_[np.arange(n - N_QUERIES) // 3, n - N_QUERIES : n]
    return X[source] + 0.003 * rng.normal(size=X.shape), y[source]


def periodic(rng, n):
    X = rng.uniform(0, 12, (n, 1))
    return X, np.sin(2 * np.pi * X[:, 0]) + 0.3 * rng.normal(size=n)


def heavy_tailed(rng, n):
    X = rng.standard_t(3, (n, 3))
    return X, np.tanh(X[:, 0]) + np.tanh(X[:, 1]) + 0.3 * rng.standard_t(3, n)


def imbalanced(rng, n):
    X = rng.normal(size=(n, 4))
    return X, np.maximum(0, X[:, 0] + X[:, 1] + 0.5 * rng.normal(size=n) - 2.2)


def wide(rng, n):
    factors = rng.normal(size=(n, 3))
    X = factors @ rng.normal(size=(3, 300)) + rng.normal(size=(n, 300))
    return X, factors[:, 0] + 0.5 * rng.normal(size=n)


FAMILIES = [
    discrete,
    mixed,
    clustered,
    replicated,
    periodic,
    heavy_tailed,
    imbalanced,
    wide,
]


def peers(regression):
    if regression:
        return KNeighborsRegressor(5), RidgeCV(np.logspace(-2, 4, 7))
    return KNeighborsClassifier(5), LogisticRegression(C=0.1)


@each(DEFAULTS)
@pytest.mark.parametrize("family", FAMILIES)
# Under the lowered limits these lie on both sides of the pilot, of the last size at
# which every row is a reference, and of the sample.
@pytest.mark.parametrize(
    "n_rows", [280, 450, 900, pytest.param(1500, marks=pytest.mark.slow)]
)
def test_near_the_best_simple_peer(model, family, n_rows, small_limits):
    X, y = family(np.random.default_rng(n_rows), n_rows + N_QUERIES)
    regression = is_regressor(model)
    y = y if regression else y > np.median(y)
    (X, X_new), (y, y_new) = np.split(X, [n_rows]), np.split(y, [n_rows])
    best = max(peer.fit(X, y).score(X_new, y_new) for peer in peers(regression))
    model = fitted(model, X, y)
    score = model.score(X_new, y_new)
    # A vote of neighbours, and a model of a few references, cannot match a true line.
    margin = 0.06 if isinstance(model, ONMLMClassifier | SRKNNClassifier) else 0.04
    assert score > best - max(margin, 0.15 * (1 - best))
    # Four standard errors of a share that is estimated from the training rows.
    slack = 4 * np.sqrt(0.1 / min(n_rows, 300))
    if regression:
        low, high = model.predict_interval(X_new).T
        # Many targets may lie on an end, as zeros do.
        assert np.mean((low <= y_new) & (y_new <= high)) > 0.9 - slack
        assert np.mean((low < y_new) & (y_new < high)) < 0.9 + slack
    else:
        slack *= np.sqrt(max(1, score * (1 - score) / 0.1))  # a share nearer a half
        assert model.predict_proba(X_new).max(axis=1).mean() == pytest.approx(
            score, abs=slack
        )
