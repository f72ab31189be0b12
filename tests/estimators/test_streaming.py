"""`partial_fit` over batches is one `fit`, and a failed call changes nothing."""

import pickle

import numpy as np
import pytest
from cases import assert_same, assert_sound, each, fitted, outputs, problem
from sklearn.base import clone, is_regressor

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier

STREAMS = [MLMClassifier(), MLMRegressor()]
BATCHES = [slice(0, 60), slice(60, 61), slice(61, 150), slice(150, 240)]


def start(model, X, y, **kwargs):
    if not is_regressor(model):
        kwargs["classes"] = [0, 1, 2]
    return clone(model).partial_fit(X, y, **kwargs)


@each([*STREAMS, ONMLMClassifier()])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "settings", [{}, {"alpha": 0}, {"metric": "cityblock"}], ids=str
)
def test_batches_equal_one_fit(model, weighted, settings):
    model = clone(model).set_params(**settings)
    X, y, queries = problem(model, rows=240)
    weights = np.random.default_rng(0).uniform(1, 1 + 2 * weighted, len(X))
    head, *rest = BATCHES
    stream = start(model, X[head], y[head], sample_weight=weights[head])
    for rows in rest:
        stream.partial_fit(X[rows], y[rows], sample_weight=weights[rows])
    whole = fitted(model, X, y, sample_weight=weights)
    assert_same(outputs(stream, queries), outputs(whole, queries))
    np.testing.assert_array_equal(stream.reference_indices_, whole.reference_indices_)


@each(STREAMS)
@pytest.mark.parametrize("first", [start, fitted])
@pytest.mark.parametrize("alpha", [0, 0.1])
def test_given_references_and_penalty_lose_nothing(model, first, alpha, small_limits):
    model = clone(model).set_params(
        references=[40, 3, *range(5, 25)], alpha=alpha, metric="euclidean"
    )
    X, y, queries = problem(model, rows=3000)
    y = np.clip(y, -1, 1) if is_regressor(model) else y  # the same anchors for both
    stream = first(model, X[:60], y[:60])
    for rows in np.split(np.arange(60, 3000), [1, 30, 1500, 1501]):
        stream.partial_fit(X[rows], y[rows]).predict(queries)
    expected = fitted(model, X, y).predict_distances(queries)
    np.testing.assert_allclose(stream.predict_distances(queries), expected, atol=1e-6)


ORDERS = {
    "shuffled": lambda X, y: np.arange(len(X)),
    "by target": lambda X, y: y.argsort(kind="stable"),
    "by feature": lambda X, y: X[:, 0].argsort(),
}


