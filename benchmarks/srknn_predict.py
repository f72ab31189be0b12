"""SR-kNN's prediction time beside that of scikit-learn's kNN."""

from sklearn.neighbors import KNeighborsClassifier

from benchmarks.data import CLASSIFICATION, split
from benchmarks.measure import best_time, save, timed
from mlm_nbdev.estimators.srknn import SRKNNClassifier


def compare():
    for name in CLASSIFICATION:
        X, X_test, y, _ = split(name)
        SRKNNClassifier().fit(X[:50], y[:50])  # compile, or load the compiled code
        model, fit_seconds = timed(SRKNNClassifier().fit, X, y)
        k = round(model.predict_k(X_test).mean())
        models = {
            "seconds": model,
            "knn_5_seconds": KNeighborsClassifier().fit(X, y),
            "knn_same_k_seconds": KNeighborsClassifier(k).fit(X, y),
        }
        for queries in (X_test, X_test[:1]):
            yield {
                "set": name,
                "rows": len(X),
                "features": X.shape[1],
                "fit_seconds": fit_seconds,
                "mean_k": k,
                "weights": model.weights_,
                "queries": len(queries),
                **{
                    column: best_time(each.predict, queries, repeats=20, budget=0.4)
                    for column, each in models.items()
                },
            }


def main():
    save("srknn_predict", compare())
