"""Write the files that come from the notebooks: mlm_nbdev/, README.md and its picture.

The package also gets its copy of settings.ini.

Run it from the project's root as `python -m tools.export`.
"""

import base64
import re
import shutil
from pathlib import Path

from fastcore.nbio import read_nb
from nbdev.doclinks import nbdev_export

from tools.book import code

PICTURE = Path(".github/readme.png")


def readme_parts(cell):
    """Yield the Markdown of one cell of the front page, and write its picture."""
    if cell.cell_type == "markdown":
        yield cell.source
    if cell.cell_type != "code" or "hide" in cell.directives:
        return
    if cell.directives.get("echo") != "false":
        yield "```python\n" + code(cell) + "\n```"
    for output in cell.outputs:
        data = output.get("data") or {"text/plain": output.text}
        if "image/png" in data:
            PICTURE.parent.mkdir(exist_ok=True)
            PICTURE.write_bytes(base64.b64decode(data["image/png"]))
            alt, caption = (
                cell.directives[f"fig-{k}"].strip('"') for k in ("alt", "cap")
            )
            yield f"![{alt}]({PICTURE.as_posix()})\n\n*{caption}*"
        elif "text/markdown" in data:
            yield "".join(data["text/markdown"]).strip()
        else:
            yield "    " + "".join(data["text/plain"]).strip()


def write_readme():
    cells = read_nb("nbs/index.ipynb").cells
    text = "\n\n".join(part for cell in cells for part in readme_parts(cell))
    # A notebook's headings have no anchors where the README is read.
    text = re.sub(r"\]\(([\w/]+\.ipynb)[^)]*\)", r"](nbs/\1)", text)
    notice = "<!-- Written from nbs/index.ipynb by `make export`. -->"
    Path("README.md").write_text(f"{notice}\n\n{text}\n", encoding="utf-8")


def write_modules():
    # nbdev would leave the module of a deleted notebook behind.
    for module in Path("mlm_nbdev").rglob("*.py"):
        module.unlink()
    nbdev_export.__wrapped__()
    shutil.copyfile("settings.ini", "mlm_nbdev/data/settings.ini")


if __name__ == "__main__":
    write_modules()
    write_readme()
