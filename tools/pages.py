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

from tools.reference import public_names


def fold_source(cell):
    """Fold an `export` cell that defines something; drop the other hidden cells."""
    if cell.cell_type != "code":
        return
    if "export" in cell.directives_ and "hide" not in cell.directives_:
        kinds = ast.FunctionDef | ast.ClassDef
        names = [node.name for node in cell.parsed_() if isinstance(node, kinds)]
        if names:
            summary = "Source of " + ", ".join(f"`{name}`" for name in names)
            options = f'#| code-fold: true\n#| code-summary: "{summary}"\n'
            cell.source = options + cell.source
            return
    if cell.directives_.keys() & {"export", "exporti", "default_exp"}:
        del cell["source"]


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
            name = match["name"]
            known = name in public_names()
            return f"[`{name}`]({api}#{name.lower()})" if known else match[0]

        # Fenced code, headings and links are matched first, to be left as they are.
        pattern = r"```[\s\S]*?```|^#.*|\[[^\]]*\]\(|`(?P<name>\w+)`|`[^`]*`"
        cell.source = re.sub(pattern, link, cell.source, flags=re.MULTILINE)
