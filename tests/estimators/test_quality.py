"""The defaults give good answers on data that are known to mislead an MLM."""

import numpy as np
import pytest
from sklearn.datasets import make_friedman1, make_regression
from sklearn.metrics import r2_score

from mlm_nbdev import MLMClassifier, MLMRegressor


def test_noisy_outputs_in_different_units_do_not_leak_into_each_other():
    X, Y = make_regression(800, 5, n_targets=3, noise=20, random_state=0)
    Y = np.column_stack([Y * [1e3, 1, 1e-3], np.full(800, 7.0)])
    predicted = MLMRegressor().fit(X[:500], Y[:500]).predict(X[500:])
    scores = r2_score(Y[500:, :3], predicted[:, :3], multioutput="raw_values")
    assert scores.min() > 0.9
    assert np.allclose(predicted[:, 3], 7)


@pytest.mark.parametrize("references", ["auto", "random", "forward"])
def test_intervals_cover_what_they_promise(references):
    X, y = make_friedman1(5500, noise=2, random_state=0)
    model = MLMRegressor(references=references, random_state=0).fit(X[:1500], y[:1500])
    low, high = model.predict_interval(X[1500:]).T
    # Three standard errors, of the calibration and of the test together.
    assert 0.87 < np.mean((low <= y[1500:]) & (y[1500:] <= high)) < 0.93


def test_near_duplicates_do_not_decide_the_importances():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 4))
    X = np.vstack([X, X[:5] + np.array([0, 0, 0, 1e-3])])
    y = np.sin(2 * X[:, 0]) + np.r_[np.zeros(200), np.full(5, 0.05)]
    assert MLMRegressor(metric="learned").fit(X, y).feature_importances_[0] > 0.9


@pytest.mark.parametrize("references", ["all", "maximin"])
@pytest.mark.parametrize("alpha", [0, "auto"])
def test_one_wild_row_does_not_spoil_the_rest(references, alpha):
    X = np.random.default_rng(0).standard_normal((800, 2))
    y = X.prod(axis=1) > 0
    X[0] = -1e8
    model = MLMClassifier(references=references, alpha=alpha).fit(X[:400], y[:400])
    assert model.score(X[400:], y[400:]) > 0.88


def test_crowded_references_on_a_line_still_give_least_squares():
    X = np.random.default_rng(0).random((1200, 1)) ** 3
    y = np.sin(30 * X[:, 0]) > 0
    model = MLMClassifier(references=np.arange(400), alpha=0).fit(X, y)
    D, Delta = abs(X - X[:400].T), np.sqrt(2) * (y[:, None] != [0, 1])
    fitted = D @ np.linalg.lstsq(D, Delta)[0]
    assert np.allclose(model.predict_distances(X), fitted, atol=1e-4)


def test_near_copies_do_not_vouch_for_noise():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((3500, 3))
    y = X[:, 0] + rng.standard_normal(3500)
    copies = np.vstack([X[:500], X[:500].astype(np.float32)])
    model = MLMRegressor().fit(copies, np.tile(y[:500], 2))
    low, high = model.predict_interval(X[500:]).T
    assert model.score(X[500:], y[500:]) > 0.45
    assert np.mean((low <= y[500:]) & (y[500:] <= high)) > 0.87
    assert np.array_equal(model.references_, copies[model.reference_indices_])


def test_clusters_far_apart_are_each_resolved():
    X = np.random.default_rng(0).standard_normal((1000, 3))
    y = X[:, 0] * X[:, 1] > 0
    X[:, 2] = 1e6 * (X[:, 2] > 0)
    assert MLMClassifier().fit(X[:600], y[:600]).score(X[600:], y[600:]) > 0.93


def test_hundreds_of_anchors_on_a_line_give_equation_two():
    rng = np.random.default_rng(0)
    X, weight = rng.random((400, 5)), rng.random(400)
    y = 1e6 + X.sum(axis=1).round(2)
    model = MLMRegressor(alpha=0, n_anchors=None, references=np.arange(250))
    model.fit(X, y, sample_weight=weight)
    D, root = np.linalg.norm(X[:, None] - X[:250], axis=2), np.sqrt(weight[:, None])
    B = np.linalg.lstsq(root * D, root * abs(y[:, None] - model.anchors_.T))[0]
    np.testing.assert_allclose(model.predict_distances(X), D @ B, atol=1e-7)
