"""The left-out rows resemble the queries: repeated inputs, replicates and groups."""

import numpy as np
import pytest
import sklearn
from cases import each, fitted
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, cross_validate

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier

SETTINGS = [
    {},
    {"alpha": 0},
    {"alpha": 0.1},
    {"metric": "euclidean"},
    {"metric": "learned"},
    {"metric": "cityblock"},
    *(
        {"references": name, "random_state": 0}
        for name in ("random", "kmeans", "forward")
    ),
]
REGRESSORS = [MLMRegressor(**settings) for settings in SETTINGS]
CLASSIFIERS = [MLMClassifier(**settings) for settings in SETTINGS]
CLASSIFIERS += [ONMLMClassifier(), ONMLMClassifier(alpha="auto")]
WEEK = np.array([1, 1, 3, 1, 1, 2, 0.0])


def coverage(model, X, y, confidence=0.9):
    low, high = model.predict_interval(X, confidence).T
    return np.mean((low <= y) & (y <= high))


@each(REGRESSORS)
def test_sales_by_weekday(model):
    rng = np.random.default_rng(0)
    X = rng.integers(7, size=(10_000, 1))
    y = WEEK[X[:, 0]] + 0.1 * rng.normal(size=10_000)
    model = fitted(model, X[:5000], y[:5000])
    assert model.score(X[5000:], y[5000:]) > 0.98
    assert 0.87 < coverage(model, X[5000:], y[5000:]) < 0.93


@pytest.mark.parametrize(
    "levels, noise, jitter", [(7, 0, 0), (7, 0.1, 1e-3), (60, 0.1, 0), (60, 0.1, 1e-3)]
)
def test_levels_with_effects_of_their_own(levels, noise, jitter):
    rng = np.random.default_rng(0)
    level = rng.integers(levels, size=2400)
    X = (level + jitter * rng.normal(size=2400))[:, None]
    y = rng.normal(size=levels)[level] + noise * rng.normal(size=2400)
    assert MLMRegressor().fit(X[:1200], y[:1200]).score(X[1200:], y[1200:]) > 0.96


@each(CLASSIFIERS)
def test_one_flag_gives_its_observed_shares(model):
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(5000, 1))
    y = X[:, 0] ^ (rng.random(5000) < 0.02)
    shares = fitted(model, X, y).predict_proba([[0], [1]])[:, 1]
    np.testing.assert_allclose(shares, [0.02, 0.98], atol=0.01)


@each([model for model in CLASSIFIERS if model.metric != "cityblock"])
@pytest.mark.parametrize("flags", [2, 4])
def test_the_parity_of_flags(model, flags):
    X = np.tile(np.indices((2,) * flags).reshape(flags, -1).T, (50, 1))
    y = X.sum(axis=1) % 2
    assert fitted(model, X, y).predict_proba(X)[np.arange(len(y)), y].min() > 0.9


def replicates(copies, jitter, n_specimens=100):
    rng = np.random.default_rng(0)
    G = rng.normal(size=(n_specimens + 2000, 5))
    y = G[:, 0] + rng.normal(size=len(G))
    X = G[:n_specimens].repeat(copies, axis=0)
    X += jitter * rng.normal(size=X.shape)
    return X, y[:n_specimens].repeat(copies), G[n_specimens:], y[n_specimens:]


@each(REGRESSORS)
@pytest.mark.parametrize("copies, jitter", [(2, 0.01), (10, 1e-6), (3, 0)])
def test_replicates_do_not_narrow_the_intervals(model, copies, jitter):
    X, y, X_new, y_new = replicates(copies, jitter)
    assert 0.85 < coverage(fitted(model, X, y), X_new, y_new) < 0.97


@each(CLASSIFIERS)
def test_replicates_do_not_make_a_classifier_sure(model):
    X, y, X_new, y_new = replicates(5, 0.01)
    shares = fitted(model, X, y > 0).predict_proba(X_new)
    assert log_loss(y_new > 0, shares) < 0.72


def test_clusters_larger_than_a_group_may_be(small_limits):
    X, y, X_new, y_new = replicates(30, 0.01, n_specimens=60)
    model = MLMRegressor(references="maximin", n_references=60).fit(X, y)
    assert model.score(X_new, y_new) > 0.25
    assert coverage(model, X_new, y_new) > 0.83


