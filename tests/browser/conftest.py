"""A headless Chromium that can reach nothing but this machine's loopback address."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

BUILD = Path(__file__).parents[2] / "build"


def stay_offline(route):
    address = urlsplit(route.request.url)
    if address.hostname == "127.0.0.1":
        route.continue_()
    elif "/katex@" in address.path:
        file = address.path.partition("/dist/")[2]
        route.fulfill(path=BUILD / "node_modules/katex/dist" / file)
    else:
        route.abort()


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert chromium, "Put chromium on the path, or set CHROMIUM to its executable."
    no_lookups = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[no_lookups])


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.route("**/*", stay_offline)
        yield context.new_page()


@pytest.fixture
def screenshot(page):
    """Save a picture of the whole page, for a person to look at."""

    def save(name):
        page.screenshot(path=BUILD / "screenshots" / f"{name}.png", full_page=True)

    return save
