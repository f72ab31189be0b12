"""The stored notebooks, and the files written from them, are current and clean."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fastcore.nbio import read_nb

from tools import book
from tools.book import NBS, ROOT

PAGES = sorted(
    path.relative_to(NBS).as_posix()
    for path in NBS.rglob("*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
)
each_page = pytest.mark.parametrize("page", PAGES)


def outputs(path):
    """Each stored output of a notebook, with its cell."""
    return [(c, output) for c in read_nb(path).cells for output in c.get("outputs", [])]


def figures(page):
    found = outputs(NBS / page)
    return [cell for cell, output in found if "image/png" in output.get("data", {})]


def exported(root):
    paths = [*root.glob("mlm_nbdev/**/*.py"), root / "README.md"]
    paths += [root / ".github/readme.png", root / "mlm_nbdev/data/settings.ini"]
    return {
        path.relative_to(root).as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        for path in paths
    }


@pytest.fixture
def copy(tmp_path):
    """The project's sources in a folder of their own."""
    for folder in ("nbs", "tools", "mlm_nbdev", "benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in ("pyproject.toml", "settings.ini"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def test_modules_and_readme_match_the_notebooks(copy):
    subprocess.run([sys.executable, "-m", "tools.export"], cwd=copy, check=True)
    ours, fresh = exported(ROOT), exported(copy)
    stale = sorted(name for name in ours | fresh if ours.get(name) != fresh.get(name))
    assert not stale, "Run `make export`."


def test_headline_figures_match_the_results(copy):
    def headlines(path):
        found = [output.get("data", {}) for _, output in outputs(path)]
        return [data["text/markdown"] for data in found if "text/markdown" in data]

    front = copy / "nbs/index.ipynb"
    test = Path(sys.executable).with_name("nbdev-test")
    subprocess.run([test, front, "--save"], cwd=copy, check=True)
    assert headlines(front)
    assert headlines(NBS / "index.ipynb") == headlines(front), "Run `make refresh`."


@each_page
def test_notebook_is_light(page):
    assert (NBS / page).stat().st_size < 1_000_000


@each_page
def test_outputs_hold_no_warning_or_local_path(page):
    for _, output in outputs(NBS / page):
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text
        data = output.get("data", {})
        text = str([output.get("text"), *(data[k] for k in data if "image" not in k)])
        assert not re.search(
            r"Warning:|/(home|root|tmp|Users|work)/|site-packages", text
        )
        assert "application/vnd.jupyter.widget-view+json" not in data, "`make refresh`"


@each_page
def test_figures_are_stored_with_a_caption_and_alt_text(page):
    cells = read_nb(NBS / page).cells
    described = [c.id for c in cells if {"fig-cap", "fig-alt"} <= c.directives.keys()]
    assert [cell.id for cell in figures(page)] == described


def test_the_book_is_illustrated():
    assert sum(len(figures(page)) for page in PAGES) >= 20


def test_sidebar_lists_every_notebook_once():
    assert sorted(book.pages()) == PAGES
