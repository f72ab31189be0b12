"""The text that the site and JupyterLab show for a Markdown cell.

A cell that starts with a comment such as `<!-- contents -->` stands for a text that is
written when the page is shown, and so is never out of date.
"""

import re
from itertools import pairwise

from tools import book, reference

BIBLIOGRAPHY = "bibliography.ipynb"
FENCED = r"```[\s\S]*?```"
HEADING = re.compile(FENCED + r"|^#+ (?P<text>.+)", re.MULTILINE)
ENTRY = re.compile(r"^\*\*(?P<text>.+?)\.\*\* ", re.MULTILINE)


def matches(pattern, text):
    """The matches that have a `text`; a pattern matches code only to pass over it."""
    return [match for match in pattern.finditer(text) if match["text"]]


def contents(here):
    """Every page with its description, part by part."""
    lines = []
    for title, pages in book.parts():
        lines += ["", f"## {title or book.front_matter(pages[0])['title']}", ""]
        lines += [
            f"- {book.link(page, here)}: {book.front_matter(page)['description']}"
            for page in pages
            if page != here
        ]
    return "\n".join(lines).strip()


WRITERS = {
    "contents": contents,
    "names": reference.overview,
    "reference": reference.reference,
}


def written_text(page, cell):
    """The text that a cell stands for, or `None` if it is an ordinary cell."""
    match = re.match(r"<!-- (\w+):? ?(.*?) -->", cell.source)
    if match and match[1] in WRITERS:
        return WRITERS[match[1]](page, *match[2].split())
    return None


def sections(page, cell):
    """Cut a cell's text before each heading or entry, and give each piece an id."""
    text = written_text(page, cell) or cell.source
    cuts = sorted({0, *(title.start() for title in titles(page, text)), len(text)})
    return {
        f"{cell.id}-{start}" if start else cell.id: text[start:end]
        for start, end in pairwise(cuts)
    }


def titles(page, text):
    """The headings and the starts of entries: what a link can lead to."""
    return matches(HEADING, text) + entries(page, text)


def entries(page, text):
    return matches(ENTRY, text) if page == BIBLIOGRAPHY else []


def entry_headings(page, text):
    """Map the bold start of each entry of the bibliography to a heading to link to."""
    return {match[0]: f"### {match['text']}\n" for match in entries(page, text)}


def replace_all(text, replacements):
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text
