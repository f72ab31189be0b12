"""Where the links between pages lead.

The notebooks name a section as the site does: `page.ipynb#least-squares`. JupyterLab
finds only a cell reliably. A citation needs no anchor, since its text names its entry.
"""

import posixpath
import re

from tools import book, names, prose
from tools.folds import EXPORTS

LINK = re.compile(
    prose.FENCED + r"|`[^`\n]*`"  # code is matched first, to be passed over
    r"|\[(?P<text>[^\[\]]*)\]\((?P<target>[\w./]+\.ipynb(?:#[^)\s]*)?|#[^)\s]+)\)"
)


def slug(heading):
    """The anchor that Pandoc gives to a heading."""
    words = re.sub(r"[^\w\s.-]", "", heading.lower()).split()
    return re.sub(r"^[\W\d_]+", "", "-".join(words))


def anchors(page):
    """Map each anchor of a page on the site to the id of its cell in JupyterLab."""
    found = {}
    for cell in book.cells(page):
        if cell.cell_type == "markdown":
            for id, text in prose.sections(page, cell).items():
                for title in prose.titles(page, text):
                    found.setdefault(slug(title["text"]), id)
        elif cell.directives.keys() & EXPORTS:
            found |= {f"source-{n}": cell.id for n in names.definitions(cell.source)}
    return found


def cited_entry(text):
    """The anchor of the one entry that the text of a link cites, or ""."""
    cited = [
        anchor
        for anchor in anchors(prose.BIBLIOGRAPHY)
        if re.search(r"\d{4}", anchor) and anchor in slug(text)
    ]
    return cited[0] if len(cited) == 1 else ""


def destination(link, here):
    """The page and the anchor that a match of `LINK` leads to."""
    path, _, anchor = link["target"].partition("#")
    folder = posixpath.dirname(here)
    page = posixpath.normpath(posixpath.join(folder, path)) if path else here
    if page == prose.BIBLIOGRAPHY:
        anchor = cited_entry(link["text"]) or anchor
    return page, anchor


def retarget(text, here, rename):
    """Give each link to a section the anchor that `rename(page, anchor)` returns.

    Also returns a map from each new target to the old, in their Markdown brackets.
    """
    originals = {}

    def replace(link):
        page, anchor = destination(link, here) if link["text"] else (None, "")
        if not anchor or not (book.NBS / page).exists():
            return link[0]
        target = f"]({book.relative(page, here)}#{rename(page, anchor)})"
        originals[target] = f"]({link['target']})"
        return f"[{link['text']}{target}"

    return LINK.sub(replace, text), originals
