"""The steps that nbdev applies to each notebook on its way to the site.

They replace nbdev's own, which print each docstring beside the source that holds it
and link names by addresses that need to know where the site is published.
"""

import ast
import os
import re

from execnb.shell import CaptureShell
from nbdev.config import get_config
from nbdev.process import Processor

from tools.reference import public_methods, public_names

SECTIONS = re.compile(r'\n\n +\w+\n +-{4,}\n[\s\S]*?(?=\n +""")')
LONGEST_OPEN_CELL = 70


def show_source(cell):
    """Put exported definitions in a fold, which is open for a short `exports` cell.

    A public name's parameters and examples are left to the API reference.
    """
    directives = cell.directives_.keys() if cell.cell_type == "code" else set()
    if not directives & {"export", "exports", "exporti", "default_exp"}:
        return
    kinds = ast.FunctionDef | ast.ClassDef
    names = [node.name for node in cell.parsed_() or [] if isinstance(node, kinds)]
    if not names and "exports" not in directives:
        del cell["source"]
        return
    source = cell.source
    summary = "Source of " + ", ".join(f"`{n}`" for n in names) if names else "Source"
    if public_names().keys() & names:
        source = SECTIONS.sub("", source)
        summary += " (parameters and examples are in the API reference)"
    is_open = "exports" in directives and source.count("\n") <= LONGEST_OPEN_CELL
    fold = "show" if is_open else "true"
    cell.source = f'#| code-fold: {fold}\n#| code-summary: "{summary}"\n{source}'


def inline_tables(cell):
    """Pass HTML outputs as Markdown, or Quarto loads RequireJS and jQuery for them."""
    for output in cell.get("outputs", []):
        if html := output.get("data", {}).pop("text/html", None):
            output.data["text/markdown"] = "```{=html}\n" + "".join(html) + "\n```"


class RunReference(Processor):
    """Run the API reference, so that it shows today's docstrings."""

    def begin(self):
        if os.path.basename(self.nb.path_) == "api.ipynb":
            CaptureShell().run_all(self.nb, exc_stop=True)


class LinkNames(Processor):
    """Link a public name in prose to its entry in the API reference."""

    def cell(self, cell):
        if cell.cell_type != "markdown":
            return
        here = os.path.dirname(self.nb.path_)
        api = os.path.relpath(get_config().nbs_path / "api.ipynb", here)

        def link(match):
            name = match["name"] or ""
            owner, _, method = name.partition(".")
            value = public_names().get(owner)
            known = value and (not method or method in public_methods(value))
            return f"[`{name}`]({api}#{name.lower()})" if known else match[0]

        # Fenced code, headings and links are matched first, to be left as they are.
        pattern = r"```[\s\S]*?```|^#.*|\[[^\]]*\]\(|`(?P<name>[\w.]+)`|`[^`]*`"
        cell.source = re.sub(pattern, link, cell.source, flags=re.MULTILINE)
