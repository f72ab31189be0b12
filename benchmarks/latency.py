"""One-row `predict` beside SVC, and the time that importing the package takes."""

import subprocess
import sys

import numpy as np
import pandas as pd
from sklearn.svm import SVC

from benchmarks import data
from benchmarks.measure import save, timed
from mlm_nbdev import MLMClassifier, ONMLMClassifier

IMPORTS = """
from time import perf_counter
start = perf_counter()
import sklearn.neighbors, sklearn.svm, sklearn.tree
middle = perf_counter()
from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier, SRKNNClassifier
print(middle - start, perf_counter() - middle)
"""
CASES = (
    *((name, "array") for name in ("sonar", "pima", "segment", "phoneme", "satimage")),
    ("pima", "frame"),
)


def one_row(cases=CASES):
    for name, container in cases:
        X, X_test, y, _ = data.split(name)
        if container == "frame":
            X, X_test = (pd.DataFrame(A).add_prefix("x") for A in (X, X_test))
        models = {
            "MLM": MLMClassifier(random_state=0).fit(X, y),
            "MLM, Euclidean": MLMClassifier(metric="euclidean").fit(X, y),
            "ON-MLM": ONMLMClassifier(random_state=0).fit(X, y),
            "SVC": SVC().fit(X, y),
        }
        queries = [X_test[i : i + 1] for i in range(40)] * 10
        for method, model in models.items():
            seconds = np.median([timed(model.predict, row)[1] for row in queries])
            yield {
                "set": name,
                "input": container,
                "method": method,
                "seconds": seconds,
            }


def imports(repeats=5):
    for _ in range(repeats):
        output = subprocess.check_output([sys.executable, "-c", IMPORTS], text=True)
        sklearn, ours = map(float, output.split())
        yield {"sklearn_seconds": sklearn, "extra_seconds": ours}


def main():
    save("one_row", one_row())
    save("import", imports())
