"""Memory stays bounded, long work can be stopped, and imports stay light."""

import signal
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest
from cases import each, fitted, targets

from mlm_nbdev import MLMClassifier, MLMRegressor

pytestmark = pytest.mark.slow

SETUP = """
import sys
import numpy as np
from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier, SRKNNClassifier
def make(rows):
    X = np.random.default_rng(0).standard_normal((rows, 8))
    return X, X[:, 0] > 0
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")


def run(script):
    done = subprocess.run(
        [sys.executable, "-c", SETUP + script],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_mlm_imports_nothing_that_it_does_not_need():
    loaded = run("""
X, y = make(50)
for kind in (MLMClassifier, MLMRegressor, ONMLMClassifier):
    kind(metric="euclidean").fit(X, y).predict(X)
print(*sys.modules)
""").split()
    heavy = {"dask", "distributed", "numba", "matplotlib", "nbdev", "IPython"}
    assert "mlm_nbdev" in loaded
    assert not heavy & set(loaded)


@each([MLMClassifier(references="all"), MLMRegressor(references="all", alpha=0)])
def test_references_too_many_for_any_machine_are_refused(model):
    X = np.arange(2_000_000.0)[:, None]
    with pytest.raises(MemoryError, match=r"(?s)(?=.*\d [GT]i?B).*n_references"):
        fitted(model, X, X[:, 0] > 10)


@linux
def test_references_too_many_for_a_memory_cap_are_refused():
    refusals = run("""
import psutil, resource
X, y = make(15_000)
MLMClassifier().fit(X[:500], y[:500])  # let BLAS take its buffers first
cap = psutil.Process().memory_info().vms + 2**30
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for model in (
    MLMClassifier(references="all"),
    MLMRegressor(references="random", n_references=12_000),
    MLMClassifier(references="maximin", n_references=0.9, alpha=0),
):
    try:
        model.fit(X, y)
    except MemoryError as error:
        print(repr(error))
print(MLMClassifier(references="random", n_references=100).fit(X, y).score(X, y))
""").splitlines()
    assert float(refusals.pop()) > 0.9
    assert ["n_references" in line for line in refusals] == [True] * 3


@each(
    [
        kind(references="random", n_references=50, random_state=0)
        for kind in (MLMClassifier, MLMRegressor)
    ]
)
def test_a_memory_map_is_read_in_blocks(model, tmp_path):
    def peak(rows):
        X = np.lib.format.open_memmap(tmp_path / f"{rows}.npy", "w+", "f4", (rows, 100))
        np.random.default_rng(0).random(out=X, dtype="f4")
        y = targets(model, X)
        tracemalloc.start()
        try:
            fitted(model, X, y).predict(X)
            return tracemalloc.get_traced_memory()[1], X.nbytes
        finally:
            tracemalloc.stop()

    peak(1000)  # loading the compiled code takes memory once
    memory, data = np.subtract(peak(300_000), peak(100_000))
    assert memory < data / 3


@linux
def test_ctrl_c_stops_a_long_fit_and_keeps_the_earlier_one():
    script = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
X, y = make(3_000_000)
model = MLMClassifier().fit(X[:50], y[:50])
before = model.predict_proba(X[:100])
print("fitting", flush=True)
try:
    model.set_params(references="random", n_references=2000, alpha=0).fit(X, y)
except KeyboardInterrupt:
    print("kept", np.array_equal(model.predict_proba(X[:100]), before))
"""
    command = [sys.executable, "-c", SETUP + script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "fitting\n"
            time.sleep(2)
            child.send_signal(signal.SIGINT)
            # The whole fit would take minutes.
            assert child.communicate(timeout=20)[0] == "kept True\n"
        finally:
            child.kill()
