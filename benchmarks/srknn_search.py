"""Our neighbour search beside scikit-learn's: speed, tied distances, a far origin."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from benchmarks.data import split
from benchmarks.measure import best_time, save
from mlm_nbdev.core.neighbors import NeighborSearch

SETS = ("banana", "phoneme", "vehicle", "satimage", "penbased", "letter")
K = 30  # about what SR-kNN asks for

SEARCHES = {
    "ours": lambda X, queries: NeighborSearch(X).query(queries, K)[1],
    "scikit-learn": lambda X, queries: (
        NearestNeighbors().fit(X).kneighbors(queries, K)[1]
    ),
}


def changed(before, after):
    """The share of the queries whose set of neighbours differs."""
    return np.mean((np.sort(before) != np.sort(after)).any(axis=1))


def compare():
    for name in SETS:
        X, queries, _, _ = split(name)
        # On a grid many distances tie, and moving whole numbers loses no digit.
        grid = np.round(4 * X), np.round(4 * queries)
        tenths, moved = [A / 10 for A in grid], [A + 1e9 for A in grid]
        for method, search in SEARCHES.items():
            found = search(*grid)
            yield {
                "set": name,
                "features": X.shape[1],
                "method": method,
                "seconds": best_time(search, X, queries),
                "grid_seconds": best_time(search, *grid),
                "changed_by_units": changed(found, search(*tenths)),
                "changed_by_offset": changed(found, search(*moved)),
            }


def main():
    save("srknn_search", compare())
