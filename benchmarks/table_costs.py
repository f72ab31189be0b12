"""What the first fit of a table costs: compiling, and peak memory on a wide table."""

import os
import subprocess
import sys
import tempfile

from benchmarks.measure import save

SCRIPT = """
import resource, sys
from benchmarks.data import synthetic
from benchmarks.measure import timed
from mlm_nbdev import MLMClassifier
X, y, _ = synthetic(2000, 200)
first, second = (timed(MLMClassifier().fit, X[:300, :5], y[:300])[1] for _ in range(2))
wide = timed(MLMClassifier().fit, X, y)[1]
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(first - second, wide, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def processes():
    with tempfile.TemporaryDirectory() as cache:
        for state in "empty", "filled":
            # A shell in between keeps this process's peak from being inherited.
            command = ["sh", "-c", '"$0" -c "$1"; true', sys.executable, SCRIPT]
            output = subprocess.check_output(
                command, env=os.environ | {"NUMBA_CACHE_DIR": cache}
            )
            names = "first_call_seconds", "wide_fit_seconds", "peak_mib"
            yield {
                "cache": state,
                **dict(zip(names, map(float, output.split()), strict=True)),
            }


def main():
    save("table_costs", processes())
