"""The estimators behave as scikit-learn expects, and work inside its tools."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from cases import (
    ALL_MLMS,
    DEFAULTS,
    EVERY,
    assert_same,
    each,
    fitted,
    outputs,
    problem,
    targets,
)
from scipy.sparse import issparse
from sklearn.base import clone, is_regressor
from sklearn.datasets import load_diabetes, load_wine
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier

GRIDS = {
    "MLMClassifier": {"alpha": [0, "auto"], "references": ["all", "maximin"]},
    "MLMRegressor": {"alpha": [0, "auto"], "n_anchors": [8, None]},
    "ONMLMClassifier": {"n_neighbors": np.arange(1, 3)},
    "SRKNNClassifier": {"rho": [0.1, "auto"]},
}


# These pass a matrix that is refused on purpose.
NO_DISTANCES = {
    "check_classifiers_one_label_sample_weights": "The matrix is not symmetric.",
    "check_decision_proba_consistency": "The matrix is not square.",
    "check_class_weight_classifiers": "The matrix holds similarities.",
}
# scikit-learn 1.6 runs this one even where the tags rule out sparse rows.
NO_SPARSE_ROWS = {"check_sample_weight_equivalence_on_sparse_data": "Dense rows only."}


def refused_checks(model):
    takes = get_tags(model).input_tags
    return (NO_DISTANCES if takes.pairwise else {}) | (
        {} if takes.sparse else NO_SPARSE_ROWS
    )


@dataclass
class Distance:
    """A user's function, whose name is the same in every process."""

    def __call__(self, a, b):
        gap = (a - b).data if issparse(a) else a.astype(float) - b.astype(float)
        return np.sqrt(np.nansum(gap**2))


@parametrize_with_checks(
    [
        *DEFAULTS,
        MLMClassifier(references="kmeans", n_references=0.5, alpha=0.1),
        MLMClassifier(metric="chebyshev"),
        MLMRegressor(references="maximin", n_references=0.9, n_anchors=None),
        MLMRegressor(alpha=0, metric="seuclidean"),
        ONMLMClassifier(n_neighbors=1, alpha="auto"),
        MLMClassifier(metric="precomputed"),
        MLMRegressor(metric="precomputed"),
        MLMClassifier(metric=Distance(), references="maximin", n_references=12),
        MLMClassifier(metric="nan_euclidean", alpha=1),
        MLMRegressor(metric="cosine", alpha=0.1),
    ],
    expected_failed_checks=refused_checks,
)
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


@each(DEFAULTS)
def test_a_pickle_of_another_version_warns(model, monkeypatch):
    stored = pickle.dumps(fitted(model, *problem(model)[:2]))
    monkeypatch.setattr("mlm_nbdev.estimators.common.versions", lambda: "mlm_nbdev 99")
    with pytest.warns(InconsistentVersionWarning, match="mlm_nbdev 99"):
        pickle.loads(stored)


@each([model for model in ALL_MLMS if getattr(model, "references", "") != "auto"])
@pytest.mark.parametrize("n_rows", [300, 1500])
def test_a_model_holds_no_row_but_its_references(model, n_rows, small_limits):
    X = np.random.default_rng(0).standard_normal((n_rows, 3))
    model = fitted(model, X, targets(model, X))
    stored = pickle.dumps(model)
    # A median or an extreme of each column may be kept, but they make no row.
    held = [all(value.tobytes() in stored for value in row) for row in X]
    assert set(np.flatnonzero(held)) == set(model.reference_indices_)
    before = model.dual_coef_
    assert not np.array_equal(
        model.partial_fit(X[:5] + 1, targets(model, X)[:5]).dual_coef_, before
    )


def test_feature_selectors_read_the_importances():
    X = np.random.default_rng(0).standard_normal((150, 6))
    y, model = np.sin(2 * X[:, 1]) + X[:, 4], MLMRegressor(metric="learned")
    assert not hasattr(clone(model).fit(X, y), "coef_")
    for selector in RFE(model, n_features_to_select=2, step=2), SelectFromModel(model):
        assert selector.fit(X, y).get_support(indices=True).tolist() == [1, 4]


def test_a_missing_attribute_names_the_setting_that_gives_it():
    model = fitted(MLMRegressor(metric="euclidean"), *problem(MLMRegressor())[:2])
    for name in "metric_map_", "feature_importances_":
        with pytest.raises(AttributeError, match=f"{name} needs .*'learned'"):
            getattr(model, name)
