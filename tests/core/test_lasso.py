"""SR Eq. 8 against its optimality conditions and an independent solver."""

import signal
import subprocess
import sys
import threading
import time
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.optimize import minimize
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info, threadpool_limits

from mlm_nbdev.srknn.representation import self_representation


def normal(*shape):
    return np.random.default_rng(sum(shape)).normal(size=shape)


ANGLES = np.arange(240) * np.pi / 120
CASES = {
    "normal": normal(200, 12),
    "lattice": np.indices((3,) * 5).reshape(5, -1).T - 1.0,
    "binary": (normal(250, 10) > 0).astype(float),
    "circle": np.c_[np.cos(ANGLES), np.sin(ANGLES)],
    "repeated rows": normal(20, 5).repeat(8, axis=0),
    "two rows, many times": normal(2, 5).repeat(150, axis=0),
    "nearly repeated": normal(20, 8).repeat(8, axis=0) + 1e-7 * normal(160, 8),
    "low rank": normal(200, 3) @ normal(3, 25),
    "nearly low rank": normal(200, 3) @ normal(3, 25) + 1e-6 * normal(200, 25),
    "wide": normal(30, 400),
    "wide and repeated": normal(10, 200).repeat(3, axis=0),
    "unscaled": load_breast_cancer().data[:150],
    "off centre": normal(150, 6) + 100,
    "zeros": np.zeros((5, 3)),
    "one row": normal(1, 3),
}


def breach(X, Z, rho, mu):
    """The largest violation of the optimality conditions, as a fraction of rho."""
    Z = Z.toarray()
    assert not Z.diagonal().any()
    slope = 2 * ((X - Z @ X) @ X.T - mu * Z)
    excess = np.where(Z != 0, abs(slope - rho * np.sign(Z)), abs(slope) - rho)
    np.fill_diagonal(excess, 0)
    return excess.max() / rho


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("rho", [0.01, 1.0])
@pytest.mark.parametrize("mu", [0, 1e-4, 50.0])
def test_optimality_conditions(case, rho, mu):
    X = CASES[case]
    Z = self_representation(X, rho, mu)
    assert breach(X, Z, rho, mu) < 1e-4
    assert Z.data.all()
    if mu == 0:
        assert np.diff(Z.indptr).max() <= np.linalg.matrix_rank(X)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    arrays(
        int,
        array_shapes(min_dims=2, max_dims=2, max_side=14),
        elements=st.integers(-2, 2),
        fill=st.nothing(),
    ),
    st.sampled_from([0.001, 0.5, 2.0, 4.0]),
    st.sampled_from([0, 1e-9, 1.0]),
)
def test_small_whole_numbers(X, rho, mu):
    assert breach(X, self_representation(X, rho, mu), rho, mu) < 1e-5


@pytest.mark.parametrize("case", ["normal", "lattice", "repeated rows", "wide"])
@pytest.mark.parametrize("mu", [0, 50.0])
def test_objective_equals_an_independent_solver(case, mu):
    X, rho = CASES[case], 0.5
    others = X[1:]

    def objective(parts):  # z is its positive part minus its negative part
        z = np.subtract(*parts.reshape(2, -1))
        residual = z @ others - X[0]
        slope = 2 * (others @ residual + mu * z)
        value = residual @ residual + rho * parts.sum() + mu * z @ z
        return value, np.r_[rho + slope, rho - slope]

    z = self_representation(X, rho, mu).toarray()[0, 1:]
    reference = minimize(
        objective,
        np.zeros(2 * len(z)),
        jac=True,
        bounds=[(0, None)] * (2 * len(z)),
        options={"ftol": 1e-15, "gtol": 1e-10},
    )
    ours, _ = objective(np.r_[z.clip(0), (-z).clip(0)])
    assert ours == pytest.approx(reference.fun, rel=1e-7)


@pytest.mark.parametrize("case", ["normal", "wide"])
def test_some_rows_alone(case):
    X, rows = CASES[case], [7, 0, -1, 7]
    Z = self_representation(X, 0.3, 2)
    assert abs(self_representation(X, 0.3, 2, rows=rows) - Z[rows]).max() < 1e-8


@pytest.mark.parametrize("unit", [1e-12, 1e40])
def test_units_only_rescale_the_penalties(unit):
    X = CASES["normal"]
    Z = self_representation(X * unit, 0.3 * unit**2, 2 * unit**2)
    assert abs(Z - self_representation(X, 0.3, 2)).max() < 1e-8


def test_threads_change_nothing_and_memory_is_not_quadratic():
    X = normal(6000, 4)
    with threadpool_limits(1):
        alone = self_representation(X, 0.5)
    with threadpool_limits(2):
        before = threadpool_info()
        tracemalloc.start()
        together = self_representation(X, 0.5)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert threadpool_info() == before
    assert (alone != together).nnz == 0
    assert peak < len(X) ** 2  # bytes: an eighth of a dense Z


def test_warns_when_precision_runs_out():
    with pytest.warns(ConvergenceWarning, match="centre and scale"):
        self_representation(normal(50, 4) + 1e9, 0.01)


@pytest.mark.parametrize(
    ("X", "penalties", "message"),
    [
        (np.eye(3), (0,), "rho must be above 0"),
        (np.eye(3), (-1,), "rho must be"),
        (np.eye(3), (np.nan,), "rho must be"),
        (np.eye(3), ("auto",), "rho must be"),
        (np.eye(3), (1, -1), "mu must be"),
        ([[1, np.nan]], (1,), "NaN"),
        ([[1, None]], (1,), "NaN"),
        ([["a", "b"]], (1,), "strings"),
        ([1, 2], (1,), "2D"),
    ],
)
def test_bad_input(X, penalties, message):
    with pytest.raises(ValueError, match=message):
        self_representation(X, *penalties)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_every_thread(threads, request):
    # A background job starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    self_representation(normal(300, 5), 0.1)  # compile and load everything first
    X, before = normal(1000, 300), threading.active_count()  # a minute of work
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    with threadpool_limits(threads), pytest.raises(KeyboardInterrupt):
        timer.start()
        self_representation(X, 0.01)
    deadline = time.monotonic() + 20
    while threading.active_count() > before and time.monotonic() < deadline:
        time.sleep(0.02)
    assert threading.active_count() <= before


def test_numba_is_imported_only_on_first_use():
    code = "import sys, mlm_nbdev.estimators.srknn; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
