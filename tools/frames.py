"""Sliders for the site: every figure that a page's `explore` can show, drawn ahead."""

import base64
import io
import json
from contextlib import chdir
from html import escape
from itertools import product

from execnb.shell import CaptureShell

from tools import book, names
from tools.folds import EXPORTS

# Pixels of a frame to a pixel of the page, so that it is sharp on a dense screen.
SHARPNESS = 1.5


def has_sliders(cell):
    is_example = cell.cell_type == "code" and not cell.directives.keys() & EXPORTS
    return is_example and "explore" in names.used(cell.source)


def frame(draw, arguments):
    import matplotlib.pyplot as plt

    draw(**arguments)
    figure, file = plt.gcf(), io.BytesIO()
    figure.savefig(file, format="webp", dpi=SHARPNESS * figure.dpi)
    plt.close(figure)
    return "data:image/webp;base64," + base64.b64encode(file.getvalue()).decode()


def sliders_html(draw, **sliders):
    """What `explore` would show, for nbs/site.js to bring to life."""
    from mlm_nbdev.plots.sliders import _label, _starting_values

    options = {name: list(values) for name, values in sliders.items()}
    start = _starting_values(draw, options)
    controls = [
        f'<label>{name} <input type="range" max="{len(values) - 1}" '
        f'value="{values.index(start[name])}" autocomplete="off" '
        f'data-labels="{escape(json.dumps(list(map(_label, values))))}">'
        "<output></output></label>"
        for name, values in options.items()
    ]
    frames = [
        frame(draw, dict(zip(options, values, strict=True)))
        for values in product(*options.values())
    ]
    data = f'<script type="application/json">{json.dumps(frames)}</script>'
    return f'<div class="sliders">{"".join(controls)}{data}</div>'


def sliders(page):
    """Run a page as far as its last sliders, and map their cells' ids to their HTML."""
    cells = [cell for cell in book.cells(page) if cell.cell_type == "code"]
    while cells and not has_sliders(cells[-1]):
        cells.pop()
    if not cells:
        return {}
    found, shell = {}, CaptureShell()

    def record(draw, **options):
        found[cell.id] = sliders_html(draw, **options)

    with chdir((book.NBS / page).parent):
        for cell in cells:
            shell.user_ns["explore"] = record
            shell.run(book.code(cell))
            if shell.exc:
                raise RuntimeError(f"{page} fails in:\n{cell.source}") from shell.exc
    return found
