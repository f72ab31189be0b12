"""Each tutorial runs, as it is copied, where only what its page names is installed."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache

import pytest

from tools import book
from tools.extras import TUTORIALS, install_note
from tools.folds import shown_code


@pytest.fixture(scope="session")
def python_with(tmp_path_factory):
    """Give the Python of an environment where a target was installed from a clone."""

    @cache
    def install(target):
        clone, venv = map(tmp_path_factory.mktemp, ["clone", "venv"])
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(book.ROOT / "mlm_nbdev", clone / "mlm_nbdev", ignore=caches)
        for name in "pyproject.toml", "README.md", "LICENSE":
            shutil.copy(book.ROOT / name, clone)
        uv = sys.executable, "-m", "uv", "--quiet"
        subprocess.run([*uv, "venv", "--python", sys.executable, venv], check=True)
        subprocess.run(
            [*uv, "pip", "install", "-p", venv, target], cwd=clone, check=True
        )
        return venv / ("Scripts" if os.name == "nt" else "bin") / "python"

    return install


@pytest.mark.parametrize("page", book.listed(TUTORIALS))
def test_tutorial_runs_with_what_it_names(page, python_with, tmp_path):
    python = python_with(re.search(r'pip install "(.+?)"', install_note(page))[1])
    # As in a notebook or a console, the code is in no file for a worker to import.
    subprocess.run(
        [python, "-I", "-X", "utf8", "-c", shown_code(book.cells(page))],
        cwd=tmp_path,
        env=os.environ | {"MPLBACKEND": "agg"},
        check=True,
    )
