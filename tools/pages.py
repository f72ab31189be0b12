"""The steps that nbdev applies to each notebook on its way to the site.

They replace nbdev's own, which print each docstring beside the source that holds it
and link names by addresses that need to know where the site is published.
"""

import inspect
import re
from itertools import groupby
from pathlib import Path

from fastcore.nbio import mk_cell
from nbdev.process import Processor

from tools import api, book, frames, links, names, prose
from tools.extras import install_note
from tools.folds import EXPORTS, IMPORTS, Fold, folds, is_hidden, is_preamble

SECTIONS = re.compile(r'\n\n +\w+\n +-{4,}\n[\s\S]*?(?=\n +""")')


def html(text):
    return f"```{{=html}}\n{text}\n```"


class Step(Processor):
    """A step that knows its page."""

    def __init__(self, nb):
        super().__init__(nb)
        self.page = Path(nb.path_).resolve().relative_to(book.NBS).as_posix()

    def insert(self, text, index):
        self.nb.cells.insert(index, mk_cell(text, "markdown"))

    def index(self, id):
        return [cell.id for cell in self.nb.cells].index(id)


class FoldCode(Step):
    """Fold or hide the code cells, and mark where public names are defined."""

    def begin(self):
        # nbdev has already rewritten the directives of `self.nb`.
        stored = book.cells(self.page)
        self.folds = folds(stored)
        for preamble, run in groupby(stored, is_preamble):
            run = [cell for cell in run if cell.cell_type == "code"]
            if preamble and any(self.folds[c.id] for c in run if book.code(c)):
                self.gather_imports(run)
            else:
                for cell in run:
                    self.fold(cell, book.code(cell), self.folds[cell.id])

    def gather_imports(self, run):
        """Show a run of imports as one fold, or not at all if no code needs them."""
        shown = [book.code(cell) for cell in run if not is_hidden(self.folds[cell.id])]
        fold = Fold("folded" if shown else "hidden", IMPORTS)
        self.fold(run[0], "\n\n".join(shown), fold)
        for cell in run[1:]:
            del self.nb.cells[self.index(cell.id)]

    def fold(self, cell, code, fold):
        index, directives = self.index(cell.id), cell.directives
        options = {k: v for k, v in directives.items() if k.startswith(("fig", "tbl"))}
        silent = "hide" in directives or not cell.outputs
        if silent:
            self.nb.cells[index].outputs = []
        if is_hidden(fold) and silent:
            del self.nb.cells[index]
            return
        public = self.public_definitions(cell)
        if is_hidden(fold):
            options["echo"] = "false"
        elif fold:
            label, brief = fold.label, SECTIONS.sub("", code) if public else code
            if brief != code:
                label += " (parameters and examples are in the API reference)"
            options["code-fold"] = "show" if fold.state == "open" else "true"
            options["code-summary"], code = f'"{label}"', brief
        header = "".join(f"#| {key}: {value}\n" for key, value in options.items())
        self.nb.cells[index].source = header + code
        if public:
            marks = "".join(f'<span id="source-{name}"></span>' for name in public)
            self.insert(html(f'<div class="definitions">{marks}</div>'), index)

    def public_definitions(self, cell):
        if not cell.directives.keys() & EXPORTS:
            return []
        public = {inspect.unwrap(v).__qualname__ for v in api.entries().values()}
        return [name for name in names.definitions(cell.source) if name in public]


class WriteProse(Step):
    """Write the texts that cells stand for, and point each link at its section."""

    def cell(self, cell):
        if cell.cell_type == "markdown":
            text = prose.written_text(self.page, cell) or cell.source
            text = prose.replace_all(text, prose.entry_headings(self.page, text))
            cell.source = links.retarget(text, self.page, lambda _, anchor: anchor)[0]

    def end(self):
        if note := install_note(self.page):
            self.insert(note, 1)


class LinkNames(Step):
    """Link a public name in prose to its entry in the API reference."""

    def cell(self, cell):
        def link(match):
            name = match["name"]
            if name not in api.entries() or api.address(name) == self.page:
                return match[0]
            return book.link(api.address(name), self.page, match[0])

        # Fenced code, headings and links are matched first, to be left as they are.
        pattern = prose.FENCED + r"|^#.*|\[[^\]]*\]\(|`(?P<name>[\w.]+)`|`[^`]*`"
        if cell.cell_type == "markdown":
            cell.source = re.sub(pattern, link, cell.source, flags=re.MULTILINE)


class AddSliders(Step):
    """Put the sliders and their frames after each figure that has any."""

    def begin(self):
        for id, sliders in frames.sliders(self.page).items():
            self.insert(html(sliders), self.index(id) + 1)


def inline_tables(cell):
    """Pass HTML outputs as Markdown, or Quarto loads RequireJS and jQuery for them."""
    for output in cell.get("outputs", []):
        if table := output.get("data", {}).pop("text/html", None):
            output.data["text/markdown"] = html("".join(table))
