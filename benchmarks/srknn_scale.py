"""Time and peak memory of a default SR-kNN fit, each size in a process of its own."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.data import synthetic
from benchmarks.measure import save, timed
from mlm_nbdev.estimators.srknn import SRKNNClassifier

SIZES = [(5_000, 16), (50_000, 16), (1_000_000, 16), (5_000, 500)]
QUERIES = 2_000


def measure(rows, features):
    X, y, _ = synthetic(rows + QUERIES, features)
    SRKNNClassifier().fit(X[:50], y[:50])  # compile, or load the compiled code
    model, fit_seconds = timed(SRKNNClassifier().fit, X[:rows], y[:rows])
    accuracy, predict_seconds = timed(model.score, X[rows:], y[rows:])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "rows": rows,
        "features": features,
        "fit_seconds": fit_seconds,
        "queries": QUERIES,
        "predict_seconds": predict_seconds,
        "accuracy": accuracy,
        "peak_mib": peak / (2**20 if sys.platform == "darwin" else 2**10),
    }


def main():
    # A process forked by the small server does not inherit this one's peak memory.
    context = get_context("forkserver")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        save("srknn_scale", (pool.submit(measure, *size).result() for size in SIZES))
