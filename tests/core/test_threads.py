"""The number of threads changes no result, and a fit leaves BLAS as it found it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import clone
from threadpoolctl import threadpool_info, threadpool_limits

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier

X = np.random.default_rng(0).standard_normal((1500, 6))
y = np.digitize(X[:, 0] + X[:, 1] ** 2, np.linspace(-1, 3, 7))


def blas_threads():
    return {p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"}


@pytest.mark.parametrize(
    "model",
    [
        MLMClassifier(),
        MLMClassifier(references="forward", n_references=300),
        MLMRegressor(references=np.arange(700), alpha=0),
        ONMLMClassifier(n_neighbors=1),
    ],
    ids=["full", "forward", "given", "opposite"],
)
def test_threads_change_only_the_rounding(model):
    results = []
    for n_threads in (1, 2):
        with threadpool_limits(n_threads):
            results.append(clone(model).fit(X, y).predict_distances(X + 0.1))
    assert np.allclose(*results, atol=1e-8)


def test_fits_side_by_side_and_failed_fits_restore_the_limit():
    def fit(_):
        return MLMClassifier(references=np.arange(300)).fit(X, y).coef_

    with threadpool_limits(2), ThreadPoolExecutor(3) as pool:
        before = blas_threads()
        first, *others = pool.map(fit, range(6))
        with pytest.raises(ValueError, match="row indices"):
            MLMClassifier(references=[len(X)]).fit(X, y)
        assert blas_threads() == before
    assert all(np.allclose(first, other) for other in others)
