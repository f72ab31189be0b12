"""The MLM's scores, log loss, interval coverage and times on the benchmark sets."""

from benchmarks import data
from benchmarks.measure import save
from benchmarks.scores import compare
from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier


def models(n_features, regression):
    machine = MLMRegressor if regression else MLMClassifier
    yield "MLM", machine(random_state=0)
    yield "MLM, Euclidean", machine(metric="euclidean", random_state=0)
    yield "MLM, learned metric", machine(metric="learned", random_state=0)
    if not regression:
        yield "ON-MLM", ONMLMClassifier(random_state=0)


def main():
    save("accuracy", compare(models, data.CLASSIFICATION + data.REGRESSION))
