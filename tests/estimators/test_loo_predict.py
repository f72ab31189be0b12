"""`loo_predict` against real refits."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, make_friedman1
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlm_nbdev import (
    MLMClassifier,
    MLMRegressor,
    ONMLMClassifier,
    SRKNNClassifier,
    SRKNNRegressor,
    loo_predict,
)
from mlm_nbdev.core import limits
from mlm_nbdev.tuning import every_row


@pytest.fixture
def small_cells(monkeypatch):
    for name, value in (
        ("ALL_REFERENCES", 200),
        ("OVERALL_REFERENCES", 100),
        ("CELL_POINTS", 80),
    ):
        monkeypatch.setattr(limits, name, value)


@pytest.mark.parametrize("grouped", [False, True])
def test_the_papers_model_agrees_with_refits_on_repeated_rows(grouped):
    rng = np.random.default_rng(0)
    X, y = rng.random((20, 2))[rng.integers(20, size=40)], rng.integers(3, size=40)
    groups, model = rng.permutation(40) // (4 if grouped else 1), MLMClassifier(alpha=0)
    refitted = cross_val_predict(
        model, X, y, groups=groups, cv=LeaveOneGroupOut(), method="decision_function"
    )
    found = loo_predict(
        model, X, y, method="decision_function", groups=groups if grouped else None
    )
    assert found == pytest.approx(refitted, abs=1e-5)


def test_a_tall_system_in_batches_agrees_with_least_squares(monkeypatch):
    monkeypatch.setattr(limits, "SAMPLE_ROWS", 30)
    monkeypatch.setattr(every_row, "BATCH", 25)
    X, y = make_friedman1(80, 5, random_state=0)
    model = MLMRegressor(alpha=0, references=np.arange(10))
    D, Delta = (
        np.linalg.norm(X[:, None] - X[:10], axis=2),
        abs(y[:, None] - model.fit(X, y).anchors_.T),
    )
    literal = [
        D[i] @ np.linalg.lstsq(np.delete(D, i, 0), np.delete(Delta, i, 0))[0]
        for i in range(80)
    ]
    assert loo_predict(model, X, y, method="predict_distances") == pytest.approx(
        np.array(literal)
    )


def test_srknn_with_one_neighbour_is_plain_nearest_neighbour():
    (X, y), groups = make_friedman1(60, 5, random_state=0), np.arange(60) % 6
    model, peer = SRKNNRegressor(max_k=1, weights="uniform"), KNeighborsRegressor(1)
    for given, folds in (None, np.arange(60)), (groups, groups):
        refitted = cross_val_predict(peer, X, y, groups=folds, cv=LeaveOneGroupOut())
        assert loo_predict(model, X, y, groups=given) == pytest.approx(refitted)


@pytest.mark.parametrize(
    "model",
    [
        MLMClassifier(),
        MLMClassifier(references="forward", n_references=40),
        MLMClassifier(metric="learned"),
        MLMClassifier(class_weight={0: 1, 1: 1.01}),
        ONMLMClassifier(),
        SRKNNClassifier(),
        make_pipeline(StandardScaler(), MLMClassifier(alpha=0)),
    ],
    ids=str,
)
def test_no_row_sees_its_own_label(model):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((500, 20)), np.arange(500) % 2
    assert np.mean(loo_predict(model, X, y) == y) < 0.58


@pytest.mark.parametrize("copies", [1, 4])
def test_local_models_foretell_their_score_on_new_rows(small_cells, copies):
    X, y = make_friedman1(3000, 5, noise=2, random_state=0)
    groups = np.arange(800) // copies
    found = loo_predict(MLMRegressor(), X[groups], y[groups], groups=groups)
    jittered = X[groups] + np.random.default_rng(0).normal(0, 1e-3, (800, 5))
    local = loo_predict(MLMRegressor(), jittered, y[groups], groups=groups)
    real = (
        MLMRegressor().fit(jittered, y[groups], groups=groups).score(X[800:], y[800:])
    )
    for predicted in found, local:
        assert r2_score(y[groups], predicted) == pytest.approx(real, abs=0.05)


def test_an_outlier_gets_the_prediction_of_the_model_that_lacks_it():
    X, y = make_friedman1(200, 5, random_state=0)
    true, y[7] = y[7], 1e9
    ends = loo_predict(MLMRegressor(), X, y, method="predict_interval")
    assert ends[7].mean() == pytest.approx(true, abs=2)
    assert 0.85 < np.mean((ends[:, 0] <= y) & (y <= ends[:, 1])) < 0.96


def test_nine_in_ten_flipped_digits_are_found():
    (X, y), rng = load_digits(return_X_y=True), np.random.default_rng(0)
    flipped = rng.choice(len(y), 90, replace=False)
    y[flipped] = (y[flipped] + rng.integers(1, 10, 90)) % 10
    own = loo_predict(MLMClassifier(), X, y, method="predict_proba")[
        np.arange(len(y)), y
    ]
    assert np.isin(own.argsort()[:90], flipped).mean() >= 0.9


@pytest.mark.parametrize(
    ("model", "options", "error", "words"),
    [
        (KNeighborsRegressor(), {}, TypeError, "cross_val_predict"),
        (MLMRegressor(), {"method": "predict_proba"}, ValueError, "method must be"),
        (MLMRegressor(), {"groups": np.zeros(20)}, ValueError, "at least two"),
        (
            make_pipeline(SelectKBest(k=2), MLMRegressor()),
            {},
            (TypeError, ValueError),
            "y",
        ),
    ],
)
def test_what_cannot_be_left_out_is_refused(model, options, error, words):
    with pytest.raises(error, match=words):
        loo_predict(model, *make_friedman1(20, 5, random_state=0), **options)
