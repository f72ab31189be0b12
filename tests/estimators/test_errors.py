"""Bad input gets an error that names the cause, and nothing is lost."""

import numpy as np
import pandas as pd
import pytest
from cases import DEFAULTS, METHODS, MLMS, assert_same, each, fitted, outputs, problem
from sklearn.base import clone, is_regressor
from sklearn.exceptions import NotFittedError

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier, SRKNNClassifier


def spoilt(A, value):
    A = A.astype(object if isinstance(value, str) else float)
    A.flat[-1] = value
    return A


BAD_X = {
    "nan": (lambda X: spoilt(X, np.nan), "NaN"),
    "infinity": (lambda X: spoilt(X, -np.inf), "infinity"),
    "text": (lambda X: spoilt(X, "red"), "string"),
    "complex": (lambda X: X + 1j, "Complex"),
    "one axis": (lambda X: X[:, 0], "2D"),
    "three axes": (lambda X: X[:, :, None], "dim"),
    "no rows": (lambda X: X[:0], "0 sample"),
    "no features": (lambda X: X[:, :0], "0 feature"),
    "missing": (lambda X: pd.DataFrame(spoilt(X, np.nan), dtype="Float64"), "NaN"),
}
BAD_PARAMETERS = {
    "references": ["best", None, [], [60], [-61], [0.5, 1.5], [[0, 1]]],
    "n_references": [0, -1, 1.5, 0.0, "ten", np.nan],
    "alpha": [-1, "best", None, np.nan, np.inf],
    "metric": ["nearest", None, 2],
    "n_anchors": [0, -1, 2.5, "all"],
    "n_neighbors": [0, -1, 1.5, "best", None],
    "class_weight": ["equal", {0: -1}, {0: np.nan}],
    "rho": [-1, "best", None, np.nan],
    "mu": [-1, "best", None, np.nan],
    "weights": ["best", 2],
}


@each(DEFAULTS)
@pytest.mark.parametrize("fault", BAD_X)
def test_bad_features(model, fault):
    X, y, _ = problem(model)
    spoil, cause = BAD_X[fault]
    if hasattr(model, "metric") and cause in ("NaN", "string"):
        model = clone(model).set_params(metric="euclidean")  # a table may have those
    model = fitted(model, X, y)
    expected = outputs(model, X)
    for method in expected:
        with pytest.raises((ValueError, TypeError), match=cause):
            getattr(model, method)(spoil(X))
    with pytest.raises((ValueError, TypeError), match=cause):
        model.fit(spoil(X), y)
    assert_same(outputs(model, X), expected, 0)


@each(DEFAULTS)
def test_bad_targets(model):
    X, y, _ = problem(model)
    faults = [
        (y[:-1], "inconsistent numbers of samples"),
        (spoilt(y, np.nan), "NaN"),
        (spoilt(y, np.inf), "infinity"),
        (None, "requires y"),
    ]
    if is_regressor(model):
        faults += [(spoilt(y, "red"), "string"), (np.full(len(y), "red"), "string")]
    else:
        faults += [(X[:, 0], "continuous"), (np.c_[y, y], "1d array|0 or 1")]
    for bad, cause in faults:
        with pytest.raises(ValueError, match=cause):
            fitted(model, X, bad)


@each(MLMS)
@pytest.mark.parametrize(
    "weights",
    [
        np.ones(59),
        np.ones((60, 2)),
        np.zeros(60),
        *(spoilt(np.ones(60), value) for value in (-1, np.nan, np.inf)),
    ],
)
def test_bad_weights(model, weights):
    X, y, _ = problem(model)
    with pytest.raises(ValueError, match="weight"):
        fitted(model, X, y, sample_weight=weights)


@pytest.mark.parametrize(
    "kind, name, value",
    [
        (kind, name, value)
        for kind in (MLMClassifier, MLMRegressor, ONMLMClassifier, SRKNNClassifier)
        for name in kind().get_params()
        for value in BAD_PARAMETERS.get(name, [])
    ],
)
def test_bad_parameters(kind, name, value):
    model = kind(**{name: value})
    X, y, _ = problem(model)
    with pytest.raises((ValueError, TypeError), match=name):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


@each(DEFAULTS)
def test_every_method_needs_a_fit_and_the_same_features(model):
    X, y, _ = problem(model)
    for method in filter(lambda name: hasattr(model, name), METHODS):
        with pytest.raises(NotFittedError):
            getattr(clone(model), method)(X)
        with pytest.raises(ValueError, match="2 features"):
            getattr(fitted(model, X, y), method)(X[:, :2])


@pytest.mark.parametrize("confidence", [0, 1, 90, -0.1, np.nan, "high"])
def test_bad_confidence(confidence):
    X, y, _ = problem(MLMRegressor())
    with pytest.raises((ValueError, TypeError), match="confidence"):
        MLMRegressor().fit(X, y).predict_interval(X, confidence=confidence)
