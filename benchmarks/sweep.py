"""Every estimator, selector and public function, from small inputs to large."""

from itertools import product

import numpy as np
import pandas as pd
import polars as pl
from scipy.spatial.distance import cdist
from sklearn.base import is_regressor

from benchmarks.data import synthetic
from benchmarks.measure import best_time, save
from mlm_nbdev import (
    MLMClassifier,
    MLMRegressor,
    ONMLMClassifier,
    SRKNNClassifier,
    SRKNNRegressor,
    loo_predict,
    multilaterate,
    opposite_neighborhood,
    self_representation,
)

ROWS = (200, 5000, 50_000)
FEATURES = (2, 20, 500)
QUERIES = 1000
METHODS = ("predict", "predict_proba", "predict_interval", "novelty", "kneighbors")
CONTAINERS = {"array": np.asarray, "pandas": pd.DataFrame, "polars": pl.DataFrame}


def mlm(**settings):
    return MLMClassifier(random_state=0, **settings)


MODELS = {
    "MLMClassifier": mlm(),
    "MLMRegressor": MLMRegressor(random_state=0),
    "ONMLMClassifier": ONMLMClassifier(random_state=0),
    "SRKNNClassifier": SRKNNClassifier(),
    "SRKNNRegressor": SRKNNRegressor(),
    **{
        f"references={selector}": mlm(
            references=selector, n_references=100, metric="euclidean"
        )
        for selector in ("random", "maximin", "kmeans", "forward")
    },
    "metric=learned": mlm(metric="learned"),
    "metric=cityblock": mlm(metric="cityblock"),
}
# The slowest jobs are left out where rows × features passes their limit.
LIMITS = {
    "SRKNNClassifier": 1_000_000,
    "SRKNNRegressor": 1_000_000,
    "loo_predict": 1_000_000,
    "self_representation": 1_000_000,
    "opposite_neighborhood": 2_500_000,
    "metric=learned": 2_500_000,
    "metric=cityblock": 1_000_000,
}


def estimator_calls(name, container, X, labels, target):
    model, wrap = MODELS[name], CONTAINERS[container]
    yield "fit", model.fit, wrap(X), target if is_regressor(model) else labels
    for method in METHODS:
        if hasattr(model, method):
            yield method, getattr(model, method), wrap(X[:QUERIES])


def jobs(X, labels, target):
    """Yield a name, an input type and the `(call name, function, *arguments)`s."""
    for name in MODELS:
        yield name, "array", estimator_calls(name, "array", X, labels, target)
    for container in ("pandas", "polars"):
        name = "references=random"  # the quickest fit, where conversion would show
        yield name, container, estimator_calls(name, container, X, labels, target)
    anchors = np.random.default_rng(1).standard_normal((64, X.shape[1]))
    # A penalty that leaves a few non-zeros in a row, at any number of features.
    rho = 2 * X.shape[1] ** 0.5
    for function, *arguments in (
        (opposite_neighborhood, X, labels, 3),
        (multilaterate, anchors, 1.1 * cdist(X, anchors)),
        (self_representation, X, rho),
        (loo_predict, mlm(), X, labels),
    ):
        yield function.__name__, "array", [("call", function, *arguments)]


def sweep(sizes=ROWS, widths=FEATURES):
    for rows, features in product(sizes, widths):
        for name, container, calls in jobs(*synthetic(rows, features)):
            if rows * features > LIMITS.get(name, np.inf):
                continue
            for call, function, *arguments in calls:
                yield {
                    "name": name,
                    "input": container,
                    "call": call,
                    "rows": rows,
                    "features": features,
                    "seconds": best_time(function, *arguments, budget=0.2),
                }


def main():
    for features in FEATURES[:2]:  # compile before anything is timed
        X, labels, _ = synthetic(1000, features)
        SRKNNClassifier().fit(X, labels).predict(X)
    save("sweep", sweep())
