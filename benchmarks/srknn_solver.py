"""SR Eq. 8 beside SPAMS, on the same rows, penalty and threads."""

import os
from importlib import import_module
from unittest.mock import patch

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_info

from benchmarks.data import load, synthetic
from benchmarks.measure import best_time, machine, save, timed
from mlm_nbdev.srknn.representation import self_representation

PENALTIES = {"weak": 0.02, "strong": 0.4}  # for rows of mean square length 1


def import_spams():
    """SPAMS at its best: its old OpenBLAS misses AVX2 on new processors."""
    found = {pool.get("architecture") for pool in threadpool_info()}
    has_avx2 = found & {"Haswell", "Zen", "SkylakeX", "Cooperlake", "SapphireRapids"}
    with patch.dict(os.environ, {"OPENBLAS_CORETYPE": "Haswell"} if has_avx2 else {}):
        return import_module("spams")


def datasets():
    for rows in (2000, 8000):
        for features in (5, 20, 60):
            yield "normal", synthetic(rows, features)[0]
    for name in ("segment", "phoneme"):
        yield name, load(name)[0]


def objective(X, Z, rho):
    return ((Z @ X - X) ** 2).sum() + rho * abs(Z).sum()


def compare():
    threads, spams = machine()["blas_threads"], import_spams()
    self_representation(np.eye(3) + 1, 0.1)  # compile, or load the compiled solver
    for name, X in datasets():
        X = scale(X) / np.sqrt(X.shape[1])
        # A huge weight keeps the diagonal zero. SPAMS is not charged for this setup.
        columns, weights = np.asfortranarray(X.T), np.ones((len(X),) * 2, order="F")
        np.fill_diagonal(weights, 1e9)
        for penalty, rho in PENALTIES.items():
            options = {"mode": spams.PENALTY, "lambda1": rho / 2, "numThreads": threads}
            problem = columns, columns, weights
            theirs, first = timed(spams.lassoWeighted, *problem, **options)
            if first < 1:
                first = min(first, best_time(spams.lassoWeighted, *problem, **options))
            Z, seconds = timed(self_representation, X, rho)
            if seconds < 1:
                seconds = min(seconds, best_time(self_representation, X, rho))
            yield {
                "set": name,
                "rows": len(X),
                "features": X.shape[1],
                "penalty": penalty,
                "rho": rho,
                "nonzeros_per_row": Z.nnz / len(X),
                "seconds": seconds,
                "spams_seconds": first,
                "speedup": first / seconds,
                # Above zero where SPAMS stops at a worse answer.
                "spams_objective_excess": objective(X, csr_array(theirs.T), rho)
                / objective(X, Z, rho)
                - 1,
            }


def main():
    save("srknn_solver", compare())
