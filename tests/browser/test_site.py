"""The rendered site, as a reader meets it."""

import re
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
# nbdev drops the number from the name of a page.
PAGES = sorted(
    re.sub(r"/\d+_", "/", path.relative_to(ROOT / "nbs").with_suffix("").as_posix())
    for path in ROOT.glob("nbs/**/*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def site():
    """The site's address. It is below the server's root, as on GitHub Pages."""
    assert (ROOT / "_docs/index.html").exists(), "Run `make docs` first."
    handler = partial(QuietHandler, directory=ROOT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/_docs/"
        server.shutdown()


@cache
def leads_somewhere(link):
    address = urlsplit(link)
    path = ROOT / unquote(address.path).lstrip("/")
    if path.is_dir():
        path /= "index.html"
    if not path.is_relative_to(ROOT / "_docs") or not path.is_file():
        return False
    anchor = f'id="{unquote(address.fragment)}"'
    return not address.fragment or anchor in path.read_text(encoding="utf-8")


def each(page, selector, expression):
    """The truthy values of a JavaScript expression in `e`, over the elements."""
    script = f"found => found.map(e => {expression}).filter(Boolean)"
    return page.eval_on_selector_all(selector, script)


@pytest.mark.parametrize("name", PAGES)
def test_page_reads_well(page, site, screenshot, name):
    errors, missing = [], []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("response", lambda r: r.status >= 400 and missing.append(r.url))
    page.goto(f"{site}{name}.html")
    screenshot(name)
    links = each(page, "a[href]", "e.hostname == '127.0.0.1' && e.href")
    prose = """(e = e.cloneNode(true),
        e.querySelectorAll('.math, code').forEach(x => x.remove()), e.textContent)"""
    texts = each(page, "main :is(p, li, td, th, figcaption, h1, h2, h3)", prose)
    # KaTeX shows a command that it does not know in its error colour.
    typeset = "e.querySelector('.katex') && !e.innerHTML.includes('#cc0000')"
    faults = {
        "script errors": errors,
        "missing files": missing,
        "broken links": sorted({link for link in links if not leads_somewhere(link)}),
        "broken references": each(page, ".quarto-unresolved-ref", "e.textContent"),
        "raw markup": [text for text in texts if re.search(r"\$|\\\w|\]\(|`", text)],
        "bad mathematics": each(page, ".math", f"!({typeset}) && e.textContent"),
        "broken images": each(page, "main img", "!e.naturalWidth && e.src"),
        "images without alt text": each(page, "main img", "!e.alt && e.src"),
    }
    page.set_viewport_size({"width": 390, "height": 800})
    screenshot(f"phone/{name}")
    faults["wider than a phone"] = page.evaluate(
        "document.documentElement.scrollWidth > innerWidth"
    )
    too_wide = "e.width > innerWidth && e.src"
    faults["images wider than a phone"] = each(page, "main img", too_wide)
    assert not {kind: found for kind, found in faults.items() if found}


def test_equations_keep_their_numbers(page, site):
    page.goto(f"{site}03_references/opposite.html")
    expect(page.locator(".katex-html .tag", has_text="(6)")).to_be_visible()


def test_search_finds_the_opposite_neighborhood(page, site):
    page.goto(site)
    page.locator("#quarto-sidebar input[type=search]").fill("opposite neighborhood")
    page.locator(".search-result-link[href*='references/opposite']").first.click()
    expect(page.locator("h1.title")).to_contain_text(re.compile("opposite", re.I))
