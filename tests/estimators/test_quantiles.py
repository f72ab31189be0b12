"""Each row's quantiles, against distributions that are known."""

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlm_nbdev import MLMRegressor

LEVELS = np.array([1e-9, 0.001, 0.05, 0.25, 0.5, 0.75, 0.95, 0.999, 1 - 1e-9])


def draw(kind, n_rows, seed):
    rng = np.random.default_rng(seed)
    X, noise = rng.random((n_rows, 3)), rng.standard_normal(n_rows)
    if kind == "weekday":
        X = rng.integers(7, size=(n_rows, 1))
    x = X[:, 0]
    return X, {
        "no signal": noise,
        "weekday": x % 3 + (1 + x) * noise / 3,
        "noise in another column": 3 * x + (0.1 + X[:, -1]) * noise,
        "prices": np.exp(4 * x + noise / 2),
        "losses": -np.exp(4 * x + noise / 2),
        "claims": (rng.random(n_rows) < 0.4 * x) * np.exp(noise),
    }[kind]


KINDS = ["no signal", "weekday", "noise in another column", "prices", "losses"]


@pytest.mark.parametrize("kind", KINDS)
def test_each_quantile_holds_its_share_in_every_part_of_the_inputs(kind):
    model, (X, y) = MLMRegressor().fit(*draw(kind, 1500, 0)), draw(kind, 9000, 1)
    below = y[:, None] <= model.predict(X, quantiles=LEVELS)
    assert below.mean(axis=0) == pytest.approx(LEVELS, abs=0.035)
    for column in X.T:
        for third in np.array_split(column.argsort(), 3):
            assert below[third].mean(axis=0) == pytest.approx(LEVELS, abs=0.08)


@pytest.mark.parametrize("kind", [*KINDS, "claims"])
@pytest.mark.parametrize("n_rows", [3, 400])
def test_quantiles_never_cross_and_keep_the_sign(kind, n_rows):
    X, y = draw(kind, n_rows, 0)
    queries = np.vstack([X, 3 * X - 1, 1e6 * X])
    Q = MLMRegressor().fit(X, y).predict(queries, quantiles=LEVELS)
    assert np.isfinite(Q).all() and (np.diff(Q) >= 0).all()
    for sign in 1, -1:
        assert (sign * Q).min() >= 0 or (sign * y).min() < 0
        assert (sign * Q).min() > 0 or (sign * y).min() <= 0


def test_mostly_zero_targets_have_a_median_of_zero():
    model, (X, y) = (
        MLMRegressor().fit(*draw("claims", 1500, 0)),
        draw("claims", 5000, 1),
    )
    low, median, high = model.predict(X, quantiles=[0.05, 0.5, 0.95]).T
    assert not low.any() and np.mean(median == 0) > 0.95
    assert np.mean(y <= high) == pytest.approx(0.95, abs=0.02)
    assert high[X[:, 0] > 0.8].mean() > 3 * high[X[:, 0] < 0.2].mean()


@pytest.mark.parametrize("metric", ["table", "euclidean", "cityblock", "learned"])
def test_intervals_widen_far_from_the_data(metric):
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 100, (300, 1))
    y = np.sin(X[:, 0] / 10) + rng.normal(0, 0.05, 300)
    model = MLMRegressor(metric=metric).fit(X, y)
    inside, near, far = np.diff(model.predict_interval([[50], [110], [1e6]]))[:, 0]
    assert inside < 0.3 and 2 * inside < near < far and far > np.ptp(y)


def test_the_shapes_and_the_way_through_a_pipeline():
    X, y = draw("prices", 100, 0)
    Y = np.c_[y, -y]
    pipeline = make_pipeline(StandardScaler(), MLMRegressor(metric="euclidean")).fit(
        X, Y
    )
    Q = pipeline.predict(X, quantiles=[0.9, 0.1, 0.5])
    assert Q.shape == (100, 2, 3)
    assert Q[:, 0, 0] == pytest.approx(-Q[:, 1, 1])
    assert np.array_equal(pipeline.predict(X, quantiles=0.5), Q[..., 2])
    ends = pipeline[-1].predict_interval(pipeline[0].transform(X), 0.8)
    assert ends == pytest.approx(Q[..., [1, 0]])


@pytest.mark.parametrize(
    "levels", [[], [0], [0.5, 1.0], [90], [np.nan], "0.5", [[0.5]]]
)
def test_bad_levels_are_refused(levels):
    model = MLMRegressor(alpha=0).fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="quantiles must be numbers between 0 and 1"):
        model.predict([[0]], quantiles=levels)
