"""Fit and predict beside scikit-mlm. Both solve MLM Eq. 2, so `alpha` is 0."""

import numpy as np
import skmlm
from scipy.linalg.lapack import dpotrf
from sklearn.metrics import accuracy_score, r2_score

from benchmarks import data
from benchmarks.measure import best_time, save, timed
from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier

K = 3
REFERENCES = 1500
CASES = (("ON", 3000), ("ON", 8000), ("all", 3000), ("all", 5000), ("random", 15000))


def distinct_split(name, rows, queries):
    """Repeated rows make scikit-mlm's solve singular, so neither side gets any."""
    X, X_test, y, y_test = data.split(name)
    keep = np.sort(np.unique(X, axis=0, return_index=True)[1])[:rows]
    return X[keep], X_test[:queries], y[keep], y_test[:queries]


def classifiers(kind, rows):
    if kind == "ON":
        return ONMLMClassifier(n_neighbors=K), skmlm.ON_MLM(neighborhood_size=K)
    if kind == "all":
        return MLMClassifier(references="all", alpha=0), skmlm.NN_MLM(rp_number=rows)
    ours = MLMClassifier(
        references="random", n_references=REFERENCES, alpha=0, random_state=0
    )
    return ours, skmlm.NN_MLM(rp_number=REFERENCES)


def bound(n_rows, n_references):
    """The time of the one step that no exact solver of MLM Eq. 2 can leave out."""
    D = np.random.default_rng(0).random((n_rows, n_references))
    if n_rows > n_references:
        return best_time(np.matmul, D.T, D)
    np.fill_diagonal(D, n_rows)
    return best_time(dpotrf, D.T, clean=False)


def race(ours, peer, peer_predict, score, X, X_test, y, y_test):
    """Time both sides by the same rule, and show that they did the same job."""
    row = {"rows": len(X), "queries": len(X_test)}
    column = y[:, None] if score is r2_score else y
    row["fit_seconds"] = best_time(ours.fit, X, y, budget=2)
    row["peer_fit_seconds"] = best_time(peer.fit, X, column, budget=2)
    for side, predict in (("", ours.predict), ("peer_", peer_predict)):
        predicted, seconds = timed(predict, X_test)
        row[f"{side}predict_seconds"] = min(seconds, best_time(predict, X_test))
        row[f"{side}score"] = score(y_test, predicted)
    # The peer has no calibration. Ours may wait until it is first needed.
    row["calibration_seconds"] = timed(ours.novelty, X_test[:1])[1]
    row["references"] = len(ours.reference_indices_)
    row["bound_seconds"] = bound(len(X), row["references"])
    row["peer_references"] = len(peer.rp_X)
    return row


def classification(name, kind, rows):
    split = distinct_split(name, rows, queries=3000)
    ours, peer = classifiers(kind, len(split[0]))
    result = race(ours, peer, peer.predict, accuracy_score, *split)
    return {"task": "classification", "set": name, "case": kind, **result}


def regression(name, n_anchors):
    ours = MLMRegressor(
        references="random",
        n_references=REFERENCES,
        alpha=0,
        n_anchors=n_anchors,
        random_state=0,
    )
    peer = skmlm.MLM(rp_number=REFERENCES)

    def row_by_row(X):  # the peer's own `predict` is this loop, but crashes
        return [peer.get_output(x)[0] for x in X]

    result = race(ours, peer, row_by_row, r2_score, *distinct_split(name, None, 300))
    case = "default anchors" if n_anchors else "every anchor"
    return {"task": "regression", "set": name, "case": case, **result}


def races():
    for name in ("letter", "magic"):  # 26 classes and two
        for kind, rows in CASES:
            yield classification(name, kind, rows)
    for n_anchors in (MLMRegressor().n_anchors, None):
        yield regression("ccpp", n_anchors)


def main():
    save("speed", races())
