"""90% intervals beside MAPIE's conformalised quantile boosting, on the raw tables."""

import logging
from unittest.mock import patch

import numpy as np
import pandas as pd
from mapie.regression import ConformalizedQuantileRegressor
from sklearn.ensemble import HistGradientBoostingRegressor

from benchmarks import raw_tables
from benchmarks.measure import save, timed
from benchmarks.tables import compile_first, text_columns
from mlm_nbdev import MLMRegressor
from mlm_nbdev.tuning import fit

CONFIDENCE = 0.9
FITTING_SHARE = 0.75  # of MAPIE's rows; it conformalises on the others


def judge(ends, predicted, y):
    """The interval score of Gneiting and Raftery (2007), and the coverage."""
    low, high = ends.T
    missed_by = np.maximum(low - y, 0) + np.maximum(y - high, 0)
    fifths = np.array_split((missed_by == 0)[predicted.argsort()], 5)
    return {
        "score": np.mean(high - low + 2 / (1 - CONFIDENCE) * missed_by),
        "coverage": np.mean(missed_by == 0),
        "worst_fifth": min(fifth.mean() for fifth in fifths),
    }


def ours(X, y, X_test, y_test):
    spent, calibrate = [], fit.calibrate

    def timed_calibrate(*arguments):
        result, seconds = timed(calibrate, *arguments)
        spent.append(seconds)
        return result

    with patch.object(fit, "calibrate", timed_calibrate):
        model, seconds = timed(MLMRegressor().fit, X, y)
    scores = judge(
        model.predict_interval(X_test, CONFIDENCE), model.predict(X_test), y_test
    )
    return {**scores, "fit_seconds": seconds, "calibration_seconds": sum(spent)}


def mapie(X, y, X_test, y_test):
    both = pd.concat([X, X_test])
    codes = {name: pd.factorize(both[name])[0] for name in text_columns(X)}
    X, X_test = np.split(both.assign(**codes).to_numpy(float), [len(X)])
    boosting = HistGradientBoostingRegressor(loss="quantile", random_state=0)
    model = ConformalizedQuantileRegressor(boosting, confidence_level=CONFIDENCE)
    n = int(FITTING_SHARE * len(X))
    _, seconds = timed(lambda: model.fit(X[:n], y[:n]).conformalize(X[n:], y[n:]))
    predicted, ends = model.predict_interval(X_test)
    return {**judge(ends[:, :, 0], predicted, y_test), "fit_seconds": seconds}


def measure():
    for name in raw_tables.REGRESSION:
        for seed in range(raw_tables.N_SPLITS):
            X, X_test, y, y_test = raw_tables.split(name, seed)
            for method, run in ("MLM", ours), ("MAPIE", mapie):
                scores = run(X, y.to_numpy(float), X_test, y_test.to_numpy(float))
                yield {"set": name, "split": seed, "method": method, **scores}


def main():
    logging.disable(logging.INFO)  # MAPIE reports each quantile that crosses another
    compile_first()
    save("intervals", measure())
