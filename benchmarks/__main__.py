"""Run the named benchmarks, or all of them, and write benchmarks/results/*.csv.

Every run ends by comparing all the saved results with the targets.
"""

import argparse
from importlib import import_module

from benchmarks.measure import timed
from benchmarks.targets import report

# Each is a module of this folder with a `main()`.
BENCHMARKS = (
    *("latency", "speed", "rate", "scale", "sweep"),
    *("tables", "large_tables", "table_costs", "intervals"),
    *("accuracy", "small_models", "peers", "further", "other_inputs"),
    *("srknn_solver", "srknn_predict", "srknn_scale", "srknn_accuracy"),
    *("srknn_regression", "srknn_search"),
)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := sorted(set(names) - set(BENCHMARKS)):
        parser.error(f"no benchmark {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    for name in names:
        _, seconds = timed(import_module(f"benchmarks.{name}").main)
        print(f"{name} took {seconds:.0f} s", flush=True)
    report()


if __name__ == "__main__":
    main()
