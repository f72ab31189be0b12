"""The MLM and its peers on the further sets that have under 3,000 rows."""

from benchmarks import accuracy, data, peers
from benchmarks.measure import save
from benchmarks.scores import compare


def models(n_features, regression):
    yield from accuracy.models(n_features, regression)
    yield from peers.models(n_features, regression)


def main():
    names = data.FURTHER_CLASSIFICATION + data.FURTHER_REGRESSION
    small = [name for name in names if len(data.load(name)[1]) < 3000]
    save("further", compare(models, small, max_splits=3))
