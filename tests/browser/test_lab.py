"""The book in a real JupyterLab, started as `make lab` starts it."""

import json
import os
import shutil
import sys
import time

import psutil
import pytest
from fastcore.nbio import read_nb
from playwright.sync_api import expect

from tools.book import ROOT

SLIDERS = "10_plots/06_sliders.ipynb"
SHOWN = ".jp-NotebookPanel:not(.lm-mod-hidden)"
PATIENCE = 120_000  # milliseconds; a kernel starts slowly on a busy machine


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the project, to be run and saved."""
    copy = tmp_path_factory.mktemp("project")
    for folder in "nbs", "tools", "mlm_nbdev":
        shutil.copytree(ROOT / folder, copy / folder)
    for name in "pyproject.toml", "_quarto.yml":
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def server(project, tmp_path_factory):
    """The address and token of a server with settings of its own."""
    home = tmp_path_factory.mktemp("jupyter")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    command = [
        *(sys.executable, "-m", "tools", "lab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        # These three would ask the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = os.environ | dict.fromkeys(folders, str(home))
    with psutil.Popen(command, cwd=project, env=environment) as task:
        try:
            deadline = time.monotonic() + 60
            while not list(home.glob("jpserver-*-open.html")):
                assert task.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield json.loads(next(home.glob("jpserver-*.json")).read_text())
        finally:
            for process in task.children():
                process.terminate()


@pytest.fixture
def visit(page, server):
    """Open a page of the book, alone, and return its notebook's element."""

    def open_page(name):
        page.set_default_timeout(PATIENCE)
        page.goto(f"{server['url']}lab/tree/nbs/{name}?reset&token={server['token']}")
        page.get_by_text("| Idle").wait_for()
        return page.locator(SHOWN)

    return open_page


def command(page, name):
    page.evaluate(f"async () => {{ await jupyterapp.commands.execute('{name}') }}")


def test_a_chapter_reads_as_on_the_site(page, visit, screenshot):
    notebook = visit("02_mlm/02_multilateration.ipynb")
    screenshot("jupyterlab/top")
    expect(notebook.locator(".cm-line", has_text="#| default_exp")).to_have_count(0)
    expect(
        notebook.locator(".jp-CodeCell:has(img) + * blockquote").first
    ).to_be_attached()
    solution = notebook.locator(".jp-CodeCell", has_text="▸ Solution").first
    expect(solution.locator(".cm-content")).to_be_hidden()
    solution.locator(".jp-Placeholder-content").first.click()
    expect(solution.locator(".cm-content")).to_be_visible()
    screenshot("jupyterlab/solution")
    notebook.locator(".jp-Cell").last.get_by_role("link").last.click()
    expect(page.locator(".jp-mod-current")).to_contain_text("03_", timeout=PATIENCE)


@pytest.mark.parametrize(
    ("start", "link", "heading"),
    [
        ("equations.ipynb", "ℓ1 penalty", "Sparse, and solvable"),
        ("09_experiments/07_statistics.ipynb", "Demšar", "Demšar (2006)"),
        ("benchmarks.ipynb", "cost model", "The cost model"),
        ("api.ipynb", "use_style", "use_style"),
    ],
)
def test_a_link_lands_on_its_section(page, visit, screenshot, start, link, heading):
    visit(start).get_by_role("link", name=link).first.click()
    found = page.locator(SHOWN).get_by_role("heading", name=heading).first
    expect(found).to_be_in_viewport(timeout=30_000)
    screenshot(f"jupyterlab/{link}")


def test_a_slider_redraws_and_saving_keeps_only_the_figure(
    page, visit, project, screenshot
):
    notebook = visit(SLIDERS)
    command(page, "notebook:run-all-cells")
    cell = notebook.locator(".jp-CodeCell", has=page.get_by_role("slider"))
    figure = cell.locator(".jp-RenderedImage img")
    before = figure.get_attribute("src")
    cell.get_by_role("slider").press("End")
    expect(figure).not_to_have_attribute("src", before, timeout=PATIENCE)
    expect(figure).to_have_count(1)
    figure.scroll_into_view_if_needed()
    screenshot("jupyterlab/slider")
    stderr = page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    expect(stderr).to_have_count(0)

    command(page, "docmanager:save")
    saved, stored = (read_nb(root / "nbs" / SLIDERS).cells for root in (project, ROOT))
    assert [(c.id, c.source, c.metadata) for c in saved] == [
        (c.id, c.source, {}) for c in stored
    ]
    (output,) = saved[-1].outputs
    assert output.data["image/png"] in figure.get_attribute("src")
