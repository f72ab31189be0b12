"""Which code cells a reader finds open, folded or hidden, and under what label."""

import ast
from typing import Literal, NamedTuple

from tools import names
from tools.book import code

EXPORTS = {"export", "exports", "exporti"}
LONGEST_OPEN_CELL = 70
IMPORTS = "Imports: run these first"


class Fold(NamedTuple):
    state: Literal["open", "folded", "hidden"]
    label: str


def is_preamble(cell):
    """Whether a cell only imports, and perhaps sets the style of the figures."""
    return cell.cell_type == "code" and all(
        isinstance(node, ast.Import | ast.ImportFrom)
        or ast.unparse(node) == "use_style()"
        for node in ast.parse(cell.source).body
    )


def fold_of(cell):
    """What a cell's directives ask for; `None` for an ordinary cell."""
    directives = cell.directives
    if not code(cell).strip():
        return Fold("hidden", f"Module {directives.get('default_exp', '')}")
    if directives.keys() & EXPORTS:
        if is_preamble(cell):
            return Fold("folded", IMPORTS)
        defined = [f"`{n}`" for n in names.definitions(cell.source) if "." not in n]
        label = "Source of " + ", ".join(defined) if defined else "Source"
        short = cell.source.count("\n") <= LONGEST_OPEN_CELL
        return Fold("open" if short and "exports" in directives else "folded", label)
    if "hide" in directives:
        return Fold("hidden", IMPORTS if is_preamble(cell) else "Setup and checks")
    if directives.get("echo") == "false":
        return Fold("hidden", "Code")
    if "code-fold" in directives:
        state = "open" if directives["code-fold"] == "show" else "folded"
        return Fold(state, directives.get("code-summary", "Code").strip('"'))
    return None


def folds(cells):
    """Map the id of each code cell to its fold.

    A cell is not hidden if the code below it needs it, so what is shown can be run.
    """
    found, needed = {}, set()
    for cell in reversed([cell for cell in cells if cell.cell_type == "code"]):
        fold = fold_of(cell)
        if is_hidden(fold) and needed & names.bound(cell.source):
            fold = fold._replace(state="folded")
        if not is_hidden(fold):
            needed |= names.used(cell.source)
        found[cell.id] = fold
    return found


def is_hidden(fold):
    return fold is not None and fold.state == "hidden"


def shown_code(cells):
    """All the code that a reader can copy from a page of the site."""
    shown = {id for id, fold in folds(cells).items() if not is_hidden(fold)}
    return "\n\n".join(code(cell) for cell in cells if cell.id in shown)
