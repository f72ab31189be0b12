"""A notebook in a real JupyterLab: run it, move a slider, see the picture change."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

NOTEBOOK = Path(__file__).parents[2] / "nbs/10_plots/06_sliders.ipynb"


@pytest.fixture
def lab(tmp_path):
    """The address of a copy of the notebook, in a server with settings of its own."""
    shutil.copy(NOTEBOOK, tmp_path)
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        # These three would ask the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = os.environ | dict.fromkeys(folders, str(tmp_path))
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            deadline = time.monotonic() + 60
            while not (tmp_path / f"jpserver-{server.pid}-open.html").exists():
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            info = json.loads((tmp_path / f"jpserver-{server.pid}.json").read_text())
            yield f"{info['url']}lab/tree/{NOTEBOOK.name}?token={info['token']}"
        finally:
            server.terminate()


def test_a_slider_redraws_its_figure(page, lab, screenshot):
    page.set_default_timeout(120_000)
    page.goto(lab)
    page.get_by_text("| Idle").wait_for()
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    cell = page.locator(".jp-CodeCell", has=page.get_by_role("slider"))
    figure = cell.locator(".jp-RenderedImage img")
    before = figure.get_attribute("src")
    cell.get_by_role("slider").press("End")
    expect(figure).not_to_have_attribute("src", before, timeout=60_000)
    expect(figure).to_have_count(1)
    figure.scroll_into_view_if_needed()
    screenshot("jupyterlab")
    expect(
        page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    ).to_have_count(0)
