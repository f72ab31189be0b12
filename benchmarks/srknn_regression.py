"""SRKNNRegressor's R² beside that of kNN with a grid-searched k."""

import pandas as pd
from sklearn.base import clone

from benchmarks.data import FURTHER_REGRESSION, REGRESSION, splits
from benchmarks.measure import save
from benchmarks.peers import peers
from mlm_nbdev import SRKNNRegressor


def models(n_features):
    tuned = peers(n_features, regression=True)["tuned kNN"]
    return {
        "tuned kNN": tuned,
        "tuned weighted kNN": clone(tuned).set_params(estimator__weights="distance"),
        "SR-kNN, equal votes": SRKNNRegressor(weights="uniform"),
        "SR-kNN": SRKNNRegressor(),
    }


def compare():
    for name in REGRESSION + FURTHER_REGRESSION:
        scores = pd.DataFrame(
            {
                key: model.fit(X, y).score(X_test, y_test)
                for key, model in models(X.shape[1]).items()
            }
            for X, X_test, y, y_test in splits(name)
        )
        yield {"set": name, "splits": len(scores), **scores.mean()}


def main():
    save("srknn_regression", compare())
