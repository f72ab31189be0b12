"""The book in JupyterLab: a notebook is dressed as it opens, and undressed as it saves.

So it reads as it does on the site, while the file holds nothing but what was written.
"""

from copy import deepcopy
from functools import cache
from pathlib import Path

import yaml
from fastcore.nbio import dict2nb
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from nbdev.clean import clean_nb
from nbformat import from_dict

from tools import book, links, prose
from tools.export import write_readme
from tools.extras import install_note
from tools.folds import folds

# The keys, in a cell's metadata, of what `undress` takes away, puts back or rejoins.
ADDED, ORIGINALS, CONTINUES = "book_added", "book_originals", "book_continues"
WIDGET = "application/vnd.jupyter.widget-view+json"


def markdown(id, text, metadata):
    return {"cell_type": "markdown", "id": id, "metadata": metadata, "source": text}


def added(id, text):
    return markdown(id, text, {ADDED: True, "editable": False})


def navigation(page):
    pages = book.pages()
    index = pages.index(page)
    before = [f"← {book.link(other, page)}" for other in pages[:index][-1:]]
    after = [f"{book.link(other, page)} →" for other in pages[index + 1 :][:1]]
    return " · ".join([*before, book.link("contents.ipynb", page), *after])


def dress_text(page, text, anchors):
    """The text to show for a section, and what each change in it replaced."""

    def rename(target, anchor):
        found = anchors(target)
        return f"cell-id={found[anchor]}" if anchor in found else anchor

    text, originals = links.retarget(text, page, rename)
    changes = prose.entry_headings(page, text)
    originals |= {new: old for old, new in changes.items()}
    return prose.replace_all(text, changes), originals


def dress_prose(page, cell, anchors):
    """Yield a Markdown cell as one cell for each section, so that links can find it."""
    is_written = prose.written_text(page, cell) is not None
    for id, section in prose.sections(page, cell).items():
        text, originals = dress_text(page, section, anchors)
        if not is_written:
            yield markdown(id, text, {ORIGINALS: originals, CONTINUES: id != cell.id})
        elif id == cell.id:
            yield markdown(
                id, text, {ORIGINALS: {text: cell.source}, "editable": False}
            )
        else:
            yield added(id, text)


def dress_code(cell, directives, fold):
    """Yield a code cell, folded if need be, and the caption of its figure."""
    if fold and fold.state != "open":
        label = f"# ▸ {fold.label.replace('`', '')}\n"  # a fold shows its first line
        silent = "hide" in directives or fold.label == "Solution"
        cell["source"] = label + cell["source"]
        cell["metadata"][ORIGINALS] = {label: ""}
        cell["metadata"]["jupyter"] = {"source_hidden": True, "outputs_hidden": silent}
    yield cell
    if caption := directives.get("fig-cap"):
        yield added(f"caption-{cell['id']}", f"> {yaml.safe_load(caption)}")


def dress(page, notebook):
    """Fold cells, point links at sections, and add captions and the way onward."""
    parsed = dict2nb(notebook).cells
    fold_by_id, anchors = folds(parsed), cache(links.anchors)
    dressed = [added("navigation-above", navigation(page))]
    for cell, view in zip(notebook["cells"], parsed, strict=True):
        if view.cell_type == "markdown":
            dressed += dress_prose(page, view, anchors)
        else:
            dressed += dress_code(cell, view.directives, fold_by_id.get(view.id))
    if note := install_note(page):
        dressed.insert(2, added("install", note))  # below the title
    dressed.append(added("navigation-below", f"---\n\n{navigation(page)}"))
    notebook["cells"] = from_dict(dressed)


def is_lasting(output):
    """Whether an output means anything once its kernel is gone."""
    return WIDGET not in output.get("data", {}) and output.get("name") != "stderr"


def undress(notebook):
    """Undo `dress`, keeping the reader's edits, and clean as `make refresh` does."""
    kept = []
    for cell in notebook["cells"]:
        metadata = cell["metadata"]
        source = prose.replace_all("".join(cell["source"]), metadata.get(ORIGINALS, {}))
        if metadata.get(ADDED) or not source.strip():
            continue
        above = kept[-1]["cell_type"] if kept else None
        if metadata.get(CONTINUES) and above == cell["cell_type"] == "markdown":
            end = "" if kept[-1]["source"].endswith("\n") else "\n\n"
            kept[-1]["source"] += end + source
            continue
        cell["source"] = source
        if "outputs" in cell:
            cell["outputs"] = list(filter(is_lasting, cell["outputs"]))
        kept.append(cell)
    notebook["cells"] = kept
    notebook["metadata"].pop("widgets", None)
    clean_nb(
        notebook,
        allowed_cell_metadata_keys=["trusted"],  # the server reads it, then drops it
        allowed_out_metadata_keys=["image/png"],
    )


class BookContents(AsyncLargeFileManager):
    """Jupyter's file manager, with the notebooks of the book dressed."""

    def page(self, path):
        """The page at one of the server's paths, or `None` if it is outside nbs/."""
        file = Path(self.root_dir, path.strip("/")).resolve()
        inside = file.is_relative_to(book.NBS)
        return file.relative_to(book.NBS).as_posix() if inside else None

    async def get(self, path, content=True, *arguments, **options):
        model = await super().get(path, content, *arguments, **options)
        page = self.page(path)
        if content and model["type"] == "notebook" and page in book.pages():
            try:
                dress(page, notebook := deepcopy(model["content"]))
                model["content"] = notebook
            except Exception:  # a notebook must open, if only to be mended
                self.log.exception("%s is shown as it is stored.", page)
        return model

    async def save(self, model, path=""):
        page = self.page(path)
        if model.get("type") == "notebook" and page:
            undress(model["content"])
        saved = await super().save(model, path)
        if page == "index.ipynb":
            write_readme()
        return saved
