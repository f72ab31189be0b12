"""A matrix, a function and a name for the same distance give the same model."""

import pickle

import numpy as np
import pandas as pd
import pytest
from cases import assert_same, each, fitted, outputs, problem
from scipy.spatial import distance
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import normalize

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier, loo_predict, save

MODELS = [
    MLMClassifier(),
    MLMRegressor(),
    MLMRegressor(alpha=0, n_anchors=None),
    ONMLMClassifier(),
    MLMClassifier(references=[7, 3, 50, 20]),
]


def using(model, metric):
    return clone(model).set_params(metric=metric)


def distances(model, X, y, queries, metric):
    model = fitted(using(model, metric), X, y)
    return np.sort(model.predict_distances(queries))  # anchors may come in any order


@each(MODELS)
@pytest.mark.parametrize("name", ["euclidean", "chebyshev"])
def test_a_matrix_and_a_function_agree_with_the_name(model, name):
    X, y, queries = problem(model)
    X = X + np.random.default_rng(0).normal(0, 1e-4, X.shape)  # no tied distances
    X[10:13] = X[:3]
    expected = distances(model, X, y, queries, name)
    D, Q = distance.cdist(X, X, name), distance.cdist(queries, X, name)
    assert distances(model, D, y, Q, "precomputed") == pytest.approx(expected, abs=1e-4)
    function = getattr(distance, name)
    assert distances(model, X, y, queries, function) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize("selector", ["auto", "random", "maximin", "kmeans", "forward"])
def test_a_query_needs_only_its_distances_to_the_references(selector):
    model = MLMClassifier(
        metric="precomputed", references=selector, n_references=15, random_state=0
    )
    X, y, _ = problem(model, rows=300)
    D = distance.cdist(X, X[:200]).astype(np.float32)
    used = model.fit(
        D[:200], y[:200], sample_weight=np.arange(200) % 5
    ).reference_indices_
    assert model.score(D[200:], y[200:]) > 0.7
    others_unknown = np.where(np.isin(np.arange(200), used), D, np.nan)
    for queries in D[:, used], others_unknown:
        assert_same(outputs(model, queries), outputs(model, D), 0)
    assert np.array_equal(
        model.kneighbors(D, 1)[1][:, 0], used[D[:, used].argmin(axis=1)]
    )
    assert len(pickle.dumps(model)) < 20_000


def test_cross_validation_splits_the_matrix_and_the_order_does_not_matter():
    X, y, _ = problem(model := MLMRegressor(metric="precomputed"))
    D, order = distance.cdist(X, X), np.random.default_rng(0).permutation(60)
    expected = cross_val_predict(using(model, "euclidean"), X, y)
    assert cross_val_predict(model, D, y) == pytest.approx(expected)
    assert loo_predict(model, D, y) == pytest.approx(
        loo_predict(using(model, "euclidean"), X, y)
    )
    shuffled = fitted(model, D[np.ix_(order, order)], y[order])
    assert_same(outputs(shuffled, D[:, order]), outputs(model.fit(D, y), D))


def test_a_large_matrix_gets_local_models(small_limits):
    X, y, queries = problem(model := MLMRegressor(metric="precomputed"), rows=1200)
    found = model.fit(distance.cdist(X, X), y).predict(distance.cdist(queries, X))
    assert len(model.reference_indices_) == 1200
    assert found == pytest.approx(queries[:, 0] + np.sin(queries[:, -1]), abs=0.3)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda D: D[:, :-1], "square"),
        (lambda D: D + np.triu(D), r"symmetric, but X\[\d+, \d+\]"),
        (lambda D: -D, "Negative"),
        (lambda D: np.exp(-D), "similarities"),
        (lambda D: np.where(D > 3, np.nan, D), "NaN"),
    ],
)
def test_a_matrix_that_holds_no_distances_is_refused(spoil, words):
    X, y, _ = problem(model := MLMClassifier(metric="precomputed"))
    with pytest.raises(ValueError, match=words):
        model.fit(spoil(distance.cdist(X, X)), y)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda a, b: abs(a - b).sum() * (1 + (a[0] > b[0])), "symmetric"),
        (lambda a, b: np.exp(-abs(a - b).sum()), "zero between"),
        (lambda a, b: -abs(a - b).sum(), "not negative"),
        (lambda a, b: np.nan, "finite"),
    ],
)
def test_a_function_that_is_no_distance_is_refused(function, words):
    with pytest.raises(ValueError, match=words):
        MLMClassifier(metric=function).fit(*problem(MLMClassifier())[:2])


