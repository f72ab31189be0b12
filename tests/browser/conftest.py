"""A headless Chromium that can reach nothing but this machine's loopback address."""

import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tools.book import ROOT

BUILD = ROOT / "build"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def site():
    """The site's address. It is below the server's root, as on GitHub Pages."""
    assert (ROOT / "_docs/index.html").exists(), "Run `make docs` first."
    handler = partial(QuietHandler, directory=ROOT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/_docs/"
        server.shutdown()


def stay_offline(route):
    if urlsplit(route.request.url).hostname == "127.0.0.1":
        route.continue_()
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
