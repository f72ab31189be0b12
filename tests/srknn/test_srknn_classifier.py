"""What is particular to SRKNNClassifier: repeats, ties, samples and odd data."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_classification
from sklearn.neighbors import KNeighborsClassifier

from mlm_nbdev import SRKNNClassifier
from mlm_nbdev.core.trees import Tree
from mlm_nbdev.srknn import fit
from mlm_nbdev.srknn.tree import fit_tree, standardise
from mlm_nbdev.srknn.weights import WEIGHTS

X, y = make_classification(
    200, n_features=6, n_informative=4, n_classes=3, random_state=0
)
X, X_new, y, y_new = X[:150], X[150:], y[:150], y[150:]


def with_k(k, X, y, weights="uniform"):
    """A model that gives every query `k`, and reports plain shares."""
    model = SRKNNClassifier(rho=1, mu=0, weights=weights).fit(X, y)
    tree = Tree.from_sklearn(fit_tree(np.asarray(X)[:1], [k], None))
    model.model_ = replace(model.model_, tree=tree, calibration=None)
    return model


@pytest.mark.parametrize(("weights", "most_copies"), [("uniform", 3), ("distance", 1)])
def test_with_one_k_it_is_knn(weights, most_copies):
    copies = np.arange(len(X)) % most_copies + 1
    rows, labels = X.repeat(copies, axis=0), y.repeat(copies)
    queries = np.r_[X_new, X[:5]]
    peer = KNeighborsClassifier(7, weights=weights).fit(rows, labels)
    shares = with_k(7, rows, labels, weights).predict_proba(queries)
    np.testing.assert_allclose(shares, peer.predict_proba(queries), atol=1e-9)


@pytest.mark.parametrize("weights", ["ridge", "local"])
@pytest.mark.parametrize("k", [1, 4, 6, 7, 23])  # on both sides of the 6 features
def test_rebuilt_weights_equal_the_formula(weights, k):
    point = np.r_[: len(X), : len(X) : 2]  # every second row has a copy
    shares = with_k(k, X[point], y[point], weights).predict_proba(X_new)
    for x, found in zip(X_new, shares, strict=True):
        near = point[np.isin(point, np.argsort(((X - x) ** 2).sum(axis=1))[:k])]
        A = X[near] - x
        squares = (A**2).sum(axis=1)
        own, shared = {"ridge": (0, 2), "local": (0.3, 0.01)}[weights]
        penalties = (own * squares + shared * squares.mean()) * len(near) / k
        w = np.linalg.solve(A @ A.T + np.diag(penalties), np.ones(len(near)))
        totals = np.bincount(y[near], w, minlength=3).clip(0)
        np.testing.assert_allclose(found, totals / totals.sum(), atol=1e-9)


def test_the_tree_can_be_grown_again_for_drawing():
    model = SRKNNClassifier().fit(X, y)
    scaled = standardise(X, model.centre_, model.scale_)
    tree = fit_tree(scaled, model.k_, model.max_leaf_nodes)
    assert tree.get_n_leaves() > 1
    np.testing.assert_allclose(tree.predict(scaled), model.tree_.predict(scaled))


@pytest.mark.parametrize("labels", [["a", "b"], ["b", "a"]])
def test_a_tied_vote_goes_to_the_nearer_class(labels):
    model = with_k(2, [[0.0], [1.0]], labels)
    assert model.predict([[0.1], [0.9]]).tolist() == labels
    winners = model.predict_proba([[0.1], [0.9]]).argmax(axis=1)
    assert model.classes_[winners].tolist() == labels
    # Equal rows that disagree leave the decision to the next point.
    model = with_k(1, [[0.0], [0.0], [1.0]], [*labels, labels[1]])
    assert model.predict([[0.0]]) == labels[1]


@pytest.mark.parametrize("weights", ["auto", *WEIGHTS])
def test_order_origin_units_and_batch_do_not_matter(weights):
    rows, labels = load_iris(return_X_y=True)  # one decimal, so many ties
    rows, queries, labels = rows[::2], rows + 0.05, labels[::2]
    model = SRKNNClassifier(weights=weights).fit(rows, labels)
    shares, k = model.predict_proba(queries), model.k_
    alone = [model.predict_proba(query[None])[0] for query in queries[::5]]
    np.testing.assert_allclose(alone, shares[::5], atol=1e-12)
    order = np.random.default_rng(0).permutation(len(rows))
    for unit, origin in [(1, 0), (1, 1e9), (1e-12, 0)]:
        model.fit(rows[order] * unit + origin, labels[order])
        np.testing.assert_array_equal(model.k_, k[order])
        moved = model.predict_proba(queries * unit + origin)
        np.testing.assert_allclose(moved, shares, atol=1e-4)


def test_repeats_do_not_change_k():
    model = SRKNNClassifier(rho=0.5, mu=1)
    k = model.fit(X, y).k_
    np.testing.assert_array_equal(
        model.fit(np.r_[X, X[:9]], np.r_[y, y[:9]]).k_[:150], k
    )


@pytest.mark.parametrize("wild", [1e9, 1e100])
def test_one_wild_value_does_no_harm(wild):
    rows = X.copy()
    rows[0, 0] = wild
    clean, model = SRKNNClassifier().fit(X, y), SRKNNClassifier().fit(rows, y)
    assert model.score(X_new, y_new) >= clean.score(X_new, y_new) - 0.05
    assert np.isfinite(model.predict_proba(np.r_[rows, -rows])).all()


@pytest.mark.parametrize("weights", ["auto", *WEIGHTS])
def test_degenerate_data(weights):
    model = SRKNNClassifier(weights=weights)
    model.fit(np.ones((5, 2)), [0, 1, 1, 1, 2])
    np.testing.assert_allclose(
        model.predict_proba([[1, 1], [7, 0]]), [[0.2, 0.6, 0.2]] * 2
    )
    assert model.fit(np.eye(60), np.arange(60) % 2).predict(np.eye(60)).shape == (60,)
    assert model.fit([[0], [1]], ["a", "b"]).predict([[0.1], [0.9]]).tolist() == [
        "a",
        "b",
    ]
    near = X.repeat(3, axis=0) + 1e-13 * np.random.default_rng(0).normal(size=(450, 6))
    assert model.fit(near, y.repeat(3)).score(X_new, y_new) > 0.6


def test_large_data_are_sampled(monkeypatch):
    monkeypatch.setattr(fit, "MAX_SOLVED", 100)
    monkeypatch.setattr(fit, "MAX_VALIDATION", 60)
    model = SRKNNClassifier().fit(X, y)
    assert 50 <= np.sum(model.k_ == model.predict_k(X)) < 150
    assert model.score(X_new, y_new) > 0.6
    np.testing.assert_array_equal(
        SRKNNClassifier().fit(X[::-1], y[::-1]).k_, model.k_[::-1]
    )


def test_given_settings_are_kept_and_the_rest_chosen():
    model = SRKNNClassifier(rho=0.7).fit(X, y)
    assert model.rho_ == 0.7 and model.mu_ >= 0 and model.weights_ in WEIGHTS
    model = SRKNNClassifier(mu=0, weights="uniform", max_leaf_nodes=None).fit(X, y)
    assert (model.mu_, model.weights_) == (0, "uniform") and model.k_.max() <= 6
    np.testing.assert_array_equal(model.predict_k(X), model.k_)


@pytest.mark.parametrize(
    "bad",
    [
        {"rho": 0},
        {"rho": "big"},
        {"mu": -1},
        {"max_k": 0},
        {"weights": None},
        {"max_leaf_nodes": 1},
    ],
)
def test_bad_parameters_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        SRKNNClassifier(**bad).fit(X, y)


def test_progress_only_on_request(capsys):
    SRKNNClassifier().fit(X, y)
    assert capsys.readouterr() == ("", "")
    SRKNNClassifier(verbose=True).fit(X, y)
    assert "Self-representation" in capsys.readouterr().err


def test_tuning_learns_that_queries_are_repeats():
    # Arbitrary labels on a small grid: only an equal row says anything.
    rng = np.random.default_rng(0)
    table, cells = rng.integers(0, 3, size=(8, 8)), rng.integers(0, 8, size=(250, 2))
    labels = table[*cells.T]
    assert SRKNNClassifier().fit(cells, labels).score(cells, labels) == 1


def test_data_saved_twice_are_still_smoothed():
    rows, labels = make_classification(300, n_features=5, flip_y=0.4, random_state=0)
    model = SRKNNClassifier().fit(np.r_[rows, rows], np.r_[labels, labels])
    assert model.k_.mean() > 5


def test_k_is_bounded_in_a_tight_far_cluster():
    rows = np.random.default_rng(0).normal(size=(500, 3))
    rows[:200] += 1e7
    model = SRKNNClassifier(rho=0.5, mu=1, weights="uniform")
    labels = rows[:, 0] > rows[:, 1]
    exact = model.set_params(max_k=None).fit(rows, labels).k_
    assert exact.max() >= 199
    for most in (1, 100, 150):
        capped = model.set_params(max_k=most).fit(rows, labels).k_
        np.testing.assert_array_equal(capped, exact.clip(1, most))
