"""`partial_fit` over batches is one `fit`, and a failed call changes nothing."""

import pickle

import numpy as np
import pytest
from cases import assert_same, assert_sound, each, fitted, outputs, problem
from sklearn.base import clone, is_regressor

from mlm_nbdev import MLMClassifier, MLMRegressor

STREAMS = [MLMClassifier(), MLMRegressor()]
BATCHES = [slice(0, 60), slice(60, 61), slice(61, 150), slice(150, 240)]


def start(model, X, y, **kwargs):
    if not is_regressor(model):
        kwargs["classes"] = [0, 1, 2]
    return clone(model).partial_fit(X, y, **kwargs)


@each(STREAMS)
@pytest.mark.parametrize("first", [start, fitted])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("alpha", [0, 0.1, "auto"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"references": "maximin", "n_references": 20}, {"metric": "cityblock"}],
    ids=str,
)
def test_batches_equal_one_fit(model, first, weighted, alpha, settings):
    model = clone(model).set_params(alpha=alpha, **settings)
    X, y, queries = problem(model, rows=240)
    if is_regressor(model):
        # With every target in the first batch, both fits have the same anchors.
        y = np.clip(y.round(), -1, 1)
    weights = np.random.default_rng(0).uniform(1, 1 + 2 * weighted, len(X))
    head, *rest = BATCHES
    stream = first(model, X[head], y[head], sample_weight=weights[head])
    frozen = {"references": stream.reference_indices_, "alpha": stream.alpha_}
    for rows in rest:
        stream.partial_fit(X[rows], y[rows], sample_weight=weights[rows])
    assert stream.alpha_ == frozen["alpha"]
    whole = model.set_params(**frozen, n_references=None).fit(X, y, weights)
    for method in ("predict", "predict_distances"):
        np.testing.assert_allclose(
            getattr(stream, method)(queries), getattr(whole, method)(queries), atol=1e-5
        )
    assert_sound(stream, queries)


@each(STREAMS)
def test_a_failed_batch_leaves_the_model_as_it_was(model):
    X, y, queries = problem(model, rows=120)
    stream, untroubled = (start(model, X[:60], y[:60]) for _ in range(2))
    X, y = X[60:], y[60:]
    faults = [
        (np.vstack([X[:-1], [np.nan] * 3]), y, None),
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
def test_a_long_stream_stays_small_and_calibrated(model):
    X, y, _ = problem(model, rows=62_000)
    stream, sizes = start(model, X[:50], y[:50]), []
    for rows in np.array_split(np.arange(50, 60_000), 6):
        sizes.append(len(pickle.dumps(stream.partial_fit(X[rows], y[rows]))))
    assert sizes[-1] < 1.1 * sizes[2]
    X, y = X[60_000:], y[60_000:]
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


def test_a_learned_metric_is_frozen():
    model = MLMRegressor(metric="learned", random_state=0)
    X, y, _ = problem(model, rows=300)
    stream = start(model, X[:100], y[:100])
    before = stream.metric_map_.copy()
    np.testing.assert_array_equal(stream.partial_fit(X, y).metric_map_, before)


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
