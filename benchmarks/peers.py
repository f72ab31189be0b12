"""What a user would pick instead, each given every core."""

import numpy as np
from joblib import Parallel, delayed
from sklearn import ensemble, neighbors, svm
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold

from benchmarks import data
from benchmarks.measure import save
from benchmarks.scores import compare

NEIGHBORS = [1, 3, 5, 7, 9, 11, 15, 21, 31]


def peers(n_features, regression, n_jobs=-1):
    """Return the unfitted peers by name."""
    folds = (KFold if regression else StratifiedKFold)(5, shuffle=True, random_state=0)
    gammas = np.array([0.1, 0.3, 1, 3, 10]) / n_features

    def search(model, **grid):
        return GridSearchCV(model, grid, cv=folds, n_jobs=n_jobs)

    if regression:
        machine, nearest = svm.SVR, neighbors.KNeighborsRegressor
        forest = ensemble.RandomForestRegressor
        boosting = ensemble.HistGradientBoostingRegressor
    else:
        machine, nearest = svm.SVC, neighbors.KNeighborsClassifier
        forest = ensemble.RandomForestClassifier
        boosting = ensemble.HistGradientBoostingClassifier
    return {
        "tuned SVM": search(machine(), C=[0.1, 1, 10, 100], gamma=gammas),
        "tuned kNN": search(nearest(), n_neighbors=NEIGHBORS),
        "random forest": forest(n_jobs=n_jobs, random_state=0),
        "boosting": boosting(random_state=0),
    }


def calibrated(search, n_jobs=-1):
    """The SVC that `search` chose, unfitted, under both of its usual calibrations."""
    best = search.best_params_
    return {
        "SVM, pairwise Platt": svm.SVC(**best, probability=True, random_state=0),
        "SVM, sigmoid": CalibratedClassifierCV(
            svm.SVC(**best), ensemble=False, n_jobs=n_jobs
        ),
    }


def models(n_features, regression):
    """Yield each peer by name. The caller fits one before it asks for the next."""
    # A trivial job starts the search's worker processes before anything is timed.
    Parallel(n_jobs=-1)(delayed(clone)(svm.SVC()) for _ in range(16))
    chosen = peers(n_features, regression)
    yield from chosen.items()
    if not regression:
        yield from calibrated(chosen["tuned SVM"]).items()


def main():
    save("peers", compare(models, data.CLASSIFICATION + data.REGRESSION))
