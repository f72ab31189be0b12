"""A slip or a fill value spoils nothing, and a real tail is kept."""

import numpy as np
import pandas as pd
import pytest
from cases import each, fitted
from sklearn.base import is_regressor
from sklearn.datasets import make_friedman1
from sklearn.metrics import median_absolute_error

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier

X, y = make_friedman1(2000, n_features=5, noise=0.5, random_state=0)
SETTINGS = [
    {},
    {"alpha": 0},
    {"alpha": 0.1},
    {"metric": "learned"},
    {"references": "forward"},
]


def typical_error(model, targets, rows=600):
    return median_absolute_error(
        y[1000:], fitted(model, X[:rows], targets[:rows]).predict(X[1000:])
    )


@each([MLMRegressor(**settings) for settings in SETTINGS])
def test_one_wrong_target(model):
    wrong = y.copy()
    wrong[3] = 9999
    assert typical_error(model, wrong) < 1.25 * typical_error(model, y)


@pytest.mark.parametrize(
    "rows, value",
    [
        ([3], 45),
        ([3], 80),
        ([3], 200),
        ([3], -1e30),
        ([3, 50, 90], [1e3, -1e5, 1e9]),
        (slice(30), -999),
    ],
)
def test_wrong_targets_of_any_size(rows, value):
    wrong, model = y.copy(), MLMRegressor()
    wrong[rows] = value
    assert typical_error(model, wrong) < 1.25 * typical_error(model, y)


def test_a_wrong_target_outside_the_sample(small_limits):
    X, y = make_friedman1(9000, n_features=5, noise=0.5, random_state=0)
    y[:3] = 1e5
    model = MLMRegressor().fit(X[:8000], y[:8000])
    assert model.outlier_indices_.tolist() == [0, 1, 2]
    assert model.score(X[8000:], y[8000:]) > 0.95


def test_a_wrong_rating_and_a_wrong_second_output():
    Y = np.column_stack([y, np.clip(y // 5, 1, 5)])
    Y[3, 1] = 55
    assert MLMRegressor().fit(X[:500], Y[:500]).outlier_indices_.tolist() == [3]


@pytest.mark.parametrize("sigma", [1, 1.5, 2])
@pytest.mark.parametrize("zeros", [0, 0.9])
def test_claims_keep_their_mean(sigma, zeros):
    ratios = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        claims = rng.lognormal(X[:1000, 0], sigma) * (rng.random(1000) >= zeros)
        model = MLMRegressor().fit(X[:1000], claims)
        assert not len(model.outlier_indices_)
        ratios.append(model.predict(X[1000:]).mean() / claims.mean())
    assert abs(np.mean(ratios) - 1) < 0.1


def test_rare_huge_targets_with_a_cause_are_kept():
    flag = np.arange(2000) % 100 == 0
    features, targets = np.c_[X, flag], y + 5000 * flag
    model = MLMRegressor().fit(features[:1000], targets[:1000])
    assert model.score(features[1000:], targets[1000:]) > 0.95


FILLED = [
    MLMClassifier(),
    ONMLMClassifier(),
    MLMRegressor(references="random", random_state=0),
    MLMRegressor(references="random", alpha=0, random_state=0),
    *(MLMRegressor(metric=name) for name in ("euclidean", "seuclidean", "learned")),
    MLMRegressor(metric="cityblock", references="maximin"),
]


@each(FILLED)
@pytest.mark.parametrize("fill", [-9999, 1e6, 999999999, 1e12, 1e20, 9.97e36])
@pytest.mark.parametrize("n_filled", [1, 30, 400])
def test_fill_values_give_a_good_fit_or_name_their_column(model, fill, n_filled):
    if model.metric == "seuclidean":  # by its definition, most rows set the scale
        n_filled = min(n_filled, 100)
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(1200, 3)), columns=list("abc")
    )
    target = frame.a + frame.b
    target = target if is_regressor(model) else target > 0
    frame.loc[: n_filled - 1, "b"] = fill
    try:
        model = fitted(model, frame[:700], target[:700])
    except ValueError as error:
        assert "Column 'b'" in str(error)
        assert fill > 1e6
    else:
        assert model.score(frame[700:], target[700:]) > 0.85


def test_a_fill_value_in_a_query_or_a_later_batch_is_named():
    model = MLMRegressor(metric="euclidean").partial_fit(X[:100], y[:100])
    row = np.array([[0.5, 0.5, 1e20, 0.5, 0.5]])
    with pytest.raises(ValueError, match="Column 2"):
        model.predict(row)
    with pytest.raises(ValueError, match="Column 2"):
        model.partial_fit(row, [1.0])
    assert model.score(X, y) > 0.7
