"""What a reader does on the site: search, follow, copy, scroll, enlarge and slide."""

import re
import subprocess
import sys

import pytest
from nbdev.config import nbpath2html
from playwright.sync_api import expect

from tools import book
from tools.frames import has_sliders

PHONE = {"width": 390, "height": 800}
SLIDERS = [page for page in book.pages() if any(map(has_sliders, book.cells(page)))]


def follow_first_hit(page, site, query):
    page.goto(site)
    page.locator("#quarto-sidebar input[type=search]").fill(query)
    page.locator(".search-result-link").first.click()
    page.wait_for_url(
        lambda url: not url.startswith((f"{site}#", f"{site}?")) and url != site
    )


def run(script, folder):
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)


def test_equations_keep_their_numbers(page, site):
    page.goto(f"{site}03_references/opposite.html")
    expect(page.locator(".katex-html .tag", has_text="(6)").first).to_be_visible()


def test_search_finds_the_opposite_neighborhood(page, site):
    follow_first_hit(page, site, "opposite neighborhood")
    expect(page).to_have_url(re.compile("references/opposite"))


def test_search_finds_a_method_with_its_example(page, site):
    follow_first_hit(page, site, "predict_interval")
    expect(page.locator("h1.title")).to_have_text("MLMRegressor")
    expect(page.locator("#predict_interval h2")).to_be_in_viewport()


def test_search_finds_the_section_that_states_an_equation(page, site):
    follow_first_hit(page, site, "Eq. 4")
    expect(page).to_have_url(re.compile("multilateration.html"))
    expect(page.locator(":target .tag", has_text="(4)")).to_be_visible()


def test_a_citation_leads_to_its_entry(page, site):
    page.goto(f"{site}09_experiments/statistics.html")
    page.get_by_role("link", name="Demšar").first.click()
    expect(page.get_by_role("heading", name="Demšar (2006)")).to_be_in_viewport()


def test_a_method_leads_to_its_line_of_source(page, site):
    page.goto(f"{site}api/srknnregressor.html")
    page.locator("#predict").get_by_role("link", name="Source").click()
    expect(page.locator(".sought")).to_contain_text("def predict(")
    expect(page.locator(".sought")).to_be_in_viewport()


def test_a_copied_example_runs(page, site, tmp_path):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{site}api/onmlmclassifier.html")
    page.locator("#example .code-copy-button").click()
    script = page.evaluate("navigator.clipboard.readText()")
    assert "ONMLMClassifier(" in script
    run(script, tmp_path)


def test_the_code_of_a_chapter_runs(page, site, tmp_path):
    page.goto(f"{site}02_mlm/multilateration.html")
    blocks = page.locator(".cell pre.python").all_text_contents()
    assert blocks
    run("\n".join(blocks), tmp_path)


def test_a_wide_table_says_so_and_keeps_its_first_column(page, site):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}09_experiments/table1.html")
    expect(
        page.get_by_text("Scroll sideways").locator("visible=true").first
    ).to_be_visible()
    frame = page.locator(".table-frame.scrolls").first
    cells = frame.locator("tbody tr").first.locator("> *")
    frame.scroll_into_view_if_needed()
    frame.evaluate("e => { e.scrollLeft = e.scrollWidth }")
    for cell in cells.first, cells.last:
        expect(cell).to_be_in_viewport(ratio=0.95)


def test_a_wide_figure_enlarges(page, site):
    page.set_viewport_size(PHONE)
    page.goto(site)
    image = page.locator("main figure img").first
    page.get_by_role("button", name="Enlarge").first.click()
    assert image.bounding_box()["width"] > 1.5 * PHONE["width"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("button", name="Fit to page").click()
    assert image.bounding_box()["width"] < PHONE["width"]


@pytest.mark.parametrize("name", SLIDERS)
def test_a_slider_changes_its_figure(page, site, name):
    page.goto(site + nbpath2html(name).as_posix())
    figures = page.locator("figure", has=page.get_by_role("slider"))
    expect(figures).to_have_count(sum(map(has_sliders, book.cells(name))))
    for figure in figures.all():
        seen = set()
        for key in "Home", "End":
            figure.get_by_role("slider").first.press(key)
            seen.add(figure.locator("output").first.text_content())
            seen.add(figure.locator("img").get_attribute("src"))
        assert len(seen) == 4
