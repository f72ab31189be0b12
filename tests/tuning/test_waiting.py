"""A calibration that waits gives the same answers, and keeps no more than it needs."""

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest
from cases import assert_same, each, outputs, problem
from sklearn.base import clone

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier, load, save
from mlm_nbdev.tuning import fit
from mlm_nbdev.tuning.fitted import Pending

FEW = {"references": "random", "n_references": 25, "random_state": 0}
UNTUNED = [
    MLMClassifier(alpha=0, **FEW),
    MLMClassifier(alpha=0.5, references="forward", n_references=10),
    MLMRegressor(alpha=0, n_anchors=None, **FEW),
    MLMRegressor(alpha=0.1, metric="cityblock", **FEW),
    ONMLMClassifier(n_neighbors=2),
]


def is_pending(model):
    return isinstance(model._fitted.calibration, Pending)


@each(UNTUNED)
@pytest.mark.parametrize("n_rows", [120, 1500])
@pytest.mark.parametrize("copies", [1, 3])
def test_the_answers_are_those_of_a_calibration_at_once(
    model, n_rows, copies, small_limits, monkeypatch
):
    X, y, queries = problem(model, n_rows)
    X, y = X.repeat(copies, axis=0), y.repeat(copies)
    X += 1e-4 * np.random.default_rng(0).standard_normal(X.shape)  # replicates
    later = clone(model).fit(X, y)
    monkeypatch.setattr(fit, "can_wait", lambda problem: False)
    at_once = clone(model).fit(X, y)
    assert is_pending(later) and not is_pending(at_once)
    assert_same(outputs(later, queries), outputs(at_once, queries), 1e-9)
    assert np.array_equal(later.novelty(queries), at_once.novelty(queries))


@each(UNTUNED)
def test_predict_does_not_calibrate(model):
    X, y, queries = problem(model)
    model = clone(model).fit(X, y)
    model.predict(queries)
    assert is_pending(model)
    model.novelty(queries)
    assert not is_pending(model)


@each(UNTUNED)
@pytest.mark.parametrize("n_rows", [120, 1500])
def test_the_callers_data_are_neither_kept_nor_needed(model, n_rows, small_limits):
    X, y, queries = problem(model, n_rows)
    X = X.copy()
    expected = outputs(clone(model).fit(X, y), queries)
    model, alive = clone(model).fit(X, y), weakref.ref(X)
    X[:], y[:] = 0, y[0]
    del X
    gc.collect(0)
    assert alive() is None
    assert_same(outputs(model, queries), expected, 1e-12)


def test_the_sample_is_let_go_after_use(monkeypatch):
    X, y, queries = problem(UNTUNED[0])
    samples, solve = [], fit.solve_and_calibrate_later

    def watched(problem):
        samples.append(weakref.ref(problem.sample.rows.X))
        return solve(problem)

    monkeypatch.setattr(fit, "solve_and_calibrate_later", watched)
    model = clone(UNTUNED[0]).fit(X, y)
    assert samples[0]() is not None
    model.predict_proba(queries)
    gc.collect()
    assert samples[0]() is None


@each(UNTUNED)
def test_a_copy_a_pickle_and_a_file_are_calibrated(model, tmp_path):
    X, y, queries = problem(model)
    expected = outputs(clone(model).fit(X, y), queries)
    save(clone(model).fit(X, y), tmp_path / "model.mlm")
    for twin in (
        copy.deepcopy(clone(model).fit(X, y)),
        pickle.loads(pickle.dumps(clone(model).fit(X, y))),
        load(tmp_path / "model.mlm"),
    ):
        assert not is_pending(twin)
        assert_same(outputs(twin, queries), expected, 1e-12)


def test_a_class_without_weight_is_never_predicted():
    X, y, queries = problem(model := clone(UNTUNED[0]))
    model.fit(X, y, sample_weight=y != y[0])
    assert y[0] not in model.predict(np.vstack([X, 100 * queries]))