@each([MLMClassifier(), MLMRegressor()])
def test_a_table_loaded_twice_predicts_as_once(model):
    X, y, X_new, _ = replicates(1, 0)
    y = y if isinstance(model, MLMRegressor) else y > 0
    once, twice = fitted(model, X, y), fitted(model, np.tile(X, (2, 1)), np.tile(y, 2))
    np.testing.assert_allclose(
        twice.predict_distances(X_new), once.predict_distances(X_new), atol=0.02
    )


@each(
    [
        MLMClassifier(),
        ONMLMClassifier(),
        MLMClassifier(references="random", n_references=25, random_state=0),
    ]
)
@pytest.mark.parametrize("centres", [3, 20])
def test_far_apart_species_are_not_taken_for_replicates(model, centres):
    X, blob = make_blobs(3000, 8, centers=centres, cluster_std=0.3, random_state=0)
    model = fitted(model, X[:1000], blob[:1000] % 2)
    accuracy = model.score(X[1000:], blob[1000:] % 2)
    assert accuracy > 0.85
    assert model.predict_proba(X[1000:]).max(axis=1).mean() == pytest.approx(
        accuracy, abs=0.03
    )


def patients(n_patients, visits):
    rng = np.random.default_rng(0)
    patient = np.arange(n_patients + 400).repeat(visits)
    traits = rng.normal(size=(n_patients + 400, 8))
    X = traits[patient] + 0.4 * rng.normal(size=(len(patient), 8))
    y = (traits[:, 0] + rng.normal(size=len(traits)))[patient]
    y += 0.2 * rng.normal(size=len(y))
    n = n_patients * visits
    return X[:n], y[:n], patient[:n], X[n:], y[n:]


@each(REGRESSORS)
def test_named_groups_are_left_out_whole(model):
    X, y, patient, X_new, y_new = patients(100, 6)
    assert 0.84 < coverage(fitted(model, X, y, groups=patient), X_new, y_new) < 0.96


def test_groups_that_the_sample_holds_in_part(small_limits):
    X, y, patient, X_new, y_new = patients(150, 12)
    model = MLMRegressor().fit(X, y, groups=patient)
    assert 0.84 < coverage(model, X_new, y_new) < 0.96
    assert model.score(X_new, y_new) > 0.3


def test_the_names_of_the_groups_do_not_matter():
    X, y, patient, X_new, _ = patients(40, 5)
    expected = MLMRegressor().fit(X, y, groups=patient).predict_interval(X_new)
    for names in [f"p{7 * n % 40}" for n in patient], 2**62 + patient:
        model = MLMRegressor().fit(X, y, groups=names)
        np.testing.assert_allclose(model.predict_interval(X_new), expected, atol=1e-4)


@each([MLMClassifier(), MLMRegressor(), ONMLMClassifier()])
def test_groups_are_routed(model):
    X, y, patient, _, _ = patients(40, 5)
    y = y if isinstance(model, MLMRegressor) else y > 0
    with sklearn.config_context(enable_metadata_routing=True):
        asking = clone(model).set_fit_request(groups=True)
        options = {
            "params": {"groups": patient},
            "return_estimator": True,
            "return_indices": True,
        }
        runs = cross_validate(asking, X, y, cv=GroupKFold(2), **options)
    train = runs["indices"]["train"][0]
    direct = fitted(model, X[train], y[train], groups=patient[train])
    method = "predict_interval" if isinstance(model, MLMRegressor) else "predict_proba"
    np.testing.assert_allclose(
        getattr(runs["estimator"][0], method)(X), getattr(direct, method)(X)
    )


@pytest.mark.parametrize(
    "groups, cause", [([1, 2], "shape"), ([None] + [1] * 9, "gaps")]
)
def test_bad_groups(groups, cause):
    with pytest.raises(ValueError, match=f"groups has {cause}"):
        MLMRegressor().fit(np.eye(10), np.arange(10), groups=groups)


@pytest.mark.parametrize("rows, confidence", [(20, 0.99), (5, 0.9), (50, 0.999)])
@pytest.mark.parametrize("tail", [3, 100])
def test_few_rows_keep_a_high_confidence(rows, confidence, tail):
    rng, covered = np.random.default_rng(0), []
    for _ in range(40):
        X = rng.normal(size=(rows + 2000, 1))
        y = X[:, 0] + rng.standard_t(tail, len(X))
        model = MLMRegressor(metric="euclidean").fit(X[:rows], y[:rows])
        covered.append(coverage(model, X[rows:], y[rows:], confidence))
    assert 1 - np.mean(covered) < 1.3 * (1 - confidence)
