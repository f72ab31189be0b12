"""Fit a model on a split, and measure its scores and times."""

import warnings

import numpy as np
from sklearn.metrics import log_loss

from benchmarks import data
from benchmarks.measure import timed


def evaluate(model, X, X_test, y, y_test):
    with warnings.catch_warnings():
        # Pairwise Platt scaling is deprecated, but is often the stronger peer.
        warnings.filterwarnings("ignore", ".*probability", FutureWarning)
        _, fit_seconds = timed(model.fit, X, y)
    score, predict_seconds = timed(model.score, X_test, y_test)
    row = dict(score=score, fit_seconds=fit_seconds, predict_seconds=predict_seconds)
    if hasattr(model, "predict_proba"):
        row["log_loss"] = log_loss(y_test, model.predict_proba(X_test))
    if hasattr(model, "predict_interval"):
        low, high = model.predict_interval(X_test, confidence=0.9).T
        row["coverage"] = np.mean((low <= y_test) & (y_test <= high))
        row["width"] = np.mean(high - low)
    if hasattr(model, "reference_indices_"):
        row["references"] = len(model.reference_indices_)
    return row


def compare(models, names, max_splits=10):
    """Evaluate each `(method, model)` of `models(features, regression)` on each set."""
    for name in names:
        regression = data.is_regression(name)
        for seed in range(min(max_splits, data.n_splits(name))):
            split = data.split(name, seed)
            rows, features = split[0].shape
            for method, model in models(features, regression):
                yield {
                    "task": "regression" if regression else "classification",
                    "set": name,
                    "rows": rows,
                    "features": features,
                    "split": seed,
                    "method": method,
                    **evaluate(model, *split),
                }
