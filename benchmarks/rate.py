"""Large fits and predictions as a share of this machine's matrix-product rate."""

import numpy as np

from benchmarks.data import synthetic
from benchmarks.measure import best_time, save
from mlm_nbdev import MLMClassifier

CLASSES = 3


def product_rate(size=3000):
    """Floating-point operations per second of a square float64 product."""
    A, B = np.random.default_rng(0).standard_normal((2, size, size))
    return 2 * size**3 / best_time(np.matmul, A, B, budget=3)


def predict_operations(N, M, D):
    """The distances, and their product with B."""
    return 2 * N * M * (D + CLASSES)


def fit_operations(N, M, D):
    """What the method needs: a symmetric product counts half, tuning nothing."""
    cholesky = M**3 / 3
    if M == N:
        return N * N * D + cholesky
    return predict_operations(N, M, D) + N * M * M + cholesky


def shares(rows=100_000, references=2000, square=8000):
    machine_rate = product_rate()

    def share(work, alpha, X, M, operations, seconds):
        return {
            "work": work,
            "alpha": alpha,
            "rows": len(X),
            "references": M,
            "features": X.shape[1],
            "seconds": seconds,
            "gflops": operations(len(X), M, X.shape[1]) / seconds / 1e9,
            "product_gflops": machine_rate / 1e9,
        }

    for features in (16, 500):
        X, y, _ = synthetic(rows, features)
        for N, M, alpha in (
            (square, square, 0),
            (rows, references, 0),
            (rows, references, "auto"),
        ):
            chosen = "all" if M == N else np.arange(M)
            model = MLMClassifier(references=chosen, alpha=alpha, metric="euclidean")
            seconds = best_time(model.fit, X[:N], y[:N], budget=2)
            yield share("fit", alpha, X[:N], M, fit_operations, seconds)
        seconds = best_time(model.predict, X)
        yield share("predict", alpha, X, M, predict_operations, seconds)


def main():
    save("rate", shares())
