"""`run_protocol` on the user's own data and estimators."""

import csv
import os
import runpy
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse, stats
from scipy.spatial.distance import cdist
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlm_nbdev import MLMClassifier
from mlm_nbdev.datasets import load_dataset, make_ripley
from mlm_nbdev.experiments import (
    compare_methods,
    format_comparison,
    friedman_test,
    read_protocol,
    read_results,
    run_protocol,
    summarise,
)
from mlm_nbdev.experiments.fingerprints import fingerprint

X, y = make_ripley(80, random_state=0)
FRAME = pd.DataFrame(X, columns=["a", "b"])
TWO = replace(read_protocol(quick=True), runs=2)
KNN = {"near": KNeighborsClassifier(3)}
OLD_FILE = Path(__file__).parent / "data/version_0.1.0.csv"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(methods=KNN, datasets=None, protocol=TWO, **options):
    datasets = {"mine": (X, y)} if datasets is None else datasets
    return run_protocol(protocol, datasets=datasets, methods=methods, **options)


def mlm(references, **options):
    return MLMClassifier(references=references, alpha=0, **options)


def test_own_data_and_estimators_meet_the_papers_splits():
    paper = run_protocol(replace(TWO, datasets=["haberman"], methods=["FL", "ON"]))
    ours = run(
        {"tuned": "on-mlm", "full": mlm("all")},
        {"copy": load_dataset("haberman", return_X_y=True)},
    )
    measures = ["run", "accuracy", "reduction", "chosen"]
    assert_frame_equal(ours[measures], paper[measures])


@pytest.mark.parametrize(
    "convert", [pd.DataFrame, pl.DataFrame, np.ndarray.tolist, sparse.csr_array]
)
def test_every_kind_of_table_gives_the_same_scores_and_resumes(convert):
    first, again = (
        run(datasets={"mine": (convert(X), y.tolist())}, csv="out.csv") for _ in "12"
    )
    assert first.accuracy.tolist() == run().accuracy.tolist()
    assert_frame_equal(first, again)
    with pytest.raises(ValueError, match="other mine data"):
        run(datasets={"mine": (convert(X + 1e-12), y.tolist())}, csv="out.csv")


def test_a_raw_frame_reaches_the_estimator_as_it_is():
    raw = FRAME.assign(word=np.where(y, "up", "down"), gap=[1.0, None] * 40)
    labels = pd.Series(y, dtype="category").cat.rename_categories(["no", "yes"])
    results = run({"MLM": MLMClassifier()}, {"raw": (raw, labels)})
    assert results.accuracy.tolist() == [100, 100]


def test_precomputed_distances_are_split_both_ways():
    given = run(
        {"near": KNeighborsClassifier(3, metric="precomputed")},
        {"mine": (cdist(X, X), y)},
    )
    assert given.accuracy.tolist() == run().accuracy.tolist()


def test_references_are_counted_inside_a_search_that_has_its_own_score():
    pipeline = make_pipeline(StandardScaler(), mlm("random", n_references=16))
    search = GridSearchCV(pipeline, {}, scoring="neg_log_loss", cv=2)
    results = run({"search": search, "plain": pipeline} | KNN).set_index("method")
    assert results.reduction["search"].tolist() == [75, 75]
    assert results.accuracy["search"].tolist() == results.accuracy["plain"].tolist()
    assert results.reduction["near"].isna().all()
    assert pipeline[-1].random_state is None and not hasattr(pipeline[-1], "model_")


def test_regressors_are_scored_by_r2():
    results = run({"line": LinearRegression()}, {"sum": (X, X.sum(axis=1))})
    assert results.accuracy.tolist() == [100, 100]
    assert format_comparison(results).startswith("R² in per cent")


def test_all_the_methods_are_tested_under_their_whole_names():
    methods = {"ON-MLM": mlm("all"), "ON-MLM, worse": DummyClassifier()}
    datasets = {"ripley": (X, y), "pima": (X, y)}
    results = run(methods, datasets, replace(TWO, runs=6))
    tests = compare_methods(results)
    assert tests["ON-MLM v ON-MLM, worse"].tolist() == ["ON-MLM"] * 2
    assert tests["Friedman p"].tolist() == pytest.approx(
        [2 * stats.norm.sf(6**0.5)] * 2
    )
    text = format_comparison(results)
    assert " 0.014" in text and not any(s in text for s in ("paper", "[1]", "nan"))


def test_only_the_papers_method_on_the_papers_data_gets_its_figures():
    methods = {"ON-MLM": mlm("all"), "FL-MLM": "FL-MLM"}
    results = run_protocol(replace(TWO, datasets=["haberman"]), methods=methods)
    assert summarise(results).paper_accuracy.fillna(0).tolist() == [0, 68.09]
    assert summarise(run(methods, {"haberman": (X, y)})).paper_accuracy.isna().all()


