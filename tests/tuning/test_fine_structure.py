"""More rows never cost accuracy, on either side of any size limit."""

import numpy as np
import pytest

from mlm_nbdev import MLMClassifier, MLMRegressor
from mlm_nbdev.datasets import make_checkerboard


@pytest.mark.parametrize("metric", [MLMClassifier().metric, "euclidean"])
@pytest.mark.parametrize("rows, floor", [(1000, 0.66), (1001, 0.66), (6000, 0.86)])
def test_a_fine_checkerboard(metric, rows, floor):
    X, y = make_checkerboard(12_000, n_squares=20, random_state=0)
    model = MLMClassifier(metric=metric).fit(X[:rows], y[:rows])
    assert model.score(X[-3000:], y[-3000:]) > floor


def daily(days, rows):
    rng = np.random.default_rng(0)
    X = rng.uniform(0, days, (rows + 2000, 1))
    y = np.sin(2 * np.pi * X[:, 0]) + 0.25 * rng.normal(size=len(X))
    return X[:rows], y[:rows], X[rows:], y[rows:]


def test_a_daily_cycle_over_a_year():
    X, y, X_new, y_new = daily(365, 6000)
    assert (
        MLMRegressor().fit(X, y).score(X_new, y_new) > 0.82
    )  # the best penalty gives 0.83


@pytest.mark.parametrize("references", ["maximin", "kmeans"])
def test_a_daily_cycle_with_fewer_references(references):
    X, y, X_new, y_new = daily(120, 2500)
    model = MLMRegressor(references=references, n_references=1100).fit(X, y)
    assert model.score(X_new, y_new) > 0.8


def test_no_limit_costs_accuracy(small_limits):
    X, y, X_new, y_new = daily(20, 3000)
    sizes = [size + more for size in (300, 500, 1000) for more in (0, 1)] + [
        2500,
        2501,
        3000,
    ]
    scores = [MLMRegressor().fit(X[:n], y[:n]).score(X_new, y_new) for n in sizes]
    assert scores[0] > 0.78
    assert (scores >= np.maximum.accumulate(scores) - 0.015).all()
