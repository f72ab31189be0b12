"""What both SR-kNN estimators promise: conventions, weights, groups and plain state."""

from dataclasses import fields, is_dataclass

import numpy as np
import pytest
import sklearn
from cases import each, fitted, problem
from scipy.sparse import csr_array
from sklearn.base import clone, is_regressor
from sklearn.metrics import median_absolute_error
from sklearn.model_selection import GroupKFold, cross_validate
from sklearn.neighbors import KNeighborsRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlm_nbdev import SRKNNClassifier, SRKNNRegressor

BOTH = [SRKNNClassifier(), SRKNNRegressor()]
EQUAL_VOTES = [clone(model).set_params(mu=0, weights="uniform") for model in BOTH]


def numbers(model, queries):
    return (model.predict if is_regressor(model) else model.predict_proba)(queries)


# The default classifier meets these checks beside the other estimators.
@parametrize_with_checks([SRKNNRegressor(), *EQUAL_VOTES])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@each(BOTH + EQUAL_VOTES)
@pytest.mark.parametrize("grouped", [False, True])
def test_an_integer_weight_repeats_the_row(model, grouped):
    X, y, queries = problem(model)
    queries, groups = np.r_[queries, X], np.arange(len(X)) // 4
    counts = np.random.default_rng(0).integers(0, 4, len(X))
    rows = np.random.default_rng(1).permutation(np.arange(len(X)).repeat(counts))
    repeated = fitted(model, X[rows], y[rows], groups=groups[rows] if grouped else None)
    weighted = fitted(
        model, X, y, sample_weight=counts, groups=groups if grouped else None
    )
    np.testing.assert_allclose(numbers(weighted, queries), numbers(repeated, queries))
    np.testing.assert_array_equal(weighted.k_[rows], repeated.k_)


@each(BOTH)
@pytest.mark.parametrize("factor", [1e-9, 1e9])
def test_fractional_weights_are_relative(model, factor):
    X, y, queries = problem(model)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(X))
    expected = numbers(fitted(model, X, y, sample_weight=weights), queries)
    scaled = numbers(fitted(model, X, y, sample_weight=factor * weights), queries)
    np.testing.assert_allclose(scaled, expected, atol=1e-6)
    assert not np.allclose(numbers(fitted(model, X, y), queries), expected, atol=1e-3)


@each(BOTH)
def test_groups_are_routed_to_fit(model):
    X, y, _ = problem(model, rows=40)
    groups = np.arange(40).repeat(3)
    X, y = X[groups] + 0.3 * np.sin(np.arange(360)).reshape(120, 3), y[groups]
    names = np.char.add("patient ", groups.astype(str))
    with sklearn.config_context(enable_metadata_routing=True):
        routed = cross_validate(
            clone(model).set_fit_request(groups=True),
            X,
            y,
            cv=GroupKFold(2),
            params={"groups": names},
            return_estimator=True,
            return_indices=True,
        )
    train, test = (routed["indices"][part][0] for part in ("train", "test"))
    found = numbers(routed["estimator"][0], X[test])
    direct = fitted(model, X[train], y[train], groups=groups[train])
    np.testing.assert_allclose(found, numbers(direct, X[test]))
    assert not np.allclose(found, numbers(fitted(model, X[train], y[train]), X[test]))


@each(BOTH)
@pytest.mark.parametrize(
    "groups", [np.zeros(60), np.arange(59), np.eye(60), np.r_[np.nan, 1:60]]
)
def test_bad_groups_are_named(model, groups):
    with pytest.raises(ValueError, match="groups"):
        fitted(model, *problem(model)[:2], groups=groups)


@each(BOTH)
def test_a_fill_value_too_large_to_measure_names_its_column(model):
    X, y, _ = problem(model)
    X[:5, 2] = np.finfo(float).max
    with pytest.raises(ValueError, match="Column 2"):
        fitted(model, X, y)


@each(BOTH)
def test_the_model_is_rebuilt_from_its_arrays_and_numbers(model):
    def rebuilt(value):
        if is_dataclass(value):
            parts = (rebuilt(getattr(value, field.name)) for field in fields(value))
            return type(value)(*parts)
        assert isinstance(value, np.ndarray | csr_array | int | float | str | None)
        return value

    X, y, queries = problem(model)
    model = fitted(model, X, y)
    expected = numbers(model, queries)
    model.model_ = rebuilt(model.model_)
    np.testing.assert_array_equal(numbers(model, queries), expected)


def test_with_equal_votes_the_regressor_is_knn():
    X, y, queries = problem(SRKNNRegressor())
    Y = np.c_[y, X[:, 1] ** 2]
    model = SRKNNRegressor(rho=0.2, mu=1, weights="uniform").fit(X, Y)
    sizes = model.predict_k(queries)
    assert len(set(sizes)) > 1
    for x, k, found in zip(queries, sizes, model.predict(queries), strict=True):
        np.testing.assert_allclose(
            found, KNeighborsRegressor(k).fit(X, Y).predict([x])[0]
        )


@pytest.mark.parametrize(("unit", "origin"), [(1e-12, 0), (1e12, 0), (1, 1e9)])
def test_the_units_of_the_target_do_not_matter(unit, origin):
    X, y, queries = problem(SRKNNRegressor())
    moved = SRKNNRegressor().fit(X, y * unit + origin).predict(queries)
    expected = SRKNNRegressor().fit(X, y).predict(queries)
    np.testing.assert_allclose((moved - origin) / unit, expected, atol=1e-4)


def test_one_wrong_target_spoils_only_its_neighbours():
    X, y, _ = problem(SRKNNRegressor(), rows=1000)
    wrong = np.where(np.arange(500) == 3, 9999, y[:500])
    clean, spoilt = (
        median_absolute_error(
            y[500:], SRKNNRegressor().fit(X[:500], t).predict(X[500:])
        )
        for t in (y[:500], wrong)
    )
    assert spoilt < 1.25 * clean