def test_friedman_agrees_with_scipy_under_ties():
    scores = pd.DataFrame(np.random.default_rng(0).integers(3, size=(12, 4)))
    expected = stats.friedmanchisquare(*scores.T.values).pvalue
    assert friedman_test(scores) == pytest.approx(expected)


def test_names_stay_text():
    names = ["007", "7", "1e3", "NA", "None", "True", "=1+1", " @x", "'a", 'a,"b"', "é"]
    methods = dict.fromkeys(names[:2], DummyClassifier())
    for name in names:
        given = run(methods | {name: DummyClassifier()}, {name: (X, y)}, csv="out.csv")
    assert_frame_equal(read_results("out.csv").tail(6).reset_index(drop=True), given)
    assert read_results("out.csv").dataset.unique().tolist() == names
    assert len(summarise(pd.read_csv("out.csv")).index.unique("dataset")) == len(names)
    with open("out.csv", encoding="utf-8") as file:
        assert not any(
            c.lstrip()[:1] in tuple("=@") for row in csv.reader(file) for c in row
        )
    text = format_comparison(read_results("out.csv").query("dataset == '007'"))
    assert "007 v 7" in text and "\n007 " in text
    assert "nan" not in format_comparison(read_results("out.csv"))


def test_an_interrupted_experiment_resumes_though_its_selector_keeps_count():
    calls = []

    def stops_once(X, y):
        calls.append(len(X))
        if len(calls) == 2:
            raise KeyboardInterrupt
        return range(10)

    with pytest.raises(KeyboardInterrupt):
        run({"a": mlm(stops_once)}, csv="out.csv")
    results = run({"a": mlm(stops_once)} | KNN, csv="out.csv")
    assert len(calls) == 3
    whole = run({"a": mlm(np.arange(10))} | KNN)
    assert results.accuracy.tolist() == whole.accuracy.tolist()


def first(count):
    return lambda X, y: range(count)


def some(X, y, count):
    return range(count)


@pytest.mark.parametrize(
    "make",
    [
        lambda k: KNeighborsClassifier(k),
        lambda k: make_pipeline(StandardScaler(), KNeighborsClassifier(k)),
        lambda k: GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [k]}, cv=2),
        lambda k: FrozenEstimator(KNeighborsClassifier().fit(X[k:], y[k:])),
        lambda k: mlm(first(k)),
        lambda k: mlm(partial(some, count=k)),
        lambda k: mlm("random", random_state=np.random.RandomState(k)),
        lambda k: {3: "ON-MLM", 4: "kNN"}[k],
    ],
)
def test_another_estimator_under_the_same_name_is_refused(make):
    run({"a": make(3)}, protocol=replace(TWO, runs=1), csv="out.csv")
    assert len(run({"a": make(3)}, csv="out.csv")) == 2
    before = Path("out.csv").read_bytes()
    with pytest.raises(ValueError, match="by another 'a'"):
        run({"a": make(4)}, csv="out.csv")
    assert Path("out.csv").read_bytes() == before


SCRIPT = """
import abc, dataclasses, functools, types
import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from mlm_nbdev import MLMClassifier
from mlm_nbdev.experiments.fingerprints import fingerprint

STEP, WORDS, size = 2, {"a", "b", "c"}, "not the attribute"
helpers = types.ModuleType("helpers")
helpers.LAST = 30

@functools.cache
def start(depth):
    return start(depth - 1) if depth else 0

@dataclasses.dataclass
class Limit(abc.ABC):
    most: int = 40
    @property
    def value(self):
        return self.most + 1

def select(X, y, extra=5):
    last = min(y.size, helpers.LAST, Limit().value)
    return [row for row in range(start(1), last, STEP)] + [extra + len(WORDS)]

class Mine(KNeighborsClassifier):
    def fit(self, X, y):
        return super().fit(X * 1.5, y)

found = fingerprint([MLMClassifier(references=select), Mine()])
print(found)
"""


def fingerprint_of(script):
    Path("script.py").write_text(script)
    return runpy.run_path("script.py", run_name="__main__")["found"]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("    last =", "\n    # A comment.\n    last =", True),
        ("not the attribute", "nor this", True),
        ("= 2,", "= 3,", False),
        ('"c"', '"d"', False),
        ("LAST = 30", "LAST = 31", False),
        ("else 0", "else 1", False),
        ("int = 40", "int = 41", False),
        ("most + 1", "most - 1", False),
        ("extra=5", "extra=6", False),
        ("[row for", "[row + 1 for", False),
        ("min(", "max(", False),
        ("1.5", "2.5", False),
    ],
)
def test_a_fingerprint_follows_the_users_code(old, new, same):
    assert (fingerprint_of(SCRIPT) == fingerprint_of(SCRIPT.replace(old, new))) == same


