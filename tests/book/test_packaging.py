"""A wheel built from the source distribution works away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = ["pyproject.toml", "README.md", "LICENSE"]
DEVELOPMENT = ["nbdev", "fastcore", "execnb", "IPython", "ipywidgets", "nbformat"]
DEVELOPMENT += ["jupyter_core", "dask", "polars", "pytest"]

USE = f"""
import importlib, pkgutil, runpy, sys

class Uninstalled:
    def find_spec(name, *_):
        if name in {DEVELOPMENT}:
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, Uninstalled)
import mlm_nbdev
assert mlm_nbdev.__file__.startswith(sys.argv[1]), mlm_nbdev.__file__
assert not {{"numba", "matplotlib"}} & set(sys.modules)
sys.argv[1:] = ["haberman", "--runs", "1", "--methods", "ON-MLM"]
try:
    runpy.run_module("mlm_nbdev", run_name="__main__")
except SystemExit as stop:
    assert stop.code == 0
for module in pkgutil.walk_packages(mlm_nbdev.__path__, "mlm_nbdev."):
    importlib.import_module(module.name)
"""


def python(*arguments, **options):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_wheel_is_whole_and_runs_without_development_tools(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "mlm_nbdev", source / "mlm_nbdev", ignore=caches)
    expected = {
        path.relative_to(source).as_posix()
        for path in source.rglob("*")
        if path.is_file()
    }
    assert {"mlm_nbdev/data/settings.ini", "mlm_nbdev/data/banana.csv"} < expected
    for name in SOURCES:
        shutil.copy(ROOT / name, source)
    python("-m", "build", "--no-isolation", cwd=source)

    with zipfile.ZipFile(next(source.glob("dist/mlm_nbdev-*.whl"))) as wheel:
        assert {
            name for name in wheel.namelist() if ".dist-info" not in name
        } == expected
        wheel.extractall(site)
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONUTF8": "1"}
    assert "\nhaberman " in python("-c", USE, site, cwd=tmp_path, env=environment)
