"""Run the named benchmarks, or all of them, and write benchmarks/results/*.csv.

A benchmark is a module of this folder with a `main()`.
"""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks.measure import timed


def main():
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [module.name for module in found if module.name != "__main__"]
    modules = {name: import_module(f"benchmarks.{name}") for name in names}
    known = [name for name in names if hasattr(modules[name], "main")]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    chosen = parser.parse_args().names or known
    if unknown := sorted(set(chosen) - set(known)):
        parser.error(f"no benchmark {unknown[0]}; choose from {', '.join(known)}")
    for name in chosen:
        print(f"{name} took {timed(modules[name].main)[1]:.0f} s", flush=True)


if __name__ == "__main__":
    main()
