"""The plots draw what the models do, for the inputs that the models accept."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import make_blobs
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlm_nbdev import MLMClassifier, ONMLMClassifier, SRKNNClassifier, plots

X, CODES = make_blobs(90, centers=3, cluster_std=1.5, random_state=0)
NAMES = np.array(["oak", "ash", "elm"])[CODES]
COLUMNS = {"height": X[:, 0], "girth": X[:, 1]}
TABLES = {
    "list": (X.tolist(), NAMES.tolist()),
    "pandas": (pd.DataFrame(COLUMNS), pd.Series(NAMES, dtype="category")),
    "numbered columns": (pd.DataFrame(X), CODES),
    "polars": (pl.DataFrame(COLUMNS), pl.Series(NAMES)),
    "tiny units": (X * 1e-12, CODES == 0),
}


@pytest.fixture(autouse=True)
def no_screen():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def shading(ax):
    """The centre and the value of each shaded cell."""
    mesh = ax.collections[0]
    corners = np.asarray(mesh.get_coordinates())
    centres = (corners[1:, 1:] + corners[:-1, :-1]) / 2
    return centres.reshape(-1, 2), np.asarray(mesh.get_array()).ravel()


@pytest.mark.parametrize("kind", TABLES)
def test_surface_shows_a_pipelines_predictions_and_references(kind):
    rows, labels = TABLES[kind]
    model = make_pipeline(StandardScaler(), ONMLMClassifier())
    ax = plots.plot_decision_surface(model.fit(rows, labels), rows, labels)
    centres, values = shading(ax)
    predicted = model.fit(np.asarray(rows), labels).predict(centres)
    assert np.array_equal(model.classes_[values], predicted)
    rings = np.asarray(rows)[model[-1].reference_indices_]
    assert np.array_equal(ax.collections[-1].get_offsets(), rings)


def test_k_map_shows_a_pipelines_k_on_the_given_axes():
    model = make_pipeline(StandardScaler(), SRKNNClassifier(rho=0.3, mu=1.0))
    _, ax = plt.subplots()
    assert plots.plot_k_map(model.fit(X, CODES), X, ax=ax) is ax
    centres, values = shading(ax)
    assert np.ptp(values) > 0
    assert np.array_equal(values, model[-1].predict_k(model[0].transform(centres)))


def test_opposite_steps_ring_the_references_of_onmlm():
    _, second = plots.plot_opposite_steps(*TABLES["pandas"], k=2)
    model = ONMLMClassifier(n_neighbors=2).fit(X, NAMES)
    assert np.array_equal(second.collections[-1].get_offsets(), model.references_)
    assert second.get_xlabel() == "height"


def test_more_than_two_features_are_refused_before_a_figure_opens():
    wide = np.c_[X, X]
    with pytest.raises(ValueError, match="needs 2 features, but X has 4"):
        plots.plot_decision_surface(MLMClassifier().fit(wide, CODES), wide, CODES)
    assert not plt.get_fignums()


def test_a_slider_starts_at_its_default_or_its_middle():
    calls = []
    plots.explore(lambda a, b=1: calls.append((a, b)), a=range(5), b=[1, 2, 3])
    assert calls == [(2, 1)]
    with pytest.raises(ValueError, match="default of b"):
        plots.explore(lambda b=9: None, b=[1, 2, 3])
