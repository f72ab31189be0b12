"""Several labels for each row."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.model_selection import cross_val_predict

from mlm_nbdev import MLMClassifier, ONMLMClassifier, loo_predict


def labelled(n_rows, seed):
    """Rows, labels and true chances: common, curved, rare, idle, never, always."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n_rows, 4))
    a, b, c, _ = X.T
    P = expit(
        np.c_[
            3 * a, 3 - 2 * (a**2 + b**2), 2 * c - 5, 0 * a - 1, 0 * a - 99, 0 * a + 99
        ]
    )
    return X, 1 * (rng.random(P.shape) < P), P


@pytest.mark.parametrize("n_rows", [450, 1500])
def test_each_label_gets_about_its_true_probability(n_rows, small_limits):
    (X, Y, _), (queries, _, true) = labelled(n_rows, 0), labelled(2000, 1)
    model = MLMClassifier().fit(X, Y)
    P = model.predict_proba(queries)
    assert (abs(P - true).mean(axis=0) < [0.08, 0.09, 0.03, 0.06, 0.01, 0.01]).all()
    assert np.array_equal(model.predict(queries), P > 0.5)
    assert np.array_equal(model.decision_function(queries) > 0, P > 0.5)


def test_the_papers_form_is_equation_two():
    X, Y, _ = labelled(50, 0)
    literal = cdist(X[40:], X[:40]) @ np.linalg.solve(cdist(X[:40], X[:40]), 1 - Y[:40])
    found = MLMClassifier(alpha=0).fit(X[:40], Y[:40]).predict_distances(X[40:])
    assert found == pytest.approx(literal, abs=1e-8)


@pytest.mark.parametrize(
    "convert", [np.ndarray.tolist, pd.DataFrame, sparse.csr_array, np.bool_, np.float32]
)
def test_any_form_of_the_labels_in_one_fit_or_in_batches(convert):
    X, Y, _ = labelled(80, 0)
    expected = MLMClassifier(metric="euclidean").fit(X, Y).predict_proba(X)
    stream = MLMClassifier(metric="euclidean").partial_fit(X[:30], convert(Y[:30]))
    stream.partial_fit(X[30:], convert(Y[30:]))
    for model in stream, MLMClassifier(metric="euclidean").fit(X, convert(Y)):
        assert model.predict_proba(X) == pytest.approx(expected)


@pytest.mark.parametrize(
    "settings", [{}, {"metric": "learned"}, {"references": "forward"}]
)
def test_left_out_labels_are_as_good_as_cross_validated_ones(settings):
    (X, Y, _), model = labelled(200, 0), MLMClassifier(**settings)
    refitted = cross_val_predict(model, X, Y, cv=4)
    assert np.mean(loo_predict(model, X, Y) == Y) == pytest.approx(
        np.mean(refitted == Y), abs=0.025
    )


def test_what_is_no_set_of_labels_is_refused():
    X, Y, _ = labelled(20, 0)
    with pytest.raises(ValueError, match="MultiOutputClassifier"):
        MLMClassifier().fit(X, Y + np.eye(20, 6))
    with pytest.raises(ValueError, match="class_weight"):
        MLMClassifier(class_weight="balanced").fit(X, Y)
    with pytest.raises(ValueError, match="1d array"):
        ONMLMClassifier().fit(X, Y)
    model = MLMClassifier().fit(X, Y)
    with pytest.raises(ValueError, match="every batch"):
        model.partial_fit(X, Y[:, 0])
    assert model.fit(X, Y[:, 0]).predict(X).shape == (20,)
