"""Every metric that SciPy's `cdist` knows by name."""

import numpy as np
import pytest
from cases import MLMS, assert_same, assert_sound, each, fitted, outputs, targets
from scipy.spatial.distance import cdist
from sklearn.base import clone

from mlm_nbdev import MLMClassifier

BOOLEAN = ("dice", "hamming", "jaccard", "rogerstanimoto", "russellrao")
BOOLEAN += ("sokalsneath", "yule")
REAL = ("braycurtis", "canberra", "chebyshev", "cityblock", "correlation", "cosine")
REAL += ("euclidean", "jensenshannon", "mahalanobis", "minkowski", "seuclidean")
REAL += ("sqeuclidean",)
SQUARES = ("cosine", "correlation", "sqeuclidean", "hamming", "russellrao")


def rows_for(metric):
    X = np.random.default_rng(0).random((100, 16 if metric in BOOLEAN else 4))
    return X.round() if metric in BOOLEAN else X


@each(MLMS)
@pytest.mark.parametrize("metric", BOOLEAN + REAL)
def test_a_prediction_does_not_depend_on_its_batch(model, metric):
    X, queries = np.split(rows_for(metric), [80])
    model = fitted(clone(model).set_params(metric=metric), X, targets(model, X))
    assert_sound(model, queries)
    first = {name: values[:1] for name, values in outputs(model, queries).items()}
    assert_same(outputs(model, queries[:1]), first)


@pytest.mark.parametrize("metric", BOOLEAN + REAL)
@pytest.mark.parametrize("n_references", [12, 30])
def test_the_fit_is_equation_2_with_scipys_distances(metric, n_references):
    X = rows_for(metric)[:80]
    model = MLMClassifier(references=np.arange(n_references), alpha=0, metric=metric)
    y = targets(model, X)
    frozen = {
        "mahalanobis": {"VI": np.linalg.inv(np.cov(X.T))},
        "seuclidean": {"V": X.var(axis=0, ddof=1)},
    }
    D = cdist(X, X[:n_references], metric, **frozen.get(metric, {}))
    D = np.sqrt(D * (D > 1e-14)) if metric in SQUARES else D
    Delta = cdist(np.eye(3)[y], np.eye(3))
    expected = D @ np.linalg.lstsq(D, Delta, rcond=1e-10)[0]
    np.testing.assert_allclose(
        model.fit(X, y).predict_distances(X), expected, atol=1e-4
    )


@each(MLMS)
@pytest.mark.parametrize("metric", ["mahalanobis", "seuclidean", "learned"])
def test_a_metric_that_scales_the_features_ignores_their_units(model, metric):
    X, queries = np.split(rows_for(metric), [80])
    model, units = clone(model).set_params(metric=metric), [1e-6, 1, 1e6, 3]
    y = targets(model, X)
    expected = outputs(fitted(model, X, y), queries)
    assert_same(outputs(fitted(model, X * units, y), queries * units), expected, 1e-3)


@each(MLMS)
@pytest.mark.parametrize("metric", ["mahalanobis", "seuclidean", "learned"])
def test_a_constant_feature_is_not_divided_by_its_spread(model, metric):
    X = np.insert(rows_for(metric), 1, 0.1, axis=1)
    y = targets(model, X)
    model = fitted(clone(model).set_params(metric=metric), X, y)
    assert_sound(model, X)
    assert model.score(X, y) > 0.55


@each(MLMS)
def test_an_undefined_distance_is_an_error(model):
    X = rows_for("jensenshannon")
    y = targets(model, X)
    model = fitted(clone(model).set_params(metric="jensenshannon"), X, y)
    X[0] = 0  # is no distribution
    with pytest.raises(ValueError, match="jensenshannon"):
        model.predict(X)
    with pytest.raises(ValueError, match="jensenshannon"):
        model.fit(X, y)
