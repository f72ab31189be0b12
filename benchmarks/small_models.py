"""Every selector at a tenth of the rows, and accuracy against model size."""

from itertools import islice

from benchmarks import data
from benchmarks.measure import save
from benchmarks.scores import evaluate
from mlm_nbdev import MLMClassifier, MLMRegressor, ONMLMClassifier

SELECTORS = ("random", "maximin", "kmeans", "forward")
CURVE_SETS = ("vehicle", "segment", "banana", "phoneme")
FRACTIONS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4)
NEIGHBORHOODS = (1, 2, 4, 8)


def measure(name, models, max_splits=None):
    """Score each `(selector, setting, model)` on the splits of one set."""
    for seed, split in enumerate(islice(data.splits(name), max_splits)):
        for selector, setting, model in models:
            result = evaluate(model.set_params(random_state=seed), *split)
            yield {
                "task": "regression" if data.is_regression(name) else "classification",
                "set": name,
                "rows": len(split[0]),
                "split": seed,
                "selector": selector,
                "setting": setting,
                **{key: result[key] for key in ("references", "score", "fit_seconds")},
            }


def selected(machine, fractions):
    return [
        (selector, fraction, machine(references=selector, n_references=fraction))
        for selector in SELECTORS
        for fraction in fractions
    ]


def tenths():
    for name in data.CLASSIFICATION + data.REGRESSION:
        machine = MLMRegressor if data.is_regression(name) else MLMClassifier
        yield from measure(name, selected(machine, [0.1]))


def curves():
    opposite = [
        ("opposite", k, ONMLMClassifier(n_neighbors=k, alpha="auto"))
        for k in NEIGHBORHOODS
    ]
    everything = ("all", 1, MLMClassifier(references="all"))
    models = [*selected(MLMClassifier, FRACTIONS), *opposite, everything]
    for name in CURVE_SETS:
        yield from measure(name, models, max_splits=3)


def main():
    save("tenth", tenths())
    save("model_size", curves())