@each(
    [
        MLMClassifier(references="maximin", n_references=40, metric="euclidean"),
        MLMRegressor(references="maximin", n_references=40),
        MLMRegressor(),
    ]
)
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("n_rows, first", [(400, 1), (400, 10), (5000, 2)])
def test_a_poor_start_is_outgrown(model, order, n_rows, first, small_limits):
    X, y, _ = problem(model, rows=n_rows + 4000)
    X, X_new, y, y_new = X[:n_rows], X[n_rows:], y[:n_rows], y[n_rows:]
    head, *rest = np.split(ORDERS[order](X, y), np.arange(first, n_rows, n_rows // 16))
    stream = start(model, X[head], y[head])
    for rows in rest:
        stream.partial_fit(X[rows], y[rows])
    expected = fitted(model, X, y).score(X_new, y_new)
    assert stream.score(X_new, y_new) > expected - 0.01


@each([*STREAMS, ONMLMClassifier()])
def test_row_by_row_and_after_a_small_fit(model):
    X, y, _ = problem(model, rows=2500)
    X, X_new, y, y_new = X[:500], X[500:], y[:500], y[500:]
    expected = fitted(model, X, y).score(X_new, y_new)
    for stream, done in (
        (start(model, X[:1], y[:1]), 1),
        (fitted(model, X[:12], y[:12]), 12),
    ):
        for row in range(done, 500):
            stream.partial_fit(X[row, None], y[row, None])
        assert stream.score(X_new, y_new) > expected - 0.01


def test_a_new_regime_is_not_taken_for_wrong_targets(small_limits):
    X, y, _ = problem(MLMRegressor(), rows=1230)
    X[1200:, 0] += 50
    y[1200:] += 5000
    stream = start(MLMRegressor(n_references=30), X[:1200], y[:1200])
    for row in range(1200, 1220):
        stream.partial_fit(X[row, None], y[row, None]).predict(X[:1])
    np.testing.assert_allclose(stream.predict(X[1220:]), 5000, rtol=0.1)


@each(STREAMS)
def test_a_failed_batch_leaves_the_model_as_it_was(model):
    X, y, queries = problem(model, rows=120)
    stream, untroubled = (start(model, X[:60], y[:60]) for _ in range(2))
    X, y = X[60:], y[60:]
    faults = [
        (np.vstack([X[:-1], [np.inf] * 3]), y, None),
        (X[:, :2], y, None),
        (X, y[:-1], None),
        (X, y, -np.ones(60)),
        (X, np.c_[y, y] if is_regressor(model) else np.r_[y[:-1], 7], None),
    ]
    for bad_X, bad_y, weights in faults:
        with pytest.raises(ValueError):
            stream.partial_fit(bad_X, bad_y, sample_weight=weights)
        assert_same(outputs(stream, queries), outputs(untroubled, queries), 0)
    stream.partial_fit(X, y)
    assert_same(
        outputs(stream, queries), outputs(untroubled.partial_fit(X, y), queries)
    )


@each(STREAMS)
def test_a_stream_resumes_from_a_pickle(model):
    X, y, queries = problem(model, rows=120)
    stream = start(clone(model).set_params(random_state=0), X[:60], y[:60])
    resumed = pickle.loads(pickle.dumps(stream)).partial_fit(X[60:], y[60:])
    stream.partial_fit(X[60:], y[60:])
    assert_same(outputs(resumed, queries), outputs(stream, queries))


@each(STREAMS)
def test_a_long_stream_stays_small_and_calibrated(model, small_limits):
    X, y, _ = problem(model, rows=14_000)
    stream, sizes = start(model, X[:50], y[:50]), []
    for rows in np.array_split(np.arange(50, 12_000), 6):
        sizes.append(len(pickle.dumps(stream.partial_fit(X[rows], y[rows]))))
    assert sizes[-1] < 1.1 * sizes[2]
    X, y = X[12_000:], y[12_000:]
    if is_regressor(model):
        low, high = stream.predict_interval(X).T
        assert np.mean((low <= y) & (y <= high)) == pytest.approx(0.9, abs=0.03)
    else:
        confidence = stream.predict_proba(X).max(axis=1).mean()
        assert confidence == pytest.approx(stream.score(X, y), abs=0.04)


def test_a_class_may_first_appear_in_a_later_batch():
    X, y, _ = problem(MLMClassifier(), rows=300)
    early = np.flatnonzero(y < 2)[:60]
    stream = start(MLMClassifier(), X[early], y[early])
    assert stream.predict_proba(X).shape == (300, 3)
    assert_sound(stream, X)
    assert stream.partial_fit(X, y).score(X[y == 2], y[y == 2]) > 0.7


def test_classes_are_named_once():
    X, y, _ = problem(MLMClassifier())
    with pytest.raises(ValueError, match="classes"):
        MLMClassifier().partial_fit(X, y)
    with pytest.raises(ValueError, match="classes"):
        MLMClassifier().partial_fit(X, y, classes=[0, 1])
    stream = MLMClassifier().partial_fit(X, y, classes=[2, 0, 1])
    assert list(stream.partial_fit(X, y, classes=[1, 2, 0]).classes_) == [0, 1, 2]
    with pytest.raises(ValueError, match="classes"):
        stream.partial_fit(X, y, classes=[0, 1, 2, 3])


def test_balanced_classes_are_refused():
    model = MLMClassifier(class_weight="balanced")
    X, y, _ = problem(model)
    with pytest.raises(ValueError, match="balanced"):
        start(model, X, y)
    with pytest.raises(ValueError, match="balanced"):
        model.fit(X, y).partial_fit(X, y)
