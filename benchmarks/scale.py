"""Time and whole-process peak memory, up to a million rows of 16 features."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

from sklearn.metrics import log_loss, root_mean_squared_error

from benchmarks.data import synthetic
from benchmarks.measure import save, timed
from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier

FEATURES = 16
MOST_QUERIES = 200_000
FIXED = {"references": "random", "n_references": 1000, "metric": "euclidean"}
MODELS = {
    "classifier, 1,000 references": MLMClassifier(**FIXED),
    "regressor, 1,000 references": MLMRegressor(**FIXED),
    "classifier, defaults": MLMClassifier(),
    "regressor, defaults": MLMRegressor(),
    "ON-MLM, defaults": ONMLMClassifier(),
}


def loss(model, X, y):
    if isinstance(model, MLMRegressor):
        return root_mean_squared_error(y, model.predict(X))
    return log_loss(y, model.predict_proba(X))


def run(name, rows):
    """Fit `rows` rows and predict; the peak counts the data and the interpreter."""
    model = MODELS[name].set_params(random_state=0)
    outputs = 2 if isinstance(model, MLMRegressor) else 1
    train, test = synthetic(rows, FEATURES), synthetic(10_000, FEATURES, seed=1)
    model.fit(test[0][:300], test[outputs][:300])  # loads the compiled code
    _, fit_seconds = timed(model.fit, train[0], train[outputs])
    _, predict_seconds = timed(model.predict, train[0][:MOST_QUERIES])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "model": name,
        "rows": rows,
        "features": FEATURES,
        "queries": min(rows, MOST_QUERIES),
        "references": len(model.reference_indices_),
        "fit_seconds": fit_seconds,
        "predict_seconds": predict_seconds,
        "peak_mib": peak / (2**20 if sys.platform == "darwin" else 2**10),
        "score": model.score(test[0], test[outputs]),
        "loss": loss(model, test[0], test[outputs]),
    }


def curves(sizes=(5000, 10_000, 50_000, 100_000, 500_000, 1_000_000)):
    # A process started straight from this one would inherit its peak.
    context = multiprocessing.get_context("forkserver")
    for name in MODELS:
        for rows in sizes:
            with ProcessPoolExecutor(1, mp_context=context) as process:
                yield process.submit(run, name, rows).result()


def main():
    save("scale", curves())
