"""An integer weight is a repeated row, and a class weight is a weight per row."""

import numpy as np
import pytest
from cases import ALL_MLMS, answers, assert_same, each, fitted, problem
from sklearn.base import clone, is_regressor
from sklearn.utils.class_weight import compute_sample_weight

from mlm_nbdev import MLMClassifier, MLMRegressor

CLASSIFIERS = [model for model in ALL_MLMS if not is_regressor(model)]
RANDOM = [
    kind(references="random", n_references=20, random_state=0)
    for kind in (MLMClassifier, MLMRegressor)
]


@each(ALL_MLMS + RANDOM)
@pytest.mark.parametrize("seed", range(2))
def test_an_integer_weight_repeats_the_row(model, seed):
    X, y, queries = problem(model, seed=seed)
    counts = np.random.default_rng(seed).integers(0, 4, len(X))
    expected = answers(model, X.repeat(counts, axis=0), y.repeat(counts), queries)
    assert_same(answers(model, X, y, queries, sample_weight=counts), expected)


@each(ALL_MLMS)
def test_a_row_of_weight_zero_leaves_no_trace(model):
    X, y, queries = problem(model)
    expected = answers(model, X, y, queries)
    X, y = np.vstack([[1e12] * 3, X]), np.r_[1e12 if is_regressor(model) else 0, y]
    weights = np.arange(len(X)) > 0
    assert_same(answers(model, X, y, queries, sample_weight=weights), expected)


@each(ALL_MLMS)
@pytest.mark.parametrize("factor", [1e-9, 1e9])
def test_the_unit_of_the_weights_does_not_move_a_prediction(model, factor):
    X, y, queries = problem(model)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(X))
    expected = fitted(model, X, y, sample_weight=weights).predict(queries)
    scaled = fitted(model, X, y, sample_weight=factor * weights).predict(queries)
    np.testing.assert_allclose(scaled, expected, atol=1e-5)


@each(CLASSIFIERS)
@pytest.mark.parametrize("class_weight", ["balanced", {"no": 3, "yes": 0.5}, {"no": 4}])
def test_a_class_weight_is_a_weight_for_each_row(model, class_weight):
    X, y, queries = problem(model)
    y = np.where(y > 0, "yes", "no")
    weights = compute_sample_weight(class_weight, y)
    expected = answers(model, X, y, queries, sample_weight=weights)
    weighted = clone(model).set_params(class_weight=class_weight)
    assert_same(answers(weighted, X, y, queries), expected)


def test_balanced_classes_count_the_sample_weights():
    model = MLMClassifier(class_weight="balanced")
    X, y, queries = problem(model)
    counts = np.where(y == 0, 3, 1)
    expected = answers(model, X.repeat(counts, axis=0), y.repeat(counts), queries)
    assert_same(answers(model, X, y, queries, sample_weight=counts), expected)


def test_balancing_finds_more_of_a_rare_class():
    rng = np.random.default_rng(0)
    y = rng.random(600) < 0.08
    X = rng.standard_normal((600, 2)) + y[:, None]
    rare = rng.standard_normal((500, 2)) + 1
    plain, balanced = (
        MLMClassifier(class_weight=weight).fit(X, y).predict(rare).mean()
        for weight in (None, "balanced")
    )
    assert balanced > max(0.55, plain + 0.25)
