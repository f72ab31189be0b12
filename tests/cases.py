"""The estimators, data and comparisons that the contract tests share."""

import numpy as np
import pytest
from sklearn.base import clone, is_regressor

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier, SRKNNClassifier

METHODS = (
    *("predict", "predict_proba", "decision_function"),
    *("predict_interval", "predict_distances", "predict_k", "novelty"),
)
SELECTORS = ("maximin", "kmeans", "forward")

MLMS = [MLMClassifier(), MLMRegressor(), ONMLMClassifier()]
DEFAULTS = [*MLMS, SRKNNClassifier()]
# Settings that take another path through the code than the defaults do.
MLM_VARIANTS = [
    MLMClassifier(alpha=0),
    MLMRegressor(alpha=0, n_anchors=None),
    ONMLMClassifier(n_neighbors=2, alpha="auto"),
    *(
        MLMClassifier(references=name, n_references=0.4, random_state=0)
        for name in SELECTORS
    ),
    MLMRegressor(references="forward", n_references=0.4, alpha=0, random_state=0),
    MLMClassifier(metric="learned", random_state=0),
    MLMRegressor(metric="learned", random_state=0),
    MLMClassifier(metric="chebyshev"),
    MLMClassifier(metric="euclidean"),
    MLMRegressor(metric="euclidean"),
]
ALL_MLMS = MLMS + MLM_VARIANTS
EVERY = [*DEFAULTS, *MLM_VARIANTS, SRKNNClassifier(mu=0, weights="uniform")]
CLASSIFIERS = [model for model in EVERY if not is_regressor(model)]
REGRESSORS = [model for model in EVERY if is_regressor(model)]


def each(models):
    """Run a test for each of `models`, which it must clone before fitting."""
    return pytest.mark.parametrize(
        "model", models, ids=lambda model: "".join(repr(model).split())
    )


def problem(model, rows=60, features=3, seed=0):
    """Return `X, y` for `model`, and 25 queries.

    Every number is a multiple of 1/1024, so that it is exact in float32 and after
    an offset of 1e9.
    """
    rng = np.random.default_rng(seed)
    X = np.round(1024 * rng.standard_normal((rows + 25, features))) / 1024
    X, queries = X[:rows], X[rows:]
    return X, targets(model, X, seed), queries


def targets(model, X, seed=0):
    """Noisy numbers for a regressor; for a classifier, their thirds as 0, 1, 2."""
    noise = np.random.default_rng(seed + 1).standard_normal(len(X))
    y = np.round(1024 * (X[:, 0] + np.sin(X[:, -1]) + 0.2 * noise)) / 1024
    return y if is_regressor(model) else np.digitize(y, np.quantile(y, [1 / 3, 2 / 3]))


def fitted(model, X, y, **kwargs):
    return clone(model).fit(X, y, **kwargs)


def outputs(model, queries):
    """What each prediction method of `model` returns, by name."""
    names = [name for name in METHODS if hasattr(model, name)]
    return {name: getattr(model, name)(queries) for name in names}


def answers(model, X, y, queries, **kwargs):
    return outputs(fitted(model, X, y, **kwargs), queries)


def assert_same(actual, expected, tolerance=1e-5):
    """Compare two results of `outputs`: labels exactly, and numbers closely."""
    for name, values in expected.items():
        assert np.shape(actual[name]) == values.shape, name
        if values.dtype.kind == "f":
            assert np.isfinite(values).all(), name
            np.testing.assert_allclose(
                actual[name], values, rtol=tolerance, atol=tolerance, err_msg=name
            )
        else:
            np.testing.assert_array_equal(actual[name], values, err_msg=name)


def assert_sound(model, queries):
    """Predictions are finite, and the methods agree with each other."""
    results = outputs(model, queries)
    for name, values in results.items():
        assert len(values) == len(queries), name
        assert values.dtype.kind != "f" or np.isfinite(values).all(), name
    if is_regressor(model):
        interval = results["predict_interval"]
        assert (interval[..., 0] <= interval[..., 1]).all()
    else:
        shares = results["predict_proba"]
        assert (shares >= 0).all()
        np.testing.assert_allclose(shares.sum(axis=1), 1)
        np.testing.assert_array_equal(
            model.classes_[shares.argmax(axis=1)], results["predict"]
        )
