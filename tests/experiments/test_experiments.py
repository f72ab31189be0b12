"""The protocol, its statistics and its table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import stats
from sklearn.model_selection import KFold, cross_val_score

from mlm_nbdev import MLMClassifier, ONMLMClassifier
from mlm_nbdev.datasets import load_dataset
from mlm_nbdev.experiments import (
    compare_methods,
    format_comparison,
    friedman_test,
    nemenyi_test,
    read_protocol,
    run_protocol,
    search,
)
from mlm_nbdev.experiments import protocol as protocol_module
from mlm_nbdev.experiments.settings import PAPER_METHODS

SMALL = replace(
    read_protocol(quick=True), datasets=["hepatitis"], methods=PAPER_METHODS, runs=2
)


def long_form(scores, dataset="pima"):
    table = pd.DataFrame(scores, columns=PAPER_METHODS).reset_index(names="run")
    table = table.melt("run", var_name="method", value_name="accuracy")
    return table.assign(dataset=dataset, reduction=50.0)


@pytest.mark.parametrize("name", ["wisconsin", "balance"])  # repeats; three classes
@pytest.mark.parametrize("method", ["ON-MLM", "RN-MLM"])
def test_the_search_chooses_as_separate_fits_would(name, method):
    X, y = (part[::3] for part in load_dataset(name, return_X_y=True))
    folds = list(KFold(3, shuffle=True, random_state=0).split(X))
    protocol = replace(SMALL, on_neighbors=[1, 4, 9], rn_percent=[5, 30, 100])
    models = {
        "ON-MLM": {k: ONMLMClassifier(n_neighbors=k) for k in protocol.on_neighbors},
        "RN-MLM": {
            percent: MLMClassifier(
                references="random", n_references=percent / 100, alpha=0, random_state=3
            )
            for percent in protocol.rn_percent
        },
    }[method]
    scores = {
        value: cross_val_score(model, X, y, cv=folds).mean()
        for value, model in models.items()
    }
    model, chosen = search.search_grid(method, X, y, folds, protocol, seed=3)
    assert scores[chosen] == pytest.approx(max(scores.values()))
    assert model.get_params() == models[chosen].get_params()


def test_equal_errors_go_to_the_smaller_model():
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = np.arange(200) % 2
    folds = list(KFold(4).split(X))
    protocol = replace(SMALL, rn_percent=[100, 25, 50])
    assert (
        search.search_grid("RN-MLM", X + 50 * y[:, None], y, folds, protocol, 0)[1]
        == 25
    )


def test_methods_share_a_split_and_never_tune_on_its_test_rows(monkeypatch):
    seen, X, y = [], np.arange(100.0)[:, None], np.arange(100) % 2

    class Model:
        reference_indices_ = np.arange(20)

        def fit(self, X, y):
            seen.append(set(X.flat))

        def score(self, X, y):
            seen.append(set(X.flat))
            return 0.5

    def tune(method, X, y, folds, protocol, seed):
        assert len(folds) == protocol.folds
        seen.append(set(X.flat))
        return Model(), 1

    monkeypatch.setattr(protocol_module, "search_grid", tune)
    for method, run in [("ON-MLM", 0), ("kNN", 0), ("kNN", 1)]:
        assert protocol_module.run_once(X, y, method, run, SMALL) == (50, 75, 1)
    tuned, fitted, tested = seen[:3]
    assert tuned == fitted == set(X.flat) - tested and len(tested) == 20
    assert seen[3:6] == seen[:3] != seen[6:]


def test_a_result_depends_on_the_seed_and_not_on_its_company():
    alone = replace(SMALL, methods=["RN-MLM"])
    together = run_protocol(replace(SMALL, datasets=["haberman", "hepatitis"]))
    part = together.query("dataset == 'hepatitis' and method == 'RN-MLM'")
    assert_frame_equal(part.reset_index(drop=True), run_protocol(alone))
    assert (
        run_protocol(replace(alone, seed=1)).accuracy.tolist() != part.accuracy.tolist()
    )


def test_the_smallest_allowed_folds_still_run():
    tiny = replace(
        read_protocol(), datasets=["hepatitis"], runs=3, test_size=0.95, folds=2
    )
    assert run_protocol(tiny).accuracy.between(0, 100).all()


def test_nemenyi_matches_the_published_critical_difference():
    # Demšar (2006): q = 2.343 for three methods at 0.05, and CD = q √(m(m+1) / 6n).
    rng = np.random.default_rng(0)
    for _ in range(20):
        scores = pd.DataFrame(rng.normal([0, 0.5, 0.8], size=(30, 3)))
        ranks = scores.rank(axis=1).mean()
        for (a, b), p in nemenyi_test(scores).items():
            assert (p < 0.05) == (abs(ranks[a] - ranks[b]) > 2.343 * np.sqrt(12 / 180))


def test_nemenyi_on_two_methods_is_the_sign_test_even_with_ties():
    scores = pd.DataFrame(
        {"A": [1] * 9 + [0] * 3 + [5] * 20, "B": [0] * 9 + [1] * 3 + [5] * 20}
    )
    assert_allclose(nemenyi_test(scores)["A", "B"], 2 * stats.norm.sf(6 / 12**0.5))


def test_methods_that_always_tie_are_equal():
    scores = pd.DataFrame(np.arange(5.0)[:, None] + np.zeros(3))
    assert friedman_test(scores) == 1 and set(nemenyi_test(scores).values()) == {1}


def test_the_verdict_names_the_better_method_and_ignores_other_methods():
    results = long_form(np.arange(30)[:, None] + [1, 2, 0])
    extra = results[results.method == "ON-MLM"].assign(method="kNN", accuracy=100)
    verdict = compare_methods(
        pd.concat([results, extra]).sample(frac=1, random_state=0)
    )
    assert verdict.loc["pima"].tolist()[1:] == ["RN", "ON", "RN"]
    assert_frame_equal(verdict, compare_methods(results))
    assert compare_methods(results, 1e-30).loc["pima"].tolist()[1:] == ["="] * 3


def test_a_half_finished_file_makes_a_table():
    whole = long_form([[1, 2, 3]] * 3)
    results = pd.concat([whole, long_form([[1, 2, 3]], "hiv")[:1]])
    text = format_comparison(results, replace(SMALL, as_authors=False))
    assert list(compare_methods(results).index) == ["pima"]
    assert "nan" not in text and "figures are for another variant" in text