def letters_apart(a, b):
    return len(set(a) ^ set(b)) ** 0.5


@pytest.mark.parametrize(
    "convert", [list, np.array, pd.Series, lambda words: [list(w) for w in words]]
)
def test_a_function_takes_strings_and_series_of_any_length(convert, tmp_path):
    rng = np.random.default_rng(0)
    words = [
        "".join(rng.choice(list("abcdefg"), rng.integers(1, 7))) for _ in range(150)
    ]
    y = np.array(["a" in word for word in words])
    model = MLMClassifier(metric=letters_apart).fit(convert(words[:100]), y[:100])
    assert model.score(convert(words[100:]), y[100:]) > 0.95
    assert model.predict(convert(["gab"])).tolist() == [True]
    assert ["".join(word) for word in model.references_] == [
        words[i] for i in model.reference_indices_
    ]
    with pytest.raises(ValueError, match=r"metric .* 'letters_apart'"):
        save(model, tmp_path / "model.mlm")


def test_a_function_is_asked_about_each_pair_once_and_learns_in_batches():
    X, y, queries = problem(MLMRegressor())
    calls = []

    def counted(a, b):
        calls.append(1)
        return np.linalg.norm(a - b)

    whole = MLMRegressor(metric=counted).fit(X, y)
    assert len(calls) <= 60 * 61 / 2 + 25
    stream = MLMRegressor(metric=counted)
    for rows in np.split(np.arange(60), 3):
        stream.partial_fit(X[rows], y[rows])
    assert_same(outputs(stream, queries), outputs(whole, queries))


@pytest.mark.parametrize(
    "name", ["manhattan", "l1", "l2", "haversine", "nan_euclidean", "cosine", "hamming"]
)
def test_scikit_learns_names(name):
    rng = np.random.default_rng(0)
    X = rng.random((40, 2 if name == "haversine" else 6))
    X = X.round() if name == "hamming" else X
    X[::3, 1] = np.nan if name == "nan_euclidean" else X[::3, 1]
    model = MLMRegressor(metric=name).fit(X[:30], X[:30, 0])
    D = pairwise_distances(X[30:], X[model.reference_indices_], metric=name)
    D = np.sqrt(D) if name in ("cosine", "hamming") else D
    assert model.kneighbors(X[30:], 3)[0] == pytest.approx(np.sort(D)[:, :3], abs=1e-6)


def test_degrees_are_not_taken_for_radians():
    with pytest.raises(ValueError, match="radians"):
        MLMRegressor(metric="haversine").fit(
            [[48.9, 2.4], [51.5, 0], [40.4, -3.7]], [1, 2, 3]
        )


def test_rows_with_no_column_in_common_still_have_a_distance():
    X, y, queries = problem(model := MLMRegressor(metric="nan_euclidean"), rows=200)
    X[np.random.default_rng(0).random(X.shape) < 0.3] = np.nan
    found = model.fit(X, y).predict(np.vstack([queries, np.full(3, np.nan)]))
    assert np.corrcoef(found[:-1], queries[:, 0] + np.sin(queries[:, -1]))[0, 1] > 0.8
    assert abs(found[-1]) < 1


def test_cosine_is_as_good_as_euclidean_on_normalised_rows():
    X, y = load_digits(return_X_y=True)
    cosine = distances(MLMClassifier(), X[:500], y[:500], X[500:], "cosine")
    plain = distances(
        MLMClassifier(), normalize(X[:500]), y[:500], normalize(X[500:]), "euclidean"
    )
    assert cosine == pytest.approx(plain, abs=1e-4)
