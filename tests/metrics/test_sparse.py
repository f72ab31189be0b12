"""Sparse rows give the model that dense ones would, and stay sparse."""

import pickle
import tracemalloc

import numpy as np
import pytest
from cases import assert_same, each, fitted, outputs, targets
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from mlm_nbdev import (
    MLMClassifier,
    MLMRegressor,
    ONMLMClassifier,
    load,
    loo_predict,
    save,
)


def mostly_zero(n_rows, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, 12)) * (rng.random((n_rows, 12)) < 0.6)
    X[:2], X[2:4] = 0, X[4]
    return X


def documents(n_rows, seed, n_terms=5000):
    """Twenty words for each row, from one of three topics."""
    tastes = np.exp(np.random.default_rng(0).standard_normal((3, n_terms))) / np.arange(
        50, 50 + n_terms
    )
    rng, y = np.random.default_rng(seed), np.arange(n_rows) % 3
    edges = (tastes / tastes.sum(axis=1, keepdims=True)).cumsum(axis=1)
    words = np.array([edges[topic].searchsorted(rng.random(20)) for topic in y])
    entries = np.ones(words.size), (np.arange(n_rows).repeat(20), words.ravel())
    return normalize(sparse.csr_array(entries, shape=(n_rows, n_terms))), y


@each([MLMClassifier(), MLMRegressor(), MLMRegressor(references=[9, 20, 30], alpha=0)])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan"])
def test_the_same_as_dense_rows(model, metric):
    model, X, queries = (
        clone(model).set_params(metric=metric),
        mostly_zero(38),
        mostly_zero(20, 1),
    )
    expected = fitted(model, X, y := targets(model, X))
    found = fitted(model, sparse.csr_array(X), y)
    for given in queries, sparse.coo_matrix(queries):
        assert_same(outputs(found, given), outputs(expected, given), 1e-4)
    assert np.array_equal(found.references_.toarray(), expected.references_)


def test_stored_zeros_repeats_and_order_change_nothing():
    X = mostly_zero(60)
    y, order = (
        targets(model := ONMLMClassifier(), X),
        np.random.default_rng(0).permutation(60),
    )
    # Every entry twice, at half its value, zeros included.
    parts = (
        np.tile(X[order] / 2, 2).ravel(),
        np.tile(np.arange(12), 120),
        24 * np.arange(61),
    )
    untidy = sparse.csr_matrix(parts, shape=X.shape)
    assert_same(
        outputs(fitted(model, untidy, y[order]), X),
        outputs(fitted(model, sparse.csc_array(X), y), X),
    )
    assert untidy.nnz == 2 * X.size


def test_values_far_from_zero_keep_their_digits():
    X = np.c_[mostly_zero(40), np.full(40, 1e9)]
    model = MLMRegressor(alpha=0).fit(sparse.csr_array(X[:30]), X[:30, 0])
    expected = MLMRegressor(alpha=0).fit(X[:30, :-1], X[:30, 0]).predict(X[30:, :-1])
    assert model.predict(X[30:]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("selector", ["auto", "random", "maximin", "kmeans", "forward"])
def test_a_million_columns_are_never_written_out(selector):
    X, y = documents(300, 0, n_terms=300)
    X.resize((300, 10**6))
    model = MLMClassifier(references=selector, n_references=60, random_state=0).fit(
        X[:9], y[:9]
    )
    tracemalloc.start()
    score = model.fit(X[:200], y[:200]).score(X[200:], y[200:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score > 0.7 and peak < 8e6 and len(pickle.dumps(model)) < 80_000


def test_many_documents_do_as_well_as_logistic_regression(small_limits, tmp_path):
    (X, y), test = documents(1500, 0), documents(1500, 1)
    model = MLMClassifier().fit(X, y)
    assert model.score(*test) > LogisticRegression().fit(X, y).score(*test) - 0.01
    assert np.mean(loo_predict(model, X, y) == y) == pytest.approx(
        model.score(*test), abs=0.04
    )
    save(model, tmp_path / "model.mlm")
    assert_same(outputs(load(tmp_path / "model.mlm"), X), outputs(model, X), 0)


@pytest.mark.parametrize(
    "model", [MLMClassifier(), MLMClassifier(references="maximin", n_references=150)]
)
@pytest.mark.parametrize("fit_first", [False, True])
def test_batches_end_near_one_fit(model, fit_first, small_limits):
    (X, y), test = documents(2400, 0, n_terms=200), documents(600, 1, n_terms=200)
    stream = fitted(model, X[:600], y[:600]) if fit_first else clone(model)
    for start in range(600 * fit_first, 2400, 600):
        stream.partial_fit(
            X[start : start + 600], y[start : start + 600], [0, 1, 2]
        ).predict(X[:1])
    assert stream.score(*test) > fitted(model, X, y).score(*test) - 0.04


@pytest.mark.parametrize("metric", ["table", "learned", "chebyshev"])
def test_other_metrics_name_the_remedy(metric):
    with pytest.raises(ValueError, match="cannot measure sparse rows"):
        MLMClassifier(metric=metric).fit(*documents(9, 0))
