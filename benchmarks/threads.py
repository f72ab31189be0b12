"""The package's threads beside joblib's: `python -m benchmarks.threads`, when idle."""

import numpy as np
from joblib import Parallel, delayed

from benchmarks.measure import best_time
from mlm_nbdev.core.threads import cores, map_blocks


def main():
    # Both keep their threads between calls, as they would within one fit.
    with cores() as n_threads, Parallel(n_threads, backend="threading") as parallel:

        def joblib_map(task, blocks):
            return parallel(delayed(task)(block) for block in blocks)

        print(f"{n_threads} threads; square roots of    ours  joblib")
        for size in (2**18, 2**21, 2**24):
            blocks = np.array_split(np.ones(size), 2 * n_threads)
            ours, theirs = (
                1000 * best_time(mapper, np.sqrt, blocks, repeats=30)
                for mapper in (map_blocks, joblib_map)
            )
            print(f"{size:18,} numbers {ours:7.1f} {theirs:7.1f} ms")


if __name__ == "__main__":
    main()
