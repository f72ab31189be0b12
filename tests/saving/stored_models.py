"""The models in version_1/, between them holding every part of the format.

`python tests/saving/stored_models.py FOLDER` writes those that FOLDER lacks, with their
answers. A file that a release has written is never written again.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from mlm_nbdev import (
    MLMClassifier,
    MLMRegressor,
    ONMLMClassifier,
    SRKNNClassifier,
    SRKNNRegressor,
    save,
)
from mlm_nbdev.core import limits

METHODS = "predict", "predict_proba", "predict_interval", "novelty", "predict_k"


def numbers(rows, columns=3):
    """Made by arithmetic, since random streams change between versions."""
    return np.outer(rows, np.sqrt(np.arange(columns) + 2.1)) % 1


def table(rows):
    X = numbers(rows)
    return pd.DataFrame(
        {
            "size": X[:, 0],
            "age": np.where(X[:, 1] < 0.2, np.nan, X[:, 1]),
            "town": np.array(["Ceará", "Guilin", "Bruges"])[rows % 3],
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rows, "D"),
        }
    )


def spectra(rows):
    return numbers(rows, 2) @ [np.arange(12) / 100, 1 + np.cos(np.arange(12)) / 9]


def repeats(rows):
    return numbers(rows % 30)


def with_gaps(rows):
    return np.where(numbers(rows) < 0.2, np.nan, numbers(rows))


def words(rows):
    return csr_array(numbers(rows, 20) * (numbers(rows, 20) > 0.5))


def distances(rows):
    return cdist(numbers(rows), numbers(np.arange(80)))


def label_sets(rows):
    return numbers(rows) > 0.6


def amounts(rows):
    return np.maximum(0, numbers(rows)[:, 0] + rows % 3 / 2 - 0.4)


def labels(rows):
    return np.array(["low", "high"])[1 * (numbers(rows)[:, 0] > 0.5)]


def two_outputs(rows):
    return np.c_[amounts(rows), -numbers(rows)[:, 1]]


CASES = {
    "table_classifier": (MLMClassifier(class_weight={"low": 2}), table, labels),
    "table_regressor": (MLMRegressor(n_references=20), table, amounts),
    "spectra": (MLMClassifier(n_references=10), spectra, labels),
    "repeats": (MLMRegressor(metric="cityblock"), repeats, two_outputs),
    "learned": (MLMRegressor(metric="learned", n_references=10), numbers, amounts),
    "paper": (
        MLMRegressor(references=[0, 5, 9], alpha=0, n_anchors=None),
        numbers,
        two_outputs,
    ),
    "cosine": (MLMClassifier(metric="cosine", n_references=10), numbers, labels),
    "gaps": (MLMClassifier(metric="nan_euclidean", n_references=10), with_gaps, labels),
    "sparse": (MLMClassifier(n_references=10), words, labels),
    "precomputed": (
        MLMClassifier(metric="precomputed", n_references=10),
        distances,
        labels,
    ),
    "label_sets": (MLMClassifier(n_references=10), numbers, label_sets),
    "local": (MLMClassifier(metric="euclidean"), numbers, labels),
    "mixed": (MLMRegressor(n_references=10), numbers, amounts),
    "onmlm": (ONMLMClassifier(random_state=np.random.RandomState(0)), numbers, labels),
    "srknn_classifier": (SRKNNClassifier(), numbers, labels),
    "srknn_regressor": (SRKNNRegressor(), numbers, two_outputs),
}


def fit(name):
    model, inputs, targets = CASES[name]
    small = {"ALL_REFERENCES": 40, "OVERALL_REFERENCES": 10, "CELL_POINTS": 30}
    lowered = {"local": small, "mixed": {"VALIDATION_POINTS": 40}}
    with patch.dict(vars(limits), lowered.get(name, {})):
        return model.fit(inputs(np.arange(80)), targets(np.arange(80)))


def answers(model, name):
    queries = CASES[name][1](np.arange(75, 95))
    return {m: getattr(model, m)(queries) for m in METHODS if hasattr(model, m)}


if __name__ == "__main__":
    for name in CASES:
        if not (path := Path(sys.argv[1], f"{name}.mlm")).exists():
            save(model := fit(name), path)
            np.savez(path.with_suffix(".npz"), **answers(model, name))