def test_a_fingerprint_is_the_same_in_another_process():
    here = fingerprint_of(SCRIPT)
    variables = os.environ | {"PYTHONHASHSEED": "1"}
    there = subprocess.check_output([sys.executable, "script.py"], env=variables)
    assert there.decode().strip() == here


def test_fingerprints_tell_tables_apart():
    long = np.arange(5000)
    words = pd.DataFrame({"a": pd.Series(["1", None], dtype=object)})
    tables = [
        *(long, np.where(long == 2500, 0, long), long.reshape(50, 100)),
        *(
            FRAME,
            FRAME[::-1],
            FRAME.rename(columns={"a": "c"}),
            FRAME.astype("category"),
        ),
        *(words, words.fillna(""), words.fillna("None"), words.map({"1": 1}.get)),
    ]
    assert len(set(map(fingerprint, tables))) == len(tables)
    assert fingerprint(FRAME[["a"]].assign(b=X[:, 1])) == fingerprint(FRAME)


def test_a_new_method_cannot_join_a_file_made_on_other_splits():
    run(csv="out.csv")
    with pytest.raises(ValueError, match="other settings"):
        run({"b": DummyClassifier()}, protocol=replace(TWO, seed=1), csv="out.csv")


def test_what_has_no_fingerprint_runs_only_without_a_file():
    lock = threading.Lock()
    methods = {"a": mlm(lambda X, y: range(5 + lock.locked()))}
    assert len(run(methods)) == 2
    with pytest.raises(ValueError, match=r"whether 'a' has changed.*lock"):
        run(methods, csv="out.csv")
    assert not os.listdir()


def test_a_file_of_the_first_release_takes_new_names_and_guards_its_own():
    shutil.copy(OLD_FILE, "out.csv")
    old = read_results("out.csv")
    assert_frame_equal(old.drop(columns="data"), pd.read_csv(OLD_FILE))
    with pytest.raises(ValueError, match="other pima data"):
        run(datasets={"pima": (X, y)}, csv="out.csv")
    with pytest.raises(ValueError, match="by another 'kNN'"):
        run({"kNN": KNeighborsClassifier()}, csv="out.csv")
    assert Path("out.csv").read_bytes() == OLD_FILE.read_bytes()
    run(csv="out.csv")
    assert_frame_equal(read_results("out.csv")[:-2], old)


def test_own_data_never_stand_in_for_an_absent_pima():
    run({"kNN": "kNN"}, {"pima": (X, y)}, csv="out.csv")
    with pytest.raises(FileNotFoundError):
        run_protocol(replace(TWO, datasets=["pima"], methods=["kNN"]), csv="out.csv")


@pytest.mark.parametrize(
    ("methods", "datasets", "message"),
    [
        ({}, None, "methods must not be empty"),
        ([DummyClassifier()], None, "methods must map names to estimators"),
        ({1: DummyClassifier()}, None, "one line of text, not 1"),
        ({"a\nb": DummyClassifier()}, None, "one line of text"),
        ({"a": DummyClassifier}, None, r"methods\['a'\] must be an estimator"),
        ({"a": first(3)}, None, r"methods\['a'\] must be an estimator"),
        ({"a": "svm"}, None, "Unknown method 'svm'"),
        (KNN | {"b": LinearRegression()}, None, "all classifiers or all regressors"),
        (KNN, {}, "datasets must not be empty"),
        (KNN, {"d": X}, r"datasets\['d'\] must be a pair"),
        (KNN, {"d": (X, None)}, r"datasets\['d'\].*None"),
        (KNN, {"d": (X, y[1:])}, r"datasets\['d'\].*inconsistent"),
        (KNN, {"d": (X, X[:, 0])}, r"datasets\['d'\].*continuous"),
        (KNN, {"d": (X, np.where(y, 1, np.nan))}, r"datasets\['d'\].*NaN"),
        (KNN, {"d": (X[:2], y[:2])}, "leaves d 1 training rows"),
        ({"a": "ON"}, {"d": (FRAME.assign(c="x"), y)}, "ON-MLM needs a dense table"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(methods, datasets, message):
    with pytest.raises((TypeError, ValueError), match=message):
        run(methods, datasets, csv="out.csv")
    assert not os.listdir()


def test_mappings_in_the_wrong_place_are_pointed_to_the_right_one():
    with pytest.raises(TypeError, match="datasets="):
        run_protocol({"mine": (X, y)})
    with pytest.raises(TypeError, match="datasets="):
        replace(TWO, datasets={"haberman": (X, y)})


def test_a_failed_fit_is_named_and_keeps_what_was_done():
    with pytest.raises(ValueError, match="run 0 of 'far' on 'mine'"):
        run(KNN | {"far": KNeighborsClassifier(500)}, csv="out.csv")
    assert read_results("out.csv").method.tolist() == ["near"]
