"""The extras of pyproject.toml that a tutorial needs, from what it imports."""

import re
import tomllib

from tools import book, names
from tools.folds import shown_code

TUTORIALS = "01_tutorials/*.ipynb"


def install_target(page):
    """What to give `pip install` in a clone: "." or, say, ".[dask]"."""
    project = tomllib.loads((book.ROOT / "pyproject.toml").read_text("utf-8"))[
        "project"
    ]
    imported = names.imported(shown_code(book.cells(page)))
    needed = [
        extra
        for extra, requirements in project["optional-dependencies"].items()
        if extra != "dev" and imported & set(map(import_name, requirements))
    ]
    return f".[{','.join(needed)}]" if needed else "."


def import_name(requirement):
    return re.match(r"[\w-]+", requirement)[0].replace("-", "_")


def install_note(page):
    """The instruction that opens a tutorial; "" for another page."""
    if page not in book.listed(TUTORIALS):
        return ""
    command = f'pip install "{install_target(page)}"'
    return f"To run this page, first do this in a clone:\n\n```sh\n{command}\n```"
