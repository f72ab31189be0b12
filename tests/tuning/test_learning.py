"""A learned distance fools no calibration, and harms no pixels or spectra."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, make_classification, make_regression
from sklearn.metrics import log_loss

from mlm_nbdev import MLMClassifier, MLMRegressor


@pytest.mark.parametrize("metric", ["table", "learned"])
def test_a_small_wide_table_gets_honest_probabilities(metric):
    X, y = make_classification(2250, 120, n_informative=8, random_state=0)
    model = MLMClassifier(metric=metric).fit(X[:250], y[:250])
    shares, plain = model.predict_proba(X[250:]), MLMClassifier(metric="euclidean")
    assert shares.max(axis=1).mean() < model.score(X[250:], y[250:]) + 0.04
    assert log_loss(y[250:], shares) < 1.1 * log_loss(
        y[250:], plain.fit(X[:250], y[:250]).predict_proba(X[250:])
    )


@pytest.mark.parametrize("metric", ["table", "learned"])
def test_a_small_wide_table_gets_honest_intervals(metric):
    X, y = make_regression(2250, 120, n_informative=8, noise=60, random_state=0)
    low, high = (
        MLMRegressor(metric=metric).fit(X[:250], y[:250]).predict_interval(X[250:]).T
    )
    assert 0.86 < np.mean((low <= y[250:]) & (y[250:] <= high)) < 0.96


def test_categories_of_noise_are_not_ordered_into_a_signal():
    rng = np.random.default_rng(0)
    X, y = (
        np.char.add("level ", rng.integers(50, size=(2300, 6)).astype(str)),
        rng.normal(size=2300),
    )
    model = MLMRegressor().fit(X[:300], y[:300])
    low, high = model.predict_interval(X[300:]).T
    assert np.mean((low <= y[300:]) & (y[300:] <= high)) > 0.85
    assert model.score(X[300:], y[300:]) > -0.05


def test_pixels_do_not_suffer():
    X, y = load_digits(return_X_y=True)
    ours, plain = (
        MLMClassifier(metric=m).fit(X[::4], y[::4]).score(X[1::2], y[1::2])
        for m in ("auto", "euclidean")
    )
    assert ours > plain - 0.005


def test_a_faint_band_in_a_spectrum_is_found():
    rng, channel = np.random.default_rng(0), np.linspace(0, 1, 80)
    y, baseline = (
        rng.random(400),
        rng.normal(size=(400, 3)) @ [channel**0, channel, channel**2],
    )
    X = baseline + 0.02 * y[:, None] * np.exp(-(((channel - 0.5) / 0.1) ** 2))
    X += 1e-4 * rng.normal(size=X.shape)
    assert MLMRegressor().fit(X[:150], y[:150]).score(X[150:], y[150:]) > 0.95
