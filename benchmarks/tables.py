"""The default MLM beside default CatBoost and LightGBM, on tables as they come."""

import catboost
import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, root_mean_squared_error

from benchmarks import raw_tables
from benchmarks.measure import best_time, save, timed
from mlm_nbdev import MLMClassifier, MLMRegressor

MOST_QUERIES = 20_000


def text_columns(X):
    return [name for name in X if not pd.api.types.is_numeric_dtype(X[name])]


def contenders(X, regression):
    """Yield each method's name, its model, and what it needs done to a frame.

    The preparation is not timed.
    """
    text = text_columns(X)
    yield "MLM", (MLMRegressor if regression else MLMClassifier)(), lambda X: X

    kind = catboost.CatBoostRegressor if regression else catboost.CatBoostClassifier
    model = kind(cat_features=text, verbose=0, allow_writing_files=False)
    yield "CatBoost", model, lambda X: X.fillna(dict.fromkeys(text, "missing"))

    kind = lightgbm.LGBMRegressor if regression else lightgbm.LGBMClassifier
    levels = {name: pd.CategoricalDtype(X[name].dropna().unique()) for name in text}

    def as_categories(X):
        known = {n: X[n].where(X[n].isin(t.categories)) for n, t in levels.items()}
        return X.assign(**known).astype(levels)

    yield "LightGBM", kind(verbose=-1), as_categories


def measure(name, seed, most_rows):
    regression = raw_tables.is_regression(name)
    X, X_test, y, y_test = raw_tables.split(name, seed, most_rows)
    X_test, y_test = X_test[:MOST_QUERIES], y_test[:MOST_QUERIES]
    for method, model, prepare in contenders(X, regression):
        _, fit_seconds = timed(model.fit, prepare(X), y)
        queries = prepare(X_test)
        predicted = model.predict(queries).ravel()
        if regression:
            scores = {"loss": root_mean_squared_error(y_test, predicted)}
        else:
            shares = model.predict_proba(queries)
            scores = {
                "loss": log_loss(y_test, shares),
                "accuracy": np.mean(predicted == y_test),
            }
        rows = [queries[i : i + 1] for i in range(50)]
        yield {
            "task": "regression" if regression else "classification",
            "set": name,
            "rows": len(X),
            "features": X.shape[1],
            "split": seed,
            "method": method,
            "fit_seconds": fit_seconds,
            "rows_a_second": len(queries)
            / best_time(model.predict, queries, repeats=3),
            "one_row_seconds": np.median(
                [timed(model.predict, row)[1] for row in rows]
            ),
            **scores,
        }


def compile_first():
    X, _, y, _ = raw_tables.split("HMDA")
    MLMClassifier().fit(X[:300], y[:300]).predict(X)


def main():
    compile_first()
    names = raw_tables.CLASSIFICATION + raw_tables.REGRESSION
    splits = [(name, seed) for name in names for seed in range(raw_tables.N_SPLITS)]
    save(
        "tables",
        (row for split in splits for row in measure(*split, raw_tables.MOST_ROWS)),
    )
