"""What the site and JupyterLab make of the notebooks: links, folds and the way back."""

import re
from copy import deepcopy
from functools import cache

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from tools import book, lab, links, prose
from tools.extras import install_target
from tools.folds import shown_code

CHAPTER = "02_mlm/02_multilateration.ipynb"


@cache
def text_of(page):
    cells = [cell for cell in book.cells(page) if cell.cell_type == "markdown"]
    return "\n".join(prose.written_text(page, cell) or cell.source for cell in cells)


def links_of(page):
    found = prose.matches(links.LINK, text_of(page))
    return [(link[0], *links.destination(link, page)) for link in found]


def opened(page):
    """A notebook as it is stored, and as JupyterLab gets it."""
    stored = nbformat.read(book.NBS / page, 4)
    lab.dress(page, dressed := deepcopy(stored))
    return stored, dressed


def sources(notebook):
    return [(cell.id, cell.source) for cell in notebook.cells]


def test_every_link_leads_to_a_page_and_a_section():
    anchors = {page: {"", *links.anchors(page)} for page in book.pages()}
    assert not [
        f"{page}: {link}"
        for page in anchors
        for link, target, anchor in links_of(page)
        if anchor not in anchors.get(target, ())
    ]


def test_every_citation_leads_to_one_entry():
    assert not [
        f"{page}: {link}"
        for page in book.pages()
        for link, target, anchor in links_of(page)
        if target == prose.BIBLIOGRAPHY
        and re.search(r"\d{4}", link)
        and not re.search(r"\d{4}", anchor)
    ]


def test_every_page_is_two_links_from_the_overview():
    near = {target for _, target, _ in links_of("index.ipynb")}
    reached = near | {target for page in near for _, target, _ in links_of(page)}
    assert reached >= set(book.pages())


def test_no_page_has_markup_that_only_quarto_reads():
    quarto = re.compile(
        r"^:::|\]\{[#.]| \{[#.].*\}$|\{\{<|@(fig|tbl|sec|eq)-", re.MULTILINE
    )
    assert not [page for page in book.pages() if quarto.search(text_of(page))]


def test_the_code_on_a_page_defines_what_it_uses(undefined_names):
    scripts = {page: shown_code(book.cells(page)) for page in book.pages()}
    assert not undefined_names(scripts)


@pytest.mark.parametrize(
    ("page", "target"),
    [("03_shrinking", "."), ("05_large_data", ".[dask]")],
)
def test_a_tutorial_names_the_extras_that_it_imports(page, target):
    assert install_target(f"01_tutorials/{page}.ipynb") == target


def test_opening_and_saving_changes_no_page(monkeypatch):
    for module, name in (links, "anchors"), (book, "pages"), (book, "front_matter"):
        monkeypatch.setattr(module, name, cache(getattr(module, name)))  # for speed
    for page in book.pages():
        stored, notebook = opened(page)
        lab.undress(notebook)
        assert sources(notebook) == sources(stored), page


def test_saving_keeps_edits_and_drops_what_dies_with_the_kernel():
    stored, notebook = opened(CHAPTER)
    for cells in stored.cells, notebook.cells:
        for cell in cells:
            cell.source = cell.source.replace("anchor", "beacon")
    result = new_output("stream", name="stdout", text="1")
    outputs = [
        new_output("display_data", {lab.WIDGET: {"model_id": "0"}}),
        new_output("stream", name="stderr", text="A warning"),
        result,
    ]
    mine = new_code_cell("print(1)", outputs=outputs, execution_count=7)
    notebook.cells += [mine, new_code_cell("")]
    lab.undress(notebook)
    assert sources(notebook) == [*sources(stored), (mine.id, "print(1)")]
    assert (mine.outputs, mine.execution_count) == ([result], None)
    assert not any(cell.metadata for cell in notebook.cells)
