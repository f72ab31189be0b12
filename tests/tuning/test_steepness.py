"""Small probabilities are trusted only as far as the left-out rows bear them out."""

import numpy as np
from sklearn.metrics import log_loss

from mlm_nbdev import MLMClassifier
from mlm_nbdev.tuning import probabilities


def loss_after(n_rows):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows + 10_000, 2))
    y = np.digitize(X.sum(axis=1) + 0.3 * rng.normal(size=len(X)), [-0.5, 0.5])
    model = MLMClassifier(metric="euclidean")
    model.fit(X[:n_rows], y[:n_rows])
    return log_loss(y[n_rows:], model.predict_proba(X[n_rows:]))


def test_a_steeper_curve_helps_many_rows_and_leaves_a_few_alone(monkeypatch):
    few, many = loss_after(150), loss_after(25_000)
    monkeypatch.setattr(probabilities, "STEEPER", ())
    assert few == loss_after(150)
    assert many < 0.995 * loss_after(25_000)
