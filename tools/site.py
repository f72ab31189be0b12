"""What the site needs before and after Quarto: settings, KaTeX, more to search."""

import json
import re
import shutil

import yaml
from nbdev.config import nbpath2html

from tools import api, book, links, prose

EQUATIONS = "equations.ipynb"


def settings():
    """The settings of _quarto.yml, with the repository if its address is known."""
    found = book.quarto_settings()
    if address := api.repository():
        found["website"] |= {
            "repo-url": address,
            "repo-subdir": "nbs",
            "repo-actions": ["source", "issue"],
            "page-footer": f"The library and this book: <{address}>",
        }
        icon = {"icon": "github", "href": address, "aria-label": "The repository"}
        found["website"]["sidebar"]["tools"] = [icon]
    return found


def numbered_items():
    """Yield a search result for each equation, algorithm, figure and table of a paper.

    Otherwise a search for "Eq. 4" finds the pages that mention it, in no useful order.
    """
    text = "\n".join(cell.source for cell in book.cells(EQUATIONS))
    for section in re.split(r"(?m)^## The ", text)[1:]:
        paper = section.partition("\n")[0]
        for item, row in re.findall(r"(?m)^\| (\w+\.? \d+) \|(.*)", section):
            link = prose.matches(links.LINK, row)[0]
            page, anchor = links.destination(link, EQUATIONS)
            href = nbpath2html(page).as_posix() + (f"#{anchor}" if anchor else "")
            yield {
                "objectID": f"{item} of the {paper}",
                "href": href,
                "title": f"{item} of the {paper}",
                "section": link["text"],
                "text": book.front_matter(page)["title"],
            }


def write_settings():
    text = yaml.safe_dump(settings(), sort_keys=False)
    (book.NBS / "_quarto.yml").write_text(text, "utf-8")  # where nbdev looks for it


def add_katex(package):
    """Copy what a browser loads of KaTeX's npm package, and its licence."""
    target = book.ROOT / "_docs/katex"
    (target / "fonts").mkdir(parents=True)
    for name in "LICENSE", "dist/katex.min.js", "dist/katex.min.css":
        shutil.copy(package / name, target)
    for font in package.glob("dist/fonts/*.woff2"):
        shutil.copy(font, target / "fonts")


def extend_search():
    index = book.ROOT / "_docs/search.json"
    found = json.loads(index.read_text("utf-8"))
    index.write_text(json.dumps([*numbered_items(), *found]), "utf-8")
