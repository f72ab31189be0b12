"""A large table learns sums and differences of its columns."""

import numpy as np
import pandas as pd
import pytest

from mlm_nbdev import MLMRegressor, load, save
from mlm_nbdev.tuning import mixing
from mlm_nbdev.tuning.importances import N_DRAWS, total_effects

ROWS = 4200


@pytest.fixture(scope="module")
def table():
    """A wave along a direction across five columns, a town's effect, and noise."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(ROWS + 1000, 7))).add_prefix("x")
    town = rng.integers(4, size=len(X))
    y = np.sin(X.to_numpy() @ [1, -1, 1, -1, 1, 0, 0]) + town / 4
    X["town"] = np.array(["Ceará", "Guilin", "Bruges", "Oslo"])[town]
    X.loc[::50, "x6"] = np.nan
    return X[:ROWS], y[:ROWS] + 0.1 * rng.normal(size=ROWS), X[ROWS:], y[ROWS:]


@pytest.fixture(scope="module")
def model(table):
    return MLMRegressor().fit(*table[:2])


def test_a_direction_across_the_columns_is_learned(table, model, monkeypatch):
    X, y, queries, truth = table
    monkeypatch.setattr(mixing, "MOST_MIXED", 0)
    unmixed = MLMRegressor().fit(X, y)
    errors = [np.std(m.predict(queries) - truth) for m in (model, unmixed)]
    assert errors[0] < 0.7 * errors[1]


def test_total_effects_are_those_of_changing_the_raw_columns(model):
    metric, rows = model.model_.metric, model.model_.references[:200]
    assert abs(metric.features.mix - np.eye(8)).max() > 0.2
    B = np.random.default_rng(1).normal(size=(len(rows), 1))
    x, x_m, x_n = rows[np.random.default_rng(0).integers(200, size=(3, N_DRAWS))]
    literal = []
    for own in np.eye(8, dtype=bool):
        D_m, D_n = (metric.to(rows)(np.where(own, new, x)) for new in (x_m, x_n))
        literal.append(np.mean(((D_m - D_n) @ B) ** 2))
    np.testing.assert_allclose(total_effects(metric, rows, rows, B), literal, rtol=0.02)


def test_the_noise_columns_get_no_importance(model):
    assert model.feature_importances_[5:7].sum() < 0.01


def test_a_row_is_predicted_alike_alone_and_from_a_file(table, model, tmp_path):
    queries = table[2][:30]
    save(model, tmp_path / "model.mlm")
    loaded = load(tmp_path / "model.mlm")
    alone = [loaded.predict(queries[i : i + 1]).item() for i in range(30)]
    np.testing.assert_allclose(alone, model.predict(queries), atol=1e-7)


def test_each_column_may_have_its_own_units(table, model):
    X, y, queries, _ = table

    def in_other_units(X):
        return X.assign(x0=1e6 * X.x0 + 1e9, x1=X.x1 / 1e6)

    predicted = (
        MLMRegressor().fit(in_other_units(X), y).predict(in_other_units(queries))
    )
    assert np.std(predicted - model.predict(queries)) < 0.02
