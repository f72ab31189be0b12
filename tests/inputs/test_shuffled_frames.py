"""Without a cluster, a shuffle's order differs each time; rows keep their targets."""

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from cases import DEFAULTS, each, fitted, problem

from mlm_nbdev import MLMClassifier

rng = np.random.default_rng(0)
FRAME = pd.DataFrame(rng.normal(size=(1200, 2)), columns=["a", "b"])
FRAME = FRAME.assign(y=FRAME.a > 0, key=rng.integers(50, size=1200), w=1.0)
SHUFFLES = {
    "shuffle": lambda F: F.shuffle("key"),
    "set_index": lambda F: F.set_index("key"),
    "sort_values": lambda F: F.sort_values("key"),
    "merge": lambda F: F.merge(
        dd.from_dict({"key": range(50)}, 6), on="key", broadcast=False
    ),
}


@pytest.fixture(autouse=True)
def no_cluster():
    with dask.config.set({"scheduler": "threads", "dataframe.shuffle.method": "disk"}):
        yield


@pytest.mark.parametrize("shuffle", SHUFFLES)
def test_rows_keep_their_labels(shuffle):
    F = SHUFFLES[shuffle](dd.from_pandas(FRAME, npartitions=6))
    model = MLMClassifier(alpha=1).fit(F[["a", "b"]], F.y, sample_weight=F.w)
    assert model.score(FRAME[["a", "b"]], FRAME.y) > 0.98
    assert model.score(F[["a", "b"]], F.y) > 0.98


def test_columns_that_were_shuffled_apart_are_refused_until_persisted():
    F = dd.from_pandas(FRAME, npartitions=6).shuffle("key")
    for X, y in (F[["a", "b"]].values, F.y.values), (F[["a", "b"]], F.y.compute()):
        with pytest.raises(ValueError, match="persist"):
            MLMClassifier().fit(X, y)
    F = F.persist()
    X, y = F[["a", "b"]].values, F.y.values
    assert MLMClassifier(alpha=1).fit(X, y).score(X, y) > 0.98


@each(DEFAULTS)
def test_score_on_frames_and_on_chunks_of_unknown_size(model):
    X, y, _ = problem(model, rows=200)
    model, weights = fitted(model, X[:100], y[:100]), 1.0 + np.arange(200) % 3
    kept = da.from_array(X[:, 1] > 0, 70)
    lazy = [da.from_array(A, (70, *A.shape[1:]))[kept] for A in (X, y, weights)]
    expected = model.score(*(A[X[:, 1] > 0] for A in (X, y, weights)))
    assert model.score(*lazy) == pytest.approx(expected)

    frame = pd.DataFrame(X).add_prefix("x")
    model, F = fitted(model, frame[:100], y[:100]), dd.from_pandas(frame.assign(y=y), 3)
    assert model.score(F[list(frame)], F.y) == pytest.approx(model.score(frame, y))
