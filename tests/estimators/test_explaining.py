"""Novelty, neighbours, and other libraries' explanations, on raw frames."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.inspection import partial_dependence, permutation_importance

from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier
from mlm_nbdev.core import limits


def trips(n_rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "minutes": rng.uniform(5, 60, n_rows),
            "km": np.where(rng.random(n_rows) < 0.1, np.nan, rng.gamma(4, 2, n_rows)),
            "zone": rng.choice(["centre", "suburb", "airport"], n_rows),
            "noise": rng.random(n_rows),
        }
    )
    fare = X.minutes / 2 + X.km.fillna(8) + 10 * (X.zone == "airport")
    return X, fare + rng.standard_normal(n_rows)


@pytest.fixture(scope="module")
def fares():
    return MLMRegressor().fit(*trips(500, 0))


TARGETS = {
    "a line": (MLMRegressor, lambda X, fare: fare),
    "a step": (
        MLMRegressor,
        lambda X, fare: 20 * (X.minutes > 30) + fare - X.minutes / 2,
    ),
    "classes": (MLMClassifier, lambda X, fare: fare > 28),
    "a threshold": (MLMClassifier, lambda X, fare: X.minutes > 30),
    "few references": (ONMLMClassifier, lambda X, fare: fare > 28),
}


@pytest.mark.parametrize("case", TARGETS)
def test_novelty_is_even_on_new_rows_and_catches_seconds_for_minutes(case):
    (kind, target), (X, fare), (new, _) = TARGETS[case], trips(600, 0), trips(1000, 1)
    model = kind().fit(X, target(X, fare))
    shares = (model.novelty(new)[:, None] > [0.25, 0.5, 0.9, 0.99]).mean(axis=0)
    # Ranks space the training rows a little more evenly than new ones.
    assert shares[:2] == pytest.approx([0.75, 0.5], abs=0.12)
    assert shares[2:] == pytest.approx([0.1, 0.01], abs=0.06)
    assert np.mean(model.novelty(new.assign(minutes=60 * new.minutes)) > 0.99) > 0.95


@pytest.mark.parametrize("grouped", [False, True])
def test_novelty_is_the_share_of_left_out_rows_that_lie_nearer(grouped):
    rng = np.random.default_rng(0)
    X, queries = rng.random((250, 3)), rng.random((50, 3))
    groups = np.arange(250) // 25 if grouped else np.arange(250)
    model = MLMRegressor(alpha=1, references=np.arange(0, 250, 3))
    model.fit(X, X[:, 0], groups=groups if grouped else None)
    D = np.where(groups[:, None] == groups[::3], np.inf, cdist(X, X[::3]))
    literal = (D.min(axis=1) < cdist(queries, X[::3]).min(axis=1)[:, None]).mean(axis=1)
    assert model.novelty(queries) == pytest.approx(literal, abs=0.005)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize("size", [{}, {"n_references": 30}, "local"])
def test_kneighbors_are_the_nearest_references(metric, size, monkeypatch):
    if size == "local":
        for name, value in (
            ("ALL_REFERENCES", 100),
            ("OVERALL_REFERENCES", 40),
            ("CELL_POINTS", 50),
        ):
            monkeypatch.setattr(limits, name, value)
    rng = np.random.default_rng(0)
    X, queries = rng.random((300, 3)), rng.random((20, 3))
    model = MLMRegressor(metric=metric, **({} if size == "local" else size)).fit(
        X, X[:, 0]
    )
    distances, rows = model.kneighbors(queries, 4)
    D = cdist(queries, X[model.reference_indices_], metric)
    assert np.array_equal(rows, model.reference_indices_[D.argsort()[:, :4]])
    assert distances == pytest.approx(np.sort(D)[:, :4], rel=1e-6)


@pytest.mark.parametrize("count", [0, 1.5, 501])
def test_kneighbors_refuses_a_count_that_it_cannot_give(fares, count):
    with pytest.raises(ValueError, match="n_neighbors"):
        fares.kneighbors(trips(1, 1)[0], count)


def test_permutation_importance_and_partial_dependence(fares):
    X, fare = trips(100, 1)
    lost = permutation_importance(fares, X, fare, n_repeats=2, random_state=0)
    assert X.columns[lost.importances_mean.argsort()[[0, -1]]].tolist() == [
        "noise",
        "minutes",
    ]
    curve = partial_dependence(fares, X, ["minutes"], grid_resolution=4)
    slopes = np.diff(curve.average[0]) / np.diff(curve.grid_values[0])
    assert slopes == pytest.approx(0.5, abs=0.05)
    zones = partial_dependence(fares, X, ["zone"], categorical_features=["zone"])
    assert zones.average[0, 0] - zones.average[0, 1:] == pytest.approx(10, abs=1)


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_shap_recovers_the_terms_of_an_additive_target(text):
    import shap  # which takes seconds

    X, fare = trips(300, 0)
    X = X if text else X.assign(zone=1.0 * (X.zone == "airport"))
    fares, X = MLMRegressor().fit(X, fare), X[:40]

    def masker(mask, row):  # shap's own takes only numbers
        return (np.where(mask, row, X),)

    def predict(rows):
        return fares.predict(pd.DataFrame(rows, columns=X.columns))

    explainer = shap.Explainer(*((predict, masker) if text else (fares.predict, X)))
    explained = explainer(X[:3])
    assert explained.values[:, 0] == pytest.approx(
        (X.minutes - X.minutes.mean())[:3] / 2, abs=1
    )
    total = explained.values.sum(axis=1) + explained.base_values
    assert total == pytest.approx(fares.predict(X[:3]), abs=1e-3)
