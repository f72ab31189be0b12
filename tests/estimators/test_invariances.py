"""Row order, offset, scale and label names do not change a prediction."""

import numpy as np
import pytest
from cases import (
    CLASSIFIERS,
    EVERY,
    REGRESSORS,
    answers,
    assert_same,
    each,
    fitted,
    problem,
    targets,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import is_regressor

from mlm_nbdev import MLMClassifier, MLMRegressor

seeded = settings(max_examples=12, deadline=None, derandomize=True, database=None)
# Rounding to a coarse grid gives repeated rows and tied distances.
shapes = st.fixed_dictionaries(
    {
        "rows": st.integers(8, 70),
        "features": st.integers(1, 5),
        "seed": st.integers(0, 10**6),
        "grid": st.sampled_from([1024, 2, 1]),
    }
)
offsets = st.sampled_from([1e9, -1e9, 1e3])
factors = st.sampled_from([1e-12, 1e12, 0.1, 3.0])


def gridded(model, grid, **shape):
    X, _, queries = problem(model, **shape)
    X = np.round(grid * X) / grid
    return X, targets(model, X), queries


@each(EVERY)
@seeded
@given(shape=shapes)
def test_row_order(model, shape):
    X, y, queries = gridded(model, **shape)
    queries = np.vstack([queries, X, (X[1:] + X[:-1]) / 2])
    order = np.random.default_rng(0).permutation(len(X))
    expected = answers(model, X, y, queries)
    assert_same(answers(model, X[order], y[order], queries), expected)


@each(EVERY)
@seeded
@given(shape=shapes, offset=offsets)
def test_offset_of_the_features(model, shape, offset):
    X, y, queries = gridded(model, **shape)
    expected = answers(model, X, y, queries)
    assert_same(answers(model, X + offset, y, queries + offset), expected, 1e-3)


@each(EVERY)
@seeded
@given(shape=shapes, factor=factors)
def test_scale_of_the_features(model, shape, factor):
    X, y, queries = gridded(model, **shape)
    expected = answers(model, X, y, queries)
    assert_same(answers(model, factor * X, y, factor * queries), expected, 1e-3)


@each(REGRESSORS)
@seeded
@given(
    shape=shapes, change=st.tuples(offsets, st.just(1)) | st.tuples(st.just(0), factors)
)
def test_offset_and_scale_of_the_targets(model, shape, change):
    X, y, queries = gridded(model, **shape)
    offset, factor = change
    expected = answers(model, X, y, queries)
    changed = answers(model, X, factor * y + offset, queries)
    # Quantiles keep the targets' sign, which an offset may change.
    for name in ("predict", "predict_interval")[: 1 if offset else 2]:
        restored = (changed[name] - offset) / factor
        np.testing.assert_allclose(restored, expected[name], atol=1e-3, err_msg=name)


@each(CLASSIFIERS)
@seeded
@given(shape=shapes, names=st.permutations(["ant", "bee", "cow"]))
def test_label_names(model, shape, names):
    X, y, queries = gridded(model, **shape)
    names = np.array(names)
    plain, named = fitted(model, X, y), fitted(model, X, names[y])
    shares = plain.predict_proba(queries)
    columns = np.searchsorted(named.classes_, names[plain.classes_])
    np.testing.assert_allclose(
        named.predict_proba(queries)[:, columns], shares, atol=1e-4
    )
    # Classes with the very same rows leave nothing but their names to choose by.
    decided = np.diff(np.sort(shares)[:, -2:])[:, 0] > 1e-6
    np.testing.assert_array_equal(
        named.predict(queries)[decided], names[plain.predict(queries)][decided]
    )


@each(EVERY)
def test_a_prediction_does_not_depend_on_its_batch(model):
    X, y, queries = problem(model)
    model = fitted(model, X, y)
    together = model.predict(np.vstack([queries, 1e9 * queries]))[: len(queries)]
    alone = [model.predict(row[None])[0] for row in queries]
    np.testing.assert_allclose(alone, together, atol=1e-6 * is_regressor(model))


@each(
    [
        kind(references="maximin", n_references=30)
        for kind in (MLMClassifier, MLMRegressor)
    ]
)
@pytest.mark.parametrize("change", ["order", "units"])
def test_more_rows_than_a_selector_sees(model, change):
    X, y, queries = problem(model, rows=25_000)
    expected = answers(model, X, y, queries)
    if change == "order":
        X, y = X[::-1], y[::-1]
    else:
        X, queries = 4 * X + 1000, 4 * queries + 1000
    assert_same(answers(model, X, y, queries), expected, 1e-3)
