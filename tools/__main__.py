"""The development tasks, on any system: `python -m tools TASK [ARGUMENT ...]`.

They run in the current Python environment, from the project's root. The Makefile
sets up an environment and calls them.
"""

import inspect
import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[1]
# One process per core is faster than threads on so many small problems.
SERIAL = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
PARALLEL = "-q", "-n", "auto", "--dist", "worksteal"
KATEX = "katex@0.16.47"
# What leans on other libraries most.
LOWEST_TESTS = [
    *("tests/inputs", "tests/estimators/test_conformance.py"),
    *("tests/core/test_threads.py", "tests/datasets", "tests/experiments"),
    "tests/plots",
]


def call(program, *arguments, **variables):
    """Run a program with some more environment variables; stop if it fails."""
    print(Path(program).name, *arguments, flush=True)
    if not (path := shutil.which(program)):
        sys.exit(f"This task needs {program}; see nbs/contributing.ipynb.")
    process = subprocess.Popen([path, *arguments], env=os.environ | variables)
    while process.poll() is None:
        with suppress(KeyboardInterrupt):  # the program hears Ctrl-C too, and decides
            process.wait()
    if process.returncode:
        sys.exit(process.returncode)


def test():
    """Lint, types, every notebook, and pytest, which checks the exports too."""
    call("ruff", "format", "--check")
    call("ruff", "check")
    call("mypy")
    call("nbdev-test", **SERIAL)
    call("pytest", *PARALLEL, "-m", "not slow", **SERIAL)


def slow():
    """Run the tests that `test` leaves out: clusters, memory and the largest data."""
    call("pytest", *PARALLEL, "-m", "slow", **SERIAL)


def lowest(*tests):
    """Run some tests on the lowest versions that pyproject.toml allows."""
    venv = ".venv-lowest"
    call("uv", "venv", "--quiet", "--clear", "--python", sys.executable, venv)
    install = "uv", "pip", "install", "--quiet", "--python", venv
    oldest = "--resolution", "lowest-direct", "--only-binary", ":all:"
    call(*install, *oldest, "--requirements", "pyproject.toml", "--extra", "dask")
    call(*install, "--group", "lowest")
    pytest = Path(venv, "Scripts" if os.name == "nt" else "bin", "pytest")
    # Old libraries call what their newer dependencies have deprecated.
    options = (
        *PARALLEL,
        "-W",
        "ignore::DeprecationWarning",
        "-W",
        "ignore::pytest.PytestDeprecationWarning",
    )
    call(str(pytest), *options, *(tests or LOWEST_TESTS), **SERIAL)


def lab(*options):
    """Open the book in JupyterLab."""
    manager = "--ServerApp.contents_manager_class=tools.lab.BookContents"
    call(
        "jupyter",
        "lab",
        "nbs/index.ipynb",
        manager,
        f"--ServerApp.root_dir={ROOT}",
        *options,
    )


def export():
    """Format the notebooks, and write mlm_nbdev/ and README.md from them."""
    call("ruff", "format")
    call(sys.executable, "-m", "tools.export")


def refresh(*notebooks):
    """Export, then rerun notebooks (files or folders) and store their outputs."""
    export()
    for path in notebooks or ["nbs"]:
        call("nbdev-test", path, "--save", **SERIAL)
        call("nbdev-clean", "--fname", path)
    call(sys.executable, "-m", "tools.export")


def docs():
    """Render the site into _docs/. Set REPOSITORY_URL to link it to GitHub."""
    from tools import site

    if not shutil.which("quarto"):
        sys.exit("The site needs Quarto: https://quarto.org/docs/get-started/")
    shutil.rmtree("_proc", ignore_errors=True)
    katex = Path("build", KATEX)
    if not (katex / "node_modules/katex").exists():
        call("npm", "install", "--silent", "--no-save", "--prefix", str(katex), KATEX)
    site.write_settings()
    call("nbdev-docs", **SERIAL)
    site.add_katex(katex / "node_modules/katex")
    site.extend_search()


def browse(*options):
    """Read _docs/ and JupyterLab in Chromium, with pictures in build/screenshots/."""
    call("pytest", "-q", "-n", "auto", "tests/browser", *options, **SERIAL)


def tutorials(*options):
    """Run each tutorial in a new environment that holds only what its page names."""
    call("pytest", "-q", "-n", "auto", "tests/tutorials", *options, **SERIAL)


def bench(*names):
    """Write benchmarks/results/. Needs benchmarks/requirements*.txt."""
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # they slow OpenBLAS
        os.environ.pop(name, None)
    call(sys.executable, "-m", "benchmarks", *names)


TASKS = {
    task.__name__: task
    for task in (
        test,
        slow,
        lowest,
        tutorials,
        lab,
        export,
        refresh,
        docs,
        browse,
        bench,
    )
}


def main(name="", *arguments):
    try:
        inspect.signature(TASKS[name]).bind(*arguments)
    except (KeyError, TypeError):
        tasks = (f"  {name:9} {task.__doc__}" for name, task in TASKS.items())
        sys.exit("\n".join([__doc__, *tasks]))
    os.chdir(ROOT)
    search = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.environ.update(PATH=search, PYTHONPATH=str(ROOT), PYTHONUTF8="1")
    TASKS[name](*arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
