"""The number of threads changes no result, and a fit leaves BLAS as it found it."""

import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from sklearn.base import clone
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier
from mlm_nbdev.core import threads
from mlm_nbdev.core.threads import cores, lend_cores, map_blocks

X = np.random.default_rng(0).standard_normal((1500, 6))
y = np.digitize(X[:, 0] + X[:, 1] ** 2, np.linspace(-1, 3, 7))


def blas_threads():
    return {p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"}


@pytest.mark.parametrize(
    "model",
    [
        MLMClassifier(),
        MLMClassifier(references="forward", n_references=300),
        MLMRegressor(references=np.arange(700), alpha=0),
        ONMLMClassifier(n_neighbors=1),
    ],
    ids=["full", "forward", "given", "opposite"],
)
def test_threads_change_only_the_rounding(model):
    results = []
    for n_threads in (1, 2):
        with threadpool_limits(n_threads):
            results.append(clone(model).fit(X, y).predict_distances(X + 0.1))
    assert np.allclose(*results, atol=1e-8)


def test_fits_side_by_side_and_failed_fits_restore_the_limit():
    def fit(_):
        model = MLMClassifier(references=np.arange(300), metric="euclidean")
        return model.fit(X, y).predict_distances(X)

    with threadpool_limits(2), ThreadPoolExecutor(3) as pool:
        before = blas_threads()
        first, *others = pool.map(fit, range(6))
        with pytest.raises(ValueError, match="row indices"):
            MLMClassifier(references=[len(X)]).fit(X, y)
        assert blas_threads() == before
    assert all(np.allclose(first, other) for other in others)


class SharedBlas:
    """A library with one limit for the whole process, as OpenBLAS has."""

    user_api, prefix, filepath, num_threads = "blas", "libtest", "libtest.so", 4

    def set_num_threads(self, count):
        self.num_threads = count

    def info(self, **options):
        names = "user_api", "prefix", "filepath", "num_threads"
        return {name: getattr(self, name) for name in names}


class PerThreadBlas(SharedBlas, threading.local):
    """A library with a limit for each thread, as MKL has."""


@pytest.fixture
def loaded(monkeypatch):
    """The libraries that threadpoolctl finds: none, until a test adds some."""
    controller = ThreadpoolController()
    controller.lib_controllers = []
    monkeypatch.setattr(threads, "ThreadpoolController", lambda: controller)
    for name, value in list(vars(threads).items()):
        if hasattr(value, "cache_clear"):  # look afresh, and remember nothing
            monkeypatch.setattr(threads, name, value.__wrapped__)
    return controller.lib_controllers


@contextmanager
def another_thread_fitting():
    started, done = threading.Event(), threading.Event()

    def fit():
        with cores():
            started.set()
            done.wait(60)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(fit)
        assert started.wait(60)
        try:
            yield
        finally:
            done.set()


@pytest.mark.parametrize("kind", [SharedBlas, PerThreadBlas])
def test_four_cores_run_four_blocks_of_one_blas_thread(kind, loaded):
    loaded.append(blas := kind())
    all_four = threading.Barrier(4, timeout=60)

    def block(_):
        all_four.wait()
        return blas.num_threads, map_blocks(lambda _: blas.num_threads, range(2))

    with cores() as n_threads:
        assert n_threads == 4
        assert map_blocks(block, range(8)) == [(1, [1, 1])] * 8
        with lend_cores(1e12):
            assert blas.num_threads == 4
        assert blas.num_threads == 1
    assert blas.num_threads == 4


@pytest.mark.parametrize("kind", [SharedBlas, PerThreadBlas])
def test_a_second_fit_takes_one_thread_and_may_finish_last(kind, loaded):
    loaded.append(blas := kind())
    second = cores()
    with another_thread_fitting():
        assert second.__enter__() == 1
        during = blas.num_threads
    second.__exit__(None, None, None)
    assert (during, blas.num_threads) == (1, 4)


def test_a_blas_that_ignores_the_limit_keeps_the_cores(loaded):
    loaded.append(blas := SharedBlas())
    blas.set_num_threads = lambda count: None
    with cores() as n_threads:
        assert n_threads == 1


@pytest.mark.parametrize(
    ("variables", "openmp", "expected"),
    [
        ({}, None, 8),
        ({"OMP_NUM_THREADS": "3"}, None, 3),
        ({"OMP_NUM_THREADS": "3,2"}, None, 3),
        ({"OMP_NUM_THREADS": "", "VECLIB_MAXIMUM_THREADS": "2"}, None, 2),
        ({"OMP_NUM_THREADS": "0"}, None, 8),
        ({}, 5, 5),  # threadpool_limits still reaches OpenMP
    ],
)
def test_limits_hold_without_a_known_blas(
    variables, openmp, expected, loaded, monkeypatch
):
    monkeypatch.setattr(threads, "cpu_count", lambda: 8, raising=False)
    for name in ("OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    if openmp:
        loaded.append(library := PerThreadBlas())
        library.user_api, library.num_threads = "openmp", openmp
    with cores() as n_threads:
        assert n_threads == expected


@pytest.fixture
def two_blas_threads():
    """Set from a thread that then ends, since OpenBLAS obeys one thread at a time."""
    with ThreadPoolExecutor(1) as pool:
        limit = pool.submit(threadpool_limits, 2, "blas").result()
    with limit:
        yield


@pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="needs fork"
)
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("fitting", [cores, another_thread_fitting])
def test_a_fork_during_a_fit_gets_the_cores_back(fitting, two_blas_threads):
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()

    def child():
        blas = blas_threads()
        with cores() as n_threads:
            theirs.send((blas, n_threads, map_blocks(abs, [-1, -2, -3])))

    with fitting():
        map_blocks(abs, range(4))
        process = context.Process(target=child)
        process.start()
    try:
        assert ours.poll(60)
        assert ours.recv() == ({2}, 2, [1, 2, 3])
    finally:
        process.kill()
        process.join()
