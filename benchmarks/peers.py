"""What a user would pick instead, each given every core."""

import numpy as np
from sklearn import ensemble, neighbors, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold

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
