"""The estimators behave as scikit-learn expects, and work inside its tools."""

import pickle

import numpy as np
import pytest
from cases import DEFAULTS, EVERY, assert_same, each, fitted, outputs, problem
from sklearn.base import clone, is_regressor
from sklearn.datasets import load_diabetes, load_wine
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

GRIDS = {
    "MLMClassifier": {"alpha": [0, "auto"], "references": ["all", "maximin"]},
    "MLMRegressor": {"alpha": [0, "auto"], "n_anchors": [8, None]},
    "ONMLMClassifier": {"n_neighbors": np.arange(1, 3)},
    "SRKNNClassifier": {"rho": [0.1, "auto"]},
}


@parametrize_with_checks(DEFAULTS)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@each(DEFAULTS)
def test_grid_search_over_a_pipeline(model):
    load, floor = (load_diabetes, 0.35) if is_regressor(model) else (load_wine, 0.9)
    X, y = load(return_X_y=True, as_frame=True)
    name = type(model).__name__
    grid = {f"{name.lower()}__{key}": value for key, value in GRIDS[name].items()}
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), model)
    folds = KFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(pipeline, grid, cv=folds, error_score="raise").fit(X, y)
    assert search.best_score_ > floor
    assert search.score(X, y) > floor


@each([model for model in DEFAULTS if not is_regressor(model)])
@pytest.mark.parametrize("scoring, floor", [("roc_auc", 0.9), ("neg_log_loss", -0.6)])
def test_scorers_read_two_classes_the_right_way_round(model, scoring, floor):
    X, y, _ = problem(model, rows=150)
    labels = np.where(y == 0, "yes", "no")
    assert cross_val_score(model, X, labels, scoring=scoring, cv=3).mean() > floor


@each(EVERY)
def test_pickle(model):
    X, y, queries = problem(model)
    model = fitted(model, X, y)
    copy = pickle.loads(pickle.dumps(model))
    assert_same(outputs(copy, queries), outputs(model, queries), tolerance=1e-12)


@each(EVERY)
def test_a_second_fit_forgets_the_first(model):
    X, y, queries = problem(model)
    reused = fitted(model, *problem(model, rows=30, features=5, seed=1)[:2]).fit(X, y)
    assert_same(outputs(reused, queries), outputs(fitted(model, X, y), queries))
    assert reused.get_params() == model.get_params()


@each(DEFAULTS)
def test_progress_is_shown_only_on_request(model, capsys):
    X, y, _ = problem(model)
    fitted(model, X, y).predict(X)
    assert capsys.readouterr() == ("", "")
    clone(model).set_params(verbose=True).fit(X, y)
    assert capsys.readouterr().err
