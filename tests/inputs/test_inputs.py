"""Whatever holds the data, and however odd it is, the result is the right one."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from cases import (
    ALL_MLMS,
    CLASSIFIERS,
    DEFAULTS,
    EVERY,
    REGRESSORS,
    answers,
    assert_same,
    assert_sound,
    each,
    fitted,
    outputs,
    problem,
    targets,
)
from sklearn.base import clone, is_regressor
from sklearn.datasets import load_iris

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier, SRKNNClassifier

NAMES = ["a", "b", "c"]
DEFAULT_CLASSIFIERS = [model for model in DEFAULTS if not is_regressor(model)]


def read_only(A):
    A = A.copy()
    A.flags.writeable = False
    return A


CONTAINERS = {
    "list": lambda A: A.tolist(),
    "float32": lambda A: A.astype(np.float32),
    "big-endian": lambda A: A.astype(">f8"),
    "object": lambda A: A.astype(object),
    "fortran": np.asfortranarray,
    "strided": lambda A: np.repeat(A, 2, axis=0)[::2],
    "read-only": read_only,
    "pandas": lambda A: pd.DataFrame(A, columns=NAMES, index=np.arange(len(A))[::-1]),
    "nullable": lambda A: pd.DataFrame(A, columns=NAMES, dtype="Float64"),
    "polars": lambda A: pl.DataFrame(A, schema=NAMES),
}


@each(DEFAULTS)
@pytest.mark.parametrize("container", CONTAINERS)
def test_containers(model, container):
    X, y, queries = problem(model)
    wrap = CONTAINERS[container]
    expected = answers(model, X, y, queries)
    assert_same(answers(model, wrap(X), y, wrap(queries)), expected, 1e-8)


@each(DEFAULTS)
@pytest.mark.parametrize("wrap", [list, read_only, pd.Series, pl.Series])
def test_containers_of_y(model, wrap):
    X, y, queries = problem(model)
    assert_same(answers(model, X, wrap(y), queries), answers(model, X, y, queries))


@each(DEFAULTS)
@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int64, np.float16, bool])
def test_narrow_types_do_not_wrap(model, dtype):
    X = np.random.default_rng(0).integers(0, 256, (80, 6))
    X = X > 127 if dtype is bool else X.astype(dtype)
    wide = X.astype(float)
    y = targets(model, wide[:60])
    expected = answers(model, wide[:60], y, wide[60:])
    assert_same(answers(model, X[:60], y, X[60:]), expected, 1e-8)


def test_narrow_targets_do_not_wrap():
    model = MLMRegressor()
    X, y, queries = problem(model)
    y = np.interp(y, [y.min(), y.max()], [0, 255]).astype(np.uint8)
    assert_same(answers(model, X, y, queries), answers(model, X, 1.0 * y, queries))


@each(DEFAULTS)
def test_memory_maps(model, tmp_path):
    arrays = problem(model)
    for i, array in enumerate(arrays):
        np.save(tmp_path / f"{i}.npy", array)
    mapped = [np.load(tmp_path / f"{i}.npy", mmap_mode="r") for i in range(3)]
    assert_same(answers(model, *mapped), answers(model, *arrays), 1e-8)


@each(DEFAULTS)
@pytest.mark.parametrize("container", ["pandas", "polars"])
def test_feature_names_are_kept_and_checked(model, container):
    X, y, _ = problem(model)
    frame = CONTAINERS[container](X)
    model = fitted(model, frame, y)
    assert list(model.feature_names_in_) == NAMES
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame[NAMES[::-1]])
    with pytest.warns(UserWarning, match="feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, y), "feature_names_in_")


@each(DEFAULT_CLASSIFIERS)
@pytest.mark.parametrize(
    "names, wrap",
    [
        (["yes", "no"], np.array),
        (["é", "1"], list),
        ([True, False], np.array),
        ([-1, 1], np.array),
        ([2.0, 7.0], np.array),
        ([2**62 + 1, 2**62], np.array),
        (["yes", "no"], pd.Series),
        (["yes", "no"], pl.Series),
        (["yes", "no"], lambda y: pd.Categorical(y, ["yes", "unused", "no"])),
        ([10, 3], lambda y: pd.Series(y, dtype="category")),
        (["yes", "no"], lambda y: pl.Series(y, dtype=pl.Categorical)),
    ],
)
def test_labels_come_back_as_given(model, names, wrap):
    X, y, queries = problem(model)
    y = (y > 0).astype(int)
    expected = [names[i] for i in fitted(model, X, y).predict(queries)]
    predicted = fitted(model, X, wrap([names[i] for i in y])).predict(queries).tolist()
    assert predicted == expected
    assert type(predicted[0]) is type(names[0])


@each(EVERY)
def test_the_model_shares_no_memory_with_its_input(model):
    X, y, queries = problem(model)
    model = fitted(model, X, y)
    for given, original in zip((X, y), problem(model), strict=False):
        np.testing.assert_array_equal(given, original)
    expected = outputs(model, queries)
    np.testing.assert_array_equal(queries, problem(model)[2])
    X[:], y[:] = 0, 0
    assert_same(outputs(model, queries), expected, 1e-12)


@each(ALL_MLMS)
def test_reference_indices_point_into_the_callers_rows(model):
    X, y, _ = problem(model)
    rows = np.random.default_rng(0).integers(0, len(X), 90)
    weights = (rows % 5 > 0).astype(float)
    model = fitted(model, X[rows], y[rows], sample_weight=weights)
    np.testing.assert_array_equal(X[rows][model.reference_indices_], model.references_)
    assert weights[model.reference_indices_].all()
    assert len(np.unique(model.references_, axis=0)) == len(model.references_)


@each(EVERY)
@pytest.mark.parametrize("gap", [0, 1e-15, 1e-12, 1e-8])
@pytest.mark.parametrize("conflict", [False, True])
def test_repeated_and_nearly_repeated_rows(model, gap, conflict):
    X, y, _ = problem(model, rows=300, features=2)
    X, X_test, y, y_test = X[:100], X[100:], y[:100], y[100:]
    clean = fitted(model, X, y).score(X_test, y_test)
    again = y[:20].copy()
    if conflict:
        again[:3] = again[:3] + 0.3 if is_regressor(model) else (again[:3] + 1) % 3
    model = fitted(model, np.vstack([X, X[:20] + gap]), np.r_[y, again])
    assert_sound(model, np.vstack([X, X_test]))
    assert model.score(X_test, y_test) > clean - 0.15


def test_equation_2_interpolates_iris_despite_its_repeated_rows():
    X, y = load_iris(return_X_y=True)
    assert len(np.unique(X, axis=0)) < len(X)
    assert MLMClassifier(references="all", alpha=0).fit(X, y).score(X, y) == 1


@each([MLMClassifier(alpha=0), *DEFAULT_CLASSIFIERS])
def test_equal_rows_with_different_labels_follow_their_majority(model):
    X = np.repeat([[0.0], [1.0], [5.0], [6.0]], 10, axis=0)
    y = np.repeat([0, 0, 1, 1], 10)
    y[::10] = 1 - y[::10]
    assert list(fitted(model, X, y).predict(X[::10])) == [0, 0, 1, 1]


@each(CLASSIFIERS)
def test_a_class_of_one_row(model):
    X, y, queries = problem(model)
    model = fitted(model, np.vstack([X, [[9, 9, 9]]]), np.r_[y, 3])
    assert list(model.classes_) == [0, 1, 2, 3]
    if getattr(model, "weights", "") != "uniform":  # there, any two others outvote it
        assert model.predict([[9, 9, 9]]) == 3
    assert model.predict_proba(queries).shape == (len(queries), 4)
    assert_sound(model, queries)


@pytest.mark.parametrize("k", [1, 5, 1000])
def test_algorithm_1_loses_no_class(k):
    X, y, _ = problem(ONMLMClassifier())
    X, y = np.vstack([X, [[9, 9, 9]]]), np.r_[y, 3]
    model = ONMLMClassifier(n_neighbors=k).fit(X, y)
    assert set(y[model.reference_indices_]) == {0, 1, 2, 3}
    assert model.predict(X[-1:]) == 3


@each(EVERY)
@pytest.mark.parametrize("rows", [2, 3, 5])
def test_a_handful_of_rows(model, rows):
    X, _, queries = problem(model, rows=rows)
    assert_sound(fitted(model, X, np.arange(rows) % 3), queries)


@each(EVERY)
def test_constant_features_change_nothing_much(model):
    X, y, queries = problem(model)
    padded, padded_queries = (np.insert(A, 1, 0.1, axis=1) for A in (X, queries))
    plain = fitted(model, X, y).predict(queries)
    model = fitted(model, padded, y)
    assert_sound(model, padded_queries)
    assert model.score(padded_queries, plain) > 0.9


@each(EVERY)
def test_more_features_than_rows(model):
    rng = np.random.default_rng(0)
    y = np.arange(60) % 2
    X = rng.standard_normal((60, 100)) + 2 * y[:, None]
    model = fitted(model, X[:20], y[:20])
    assert_sound(model, X)
    assert model.score(X[20:], y[20:]) > 0.8


@each(EVERY)
@pytest.mark.parametrize("value", [0, 7])
def test_constant_targets(model, value):
    X, _, queries = problem(model)
    model = fitted(model, X, np.full(len(X), value))
    assert_sound(model, queries)
    np.testing.assert_allclose(model.predict(queries), value, atol=1e-9)


@each(REGRESSORS)
def test_mostly_zero_targets(model):
    X, _, _ = problem(model, rows=500, features=2)
    y = np.maximum(X[:, 0] - 1, 0)
    assert np.mean(y == 0) > 0.8
    assert fitted(model, X[:300], y[:300]).score(X[300:], y[300:]) > 0.8


@each(EVERY)
def test_one_distinct_row_gives_the_majority_or_the_mean(model):
    y = np.array([0, 2, 2, 2, 1])
    model = fitted(model, np.ones((5, 2)), y)
    queries = np.array([[1.0, 1.0], [-3.0, 8.0]])
    assert_sound(model, queries)
    np.testing.assert_allclose(
        model.predict(queries), y.mean() if is_regressor(model) else 2
    )


@each(ALL_MLMS)
def test_one_distinct_row_heeds_the_weights(model):
    y, weights = np.array([0, 2, 2, 2, 1]), [1, 1, 1, 1, 6]
    model = fitted(model, np.ones((5, 2)), y, sample_weight=weights)
    expected = np.average(y, weights=weights) if is_regressor(model) else 1
    np.testing.assert_allclose(model.predict([[1, 1], [0, 5]]), expected)


@each([*DEFAULT_CLASSIFIERS, SRKNNClassifier(mu=0, weights="uniform")])
@pytest.mark.parametrize("y", [[0, 1], [1, 0]])
def test_tied_votes_go_to_the_nearer_row(model, y):
    model = fitted(model, [[0.0], [1.0]], y)
    assert list(model.predict([[0.4], [0.6]])) == y
    assert_sound(model, np.array([[0.4], [0.5], [0.6]]))


@each(CLASSIFIERS)
def test_probabilities_agree_with_predict_where_ties_abound(model):
    lattice = np.indices((6, 6)).reshape(2, -1).T
    halves = np.indices((11, 11)).reshape(2, -1).T / 2
    assert_sound(fitted(model, lattice, lattice.sum(axis=1) % 2), halves)


@each(EVERY)
def test_queries_far_from_the_data(model):
    X, y, queries = problem(model)
    assert_sound(fitted(model, X, y), 1e8 * queries)


@each(REGRESSORS)
@pytest.mark.parametrize("width", [1, 3])
def test_several_outputs(model, width):
    X, y, _ = problem(model, rows=200)
    Y = np.column_stack([y, 2 * y, X[:, 1]])[:, :width]
    model = clone(model).fit(X[:150], Y[:150])
    assert model.predict(X[150:]).shape == (50, width)
    assert model.predict_interval(X[150:]).shape == (50, width, 2)
    assert model.score(X[150:], Y[150:]) > 0.8
