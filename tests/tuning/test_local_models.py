"""Above a few thousand rows: an overall model, and exact ones in cells."""

import pickle
from itertools import pairwise

import numpy as np
import pytest
from cases import answers, assert_same, assert_sound, each, fitted, outputs, problem
from sklearn.base import clone, is_regressor

from mlm_nbdev import MLMClassifier, MLMRegressor
from mlm_nbdev.datasets import make_checkerboard
from mlm_nbdev.mlm.local import LocalModel

pytestmark = pytest.mark.usefixtures("small_limits")
LOCAL = [
    MLMClassifier(),
    MLMRegressor(),
    MLMRegressor(metric="euclidean"),
    MLMClassifier(alpha=0),
]


@each(LOCAL)
@pytest.mark.parametrize("n_rows", [900, 2000, 6000])
def test_order_and_pickling_change_nothing(model, n_rows):
    X, y, queries = problem(model, rows=n_rows)
    model = fitted(model, X, y)
    assert isinstance(model.model_, LocalModel)
    assert_sound(model, np.r_[queries, 1e3 * queries])
    np.testing.assert_array_equal(X[model.reference_indices_], model.references_)
    expected = outputs(model, queries)
    assert_same(answers(model, X[::-1], y[::-1], queries), expected)
    assert_same(outputs(pickle.loads(pickle.dumps(model)), queries), expected, 1e-12)
    assert_same(
        outputs(model, queries[:1]), {name: v[:1] for name, v in expected.items()}
    )


@each([MLMRegressor(), MLMRegressor(metric="euclidean")])
def test_predictions_are_continuous_across_borders(model):
    X, y, _ = problem(model, rows=2000, features=2)
    model = fitted(model, X, y)

    def largest_step(n_steps):
        line = np.linspace([-2, -1.5], [2, 1.7], n_steps)
        return abs(np.diff(model.predict(line))).max()

    # A jump would stay as large however fine the steps.
    assert largest_step(40_000) < largest_step(2000) / 4


def test_the_layers_come_close_to_the_exact_model():
    X, y = make_checkerboard(6000, n_squares=10, random_state=0)
    local, exact, small = (
        MLMClassifier(metric="euclidean", **settings)
        .fit(X[:2000], y[:2000])
        .score(X[2000:], y[2000:])
        for settings in ({}, {"references": "all"}, {"n_references": 100})
    )
    assert small + 0.1 < exact - 0.01 < local


def test_a_given_number_of_references_is_one_global_model():
    X, y, queries = problem(MLMRegressor(), rows=2000)
    model = MLMRegressor(n_references=50, metric="euclidean").fit(X, y)
    D = np.linalg.norm(queries[:, None] - model.references_, axis=2)
    assert D.shape[1] == 50
    np.testing.assert_allclose(
        model.predict_distances(queries), D @ model.dual_coef_ + model.intercept_
    )


def test_a_bounded_number_of_rows_goes_where_they_help():
    rng = np.random.default_rng(0)
    X = rng.random((20_000, 2))
    y = np.where(X[:, 0] > 0.75, np.sin(80 * X[:, 1]), 0) + 0.05 * rng.normal(
        size=20_000
    )
    model = MLMRegressor(metric="euclidean").fit(X, y)
    assert len(model.references_) < 2700
    assert np.mean(model.references_[:, 0] > 0.75) > 0.45


@each([MLMClassifier(), MLMRegressor()])
def test_a_stream_beyond_the_bound_stays_bounded_and_good(model):
    X, y, _ = problem(model, rows=14_000)
    stream, sizes = fitted(model, X[:3000], y[:3000]), []
    for start, stop in pairwise(range(3000, 12_001, 3000)):
        sizes.append(
            len(pickle.dumps(stream.partial_fit(X[start:stop], y[start:stop])))
        )
    assert sizes[-1] < 1.1 * sizes[0]
    whole = clone(model).fit(X[:12_000], y[:12_000])
    assert (
        stream.score(X[12_000:], y[12_000:])
        > whole.score(X[12_000:], y[12_000:]) - 0.01
    )


def test_many_repeated_points_and_their_intervals():
    rng = np.random.default_rng(0)
    cell = rng.integers(30, size=(6000, 2))
    y = rng.normal(size=(30, 30))[*cell.T] + 0.2 * rng.normal(size=6000)
    model = MLMRegressor().fit(cell[:2400], y[:2400])
    low, high = model.predict_interval(cell[2400:]).T
    assert model.score(cell[2400:], y[2400:]) > 0.8
    assert 0.86 < np.mean((low <= y[2400:]) & (y[2400:] <= high)) < 0.94


@each([MLMClassifier(), MLMRegressor()])
def test_few_huge_groups_and_weights(model):
    X, y, _ = problem(model, rows=3000)
    options = {
        "groups": np.arange(2000) % 3,
        "sample_weight": 0.5 + np.arange(2000) % 4,
    }
    score = fitted(model, X[:2000], y[:2000], **options).score(X[2000:], y[2000:])
    assert score > (0.95 if is_regressor(model) else 0.86)


def test_sites_that_fill_whole_cells():
    rng = np.random.default_rng(0)
    site = np.arange(2400) // 400
    X = np.c_[site + rng.random(2400) / 2, rng.random(2400)]
    y = 3 * X[:, 1] + rng.normal(size=6)[site] / 2 + 0.1 * rng.normal(size=2400)
    low, high = MLMRegressor().fit(X, y, groups=site).predict_interval([[7, 0.5]])[0]
    assert -5 < low < high < 8
    assert high - low > 0.5  # the noise alone would give 0.33
