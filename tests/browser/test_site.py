"""Every page of the rendered site, on a laptop and on a phone."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from nbdev.config import nbpath2html

from tools import book
from tools.book import ROOT

PAGES = [nbpath2html(page).with_suffix("").as_posix() for page in book.pages()]
OVERFLOWS = "e.scrollWidth > e.clientWidth + 1"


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
    page.on("requestfailed", lambda request: missing.append(request.url))  # offline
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
        "raw markup": [
            text for text in texts if re.search(r"\$|\\\w|\]\(|`|:::", text)
        ],
        "bad mathematics": each(page, ".math", f"!({typeset}) && e.textContent"),
        "broken images": each(page, "main img", "!e.naturalWidth && e.src"),
        "images without alt text": each(page, "main img", "!e.alt && e.src"),
        "clipped tables": each(page, ".table-frame", f"{OVERFLOWS} && e.innerText"),
    }
    page.set_viewport_size({"width": 390, "height": 800})
    screenshot(f"phone/{name}")
    faults["wider than a phone"] = page.evaluate(
        "document.documentElement.scrollWidth > innerWidth"
    )
    too_wide = "e.width > innerWidth && e.src"
    faults["images wider than a phone"] = each(page, "main img", too_wide)
    source = "e.querySelector('annotation').textContent"
    faults["cut equations"] = each(page, ".math.display", f"{OVERFLOWS} && {source}")
    unmarked = f"{OVERFLOWS} && e.previousSibling.hidden && e.innerText"
    faults["tables that scroll unannounced"] = each(page, ".table-frame", unmarked)
    assert not {kind: found for kind, found in faults.items() if found}
