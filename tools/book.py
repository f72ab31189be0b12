"""The pages of the book, in the order of the site's sidebar.

A page is named by its path below nbs/, such as "02_mlm/01_regression.ipynb".
"""

import posixpath
import re
from pathlib import Path

import yaml
from fastcore.nbio import nb_frontmatter, read_nb

ROOT = Path(__file__).resolve().parents[1]
NBS = ROOT / "nbs"


def quarto_settings():
    return yaml.safe_load((ROOT / "_quarto.yml").read_text(encoding="utf-8"))


def listed(entry):
    """The pages that an entry of the sidebar stands for."""
    if isinstance(entry, str):
        return sorted(path.relative_to(NBS).as_posix() for path in NBS.glob(entry))
    if isinstance(entry, list):
        return [page for item in entry for page in listed(item)]
    return listed(entry.get("href") or entry.get("auto") or entry["contents"])


def parts():
    """Each part's title and pages. A page that stands alone has no part title."""
    return [
        (entry["section"] if isinstance(entry, dict) else None, listed(entry))
        for entry in quarto_settings()["website"]["sidebar"]["contents"]
    ]


def pages():
    return [page for _, found in parts() for page in found]


def cells(page):
    return read_nb(NBS / page).cells


def front_matter(page):
    """The `title` and the `description` in a page's first cell."""
    return nb_frontmatter(read_nb(NBS / page))


def code(cell):
    """A code cell's source without its directives."""
    return re.sub(r"(?m)^#\|.*\n?", "", cell.source)


def relative(target, here):
    """The address of a page, with any anchor, as seen from the page `here`."""
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{here}"))


def link(target, here, text=None):
    """A Markdown link to a page, by default under its title."""
    text = text or front_matter(target.partition("#")[0])["title"]
    return f"[{text}]({relative(target, here)})"
