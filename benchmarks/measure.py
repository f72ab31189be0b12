"""Time a call, and save a benchmark's rows with a note of the machine."""

import os
import platform
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from threadpoolctl import threadpool_info

RESULTS = Path(__file__).parent / "results"
PACKAGES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "numba",
    "scikit-mlm",
    "spams-bin",
    "catboost",
    "lightgbm",
    "mapie",
)


def timed(call, *args, **kwargs):
    """Call once; return the result and the seconds that it took."""
    start = time.perf_counter()
    result = call(*args, **kwargs)
    return result, time.perf_counter() - start


def best_time(call, *args, budget=1.0, repeats=5, **kwargs):
    """The fastest of `repeats` calls, or of fewer once `budget` seconds are spent."""
    times = []
    while len(times) < repeats and sum(times) < budget:
        times.append(timed(call, *args, **kwargs)[1])
    return min(times)


def machine():
    """The hardware and versions behind a result."""
    blas = np.show_config("dicts")["Build Dependencies"]["blas"]
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = (line.split(": ")[1] for line in lines if line.startswith("model name"))
    return {
        "processor": next(models, platform.processor()),
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / 2**30),
        "system": f"{platform.system()} {platform.machine()}",
        "blas": f"{blas['name']} {blas['version']}",
        "blas_threads": max(pool["num_threads"] for pool in threadpool_info()),
        "python": platform.python_version(),
        **{package: version(package) for package in PACKAGES},
    }


def save(name, rows):
    """Print `rows` (dicts) and write them to results/NAME.csv, each as it comes.

    The benchmark's line of results/machine.csv records where they were measured.
    """
    path = RESULTS / "machine.csv"
    notes = pd.read_csv(path, index_col=0, dtype=str).T if path.exists() else {}
    notes = pd.DataFrame({**notes, name: pd.Series(machine())}).T
    notes.sort_index().to_csv(path, index_label="benchmark")
    done = []
    for row in rows:
        done.append(row)
        pd.DataFrame(done).to_csv(
            RESULTS / f"{name}.csv", index=False, float_format="%.6g"
        )
        cells = (f"{v:.4g}" if isinstance(v, float) else v for v in row.values())
        print(name, *cells, sep="  ", flush=True)
