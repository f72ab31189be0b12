"""A real cluster of two processes gives one machine's answers."""

import os
import signal
import tracemalloc

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from cases import (
    DEFAULTS,
    MLMS,
    answers,
    assert_same,
    each,
    fitted,
    outputs,
    problem,
)
from distributed import Client, LocalCluster, get_task_stream
from sklearn.base import clone, is_regressor

from mlm_nbdev import MLMClassifier, MLMRegressor

pytestmark = pytest.mark.slow

CHUNKS = (0, 70, 1, 0, 129, 40, 0)
SETTINGS = [
    *MLMS,
    MLMClassifier(references="random", n_references=30, alpha=0, random_state=0),
    MLMClassifier(references=[0, 5, 70, 71, 199, 239], class_weight="balanced"),
    MLMRegressor(references="forward", n_references=30, random_state=0),
    MLMRegressor(metric="learned", random_state=0),
]


@pytest.fixture(scope="module", autouse=True)
def client():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):
        yield client


def chunked(A, chunks=CHUNKS):
    return da.from_array(A, chunks=(chunks, *A.shape[1:]))


def sorted_problem(model):
    """Rows in the order of their targets, so that most chunks lack a class."""
    X, y, queries = problem(model, rows=sum(CHUNKS))
    order = np.argsort(y)
    return X[order], y[order], queries


def computed(lazy):
    assert all(isinstance(values, da.Array) for values in lazy.values())
    return dask.compute(lazy)[0]


@each(SETTINGS)
def test_uneven_and_empty_chunks(model):
    X, y, queries = sorted_problem(model)
    local, spread = fitted(model, X, y), fitted(model, chunked(X), chunked(y))
    assert_same(outputs(spread, queries), outputs(local, queries))
    np.testing.assert_array_equal(spread.reference_indices_, local.reference_indices_)


@each(MLMS)
def test_chunks_that_do_not_line_up(model):
    X, y, queries = sorted_problem(model)
    weights = np.arange(len(X)) % 3
    expected = answers(model, X, y, queries, sample_weight=weights)
    X, weights = da.from_array(X, chunks=(100, 2)), da.from_array(weights, chunks=77)
    assert_same(answers(model, X, y, queries, sample_weight=weights), expected)


@each(MLMS)
def test_data_frames_with_rows_filtered_out(model):
    X, y, _ = sorted_problem(model)
    table = pd.DataFrame(X).add_prefix("x")
    names = list(table)
    table["y"] = y if is_regressor(model) else np.array(["c", "a", "b"])[y]
    table["keep"] = (table.index < 40) | (table.index > 125)  # empties a partition
    spread = dd.from_pandas(table, npartitions=6)
    table, spread = table[table.keep], spread[spread.keep]
    expected = answers(model, table[names], table.y, table[names])
    model = fitted(model, spread[names], spread.y)
    assert list(model.feature_names_in_) == names
    assert_same(computed(outputs(model, spread[names])), expected)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(spread[names[::-1]]).compute()


@each(DEFAULTS)
def test_every_method_predicts_lazily(model):
    X, y, _ = sorted_problem(model)
    model = fitted(model, X, y if is_regressor(model) else np.array(list("cab"))[y])
    expected = outputs(model, X)
    lazy = outputs(model, chunked(X).rechunk({1: 2}))
    for name, values in expected.items():
        assert (lazy[name].shape, lazy[name].dtype) == (values.shape, values.dtype)
    model.fit(X, y[::-1])  # must not reach back into what was already asked
    assert_same(computed(lazy), expected)

    def unreadable(block):
        raise OSError("the rows were read")

    for values in outputs(model, chunked(X).map_blocks(unreadable, meta=X)).values():
        with pytest.raises(OSError, match="the rows were read"):
            values.compute()


def test_several_outputs_and_a_confidence():
    X, y, _ = sorted_problem(MLMRegressor())
    Y = np.c_[y, X[:, 1]]
    expected = MLMRegressor().fit(X, Y).predict_interval(X, confidence=0.5)
    model = MLMRegressor().fit(chunked(X), chunked(Y))
    lazy = model.predict_interval(chunked(X), confidence=0.5)
    np.testing.assert_allclose(lazy.compute(), expected, atol=1e-5)


@each(MLMS)
def test_bad_chunks_are_named(model):
    X, y, _ = sorted_problem(model)
    with pytest.raises(ValueError, match="inconsistent numbers of samples"):
        fitted(model, chunked(X), chunked(y)[:-1])
    X[-1, -1] = np.inf
    with pytest.raises(ValueError, match="infinity"):
        fitted(model, chunked(X), chunked(y))


LARGE = [
    kind(references="random", n_references=40, random_state=0)
    for kind in (MLMClassifier, MLMRegressor)
]


@each(LARGE)
def test_more_rows_than_any_sample(model):
    X, y, queries = problem(model, rows=150_000)
    chunks = (0, 90_000, 1, 59_999)
    spread = answers(model, chunked(X, chunks), chunked(y, chunks), queries)
    assert_same(spread, answers(model, X, y, queries))


def test_the_rows_stay_on_the_workers():
    X = da.random.default_rng(0).random((600_000, 40), chunks=(50_000, 40))
    tracemalloc.start()
    try:
        model = fitted(LARGE[0], X, X[:, 0] > 0.5)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < X.nbytes / 2
    assert model.n_features_in_ == 40


@pytest.mark.parametrize("reads_before_loss", [0, 1])
def test_the_fit_survives_the_loss_of_a_worker(client, tmp_path, reads_before_loss):
    model = clone(LARGE[0])
    X, y, queries = problem(model, rows=150_000)
    reads, lost, test_process = tmp_path / "reads", tmp_path / "lost", os.getpid()
    reads.write_text("")

    def read(block, block_id=None):
        if block_id[0] == 3 and os.getpid() != test_process and not lost.exists():
            if len(reads.read_text()) == reads_before_loss:
                lost.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            reads.write_text(reads.read_text() + ".")
        return block

    client.wait_for_workers(2)
    fragile = chunked(X, 30_000).map_blocks(read, meta=X[:0])
    spread = answers(model, fragile, chunked(y, 30_000), queries)
    assert lost.exists()
    assert_same(spread, answers(model, X, y, queries))


@pytest.mark.parametrize("n_rows", [900, 6000])
def test_local_models_are_fitted_on_the_workers(client, small_limits, n_rows):
    model = MLMRegressor(metric="euclidean")
    X, y, queries = problem(model, rows=n_rows)
    client.wait_for_workers(2)
    with get_task_stream(client) as tasks:
        spread = answers(model, chunked(X, 400), chunked(y, 400), queries)
    assert any("call" in str(task["key"]) for task in tasks.data)
    assert_same(spread, answers(model, X, y, queries))
