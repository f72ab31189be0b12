"""The public names, and their numpydoc docstrings as Markdown for `show_doc`.

quartodoc 0.11 fails with griffe 2, and with an older one it links no entry to its
source or chapter, so it would need a renderer of our own as well.
"""

import inspect
import re
import textwrap
from functools import cache
from itertools import groupby

from docstring_parser.common import DocstringExample
from docstring_parser.numpydoc import parse

import mlm_nbdev

# Shared between modules, so nbdev lists them in `__all__`, but not meant for users.
INTERNAL = {"dataset_name"}


@cache
def public_names():
    """Map each public function's or class's name to it."""
    from mlm_nbdev import datasets, experiments, plots

    return {
        name: value
        for module in (mlm_nbdev, datasets, experiments, plots)
        for name in module.__all__
        if callable(value := getattr(module, name)) and name not in INTERNAL
    }


def public_methods(cls):
    """The methods that this package defines for a class, by name."""
    return {
        name: method
        for name, method in inspect.getmembers(cls, inspect.isfunction)
        if not name.startswith("_") and method.__module__.startswith("mlm_nbdev")
    }


def call(name, value):
    """A signature without annotations, which the docstring gives in words."""
    bare = inspect.Signature(
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(value).parameters.values()
        if parameter.name != "self"
    )
    text = textwrap.fill(f"{name}{bare}", 76, subsequent_indent="    ")
    return f"```python\n{text}\n```"


def entry(item, parameters):
    """One parameter, returned value, example or note."""
    text = item.description or ""
    if isinstance(item, DocstringExample):
        output, _, prose = text.partition("\n\n")
        if not item.snippet:
            return text
        return "\n".join(
            filter(None, ["```python", item.snippet, output, "```", prose])
        )
    if hasattr(item, "type_name"):
        name = getattr(item, "arg_name", None) or getattr(item, "return_name", None)
        kind = item.type_name or ""
        if getattr(item, "is_optional", False):
            # The parser would guess a default from the prose.
            default = getattr(parameters.get(name), "default", None)
            kind += ", optional" if default is None else f", default `{default!r}`"
        term = f"**`{name}`** {kind}" if name else kind
        text = f"{term}\n:   {' '.join(text.split())}" if text else term
        # An option such as "auto" is code, and keeps its straight quotes.
        return re.sub(r'`[^`]*`|("\w+")', lambda m: f"`{m[1]}`" if m[1] else m[0], text)
    return text


def body(value):
    doc = parse(inspect.getdoc(value) or "")
    parts, parameters = [doc.description or ""], inspect.signature(value).parameters
    for section, items in groupby(doc.meta, lambda item: item.args[0]):
        title = {"param": "parameters", "attribute": "attributes"}.get(section, section)
        parts.append(f"**{title.replace('_', ' ').capitalize()}**")
        parts += [entry(item, parameters) for item in items]
    # Join an example's steps into one block.
    return re.sub(r"```\n\n```python\n", "", "\n\n".join(parts))


class Renderer:
    """Shows a function, or a class and its methods, as a section of the reference."""

    def __init__(self, sym, name=None, title_level=3):
        self.value, self.name, self.level = sym, name or sym.__name__, title_level

    def __repr__(self):
        return f"The reference of {self.name}"

    def _repr_markdown_(self):
        heading = "#" * self.level
        parts = [
            f"{heading} {self.name}",
            call(self.name, self.value),
            body(self.value),
        ]
        if inspect.isclass(self.value):
            for name, method in public_methods(self.value).items():
                title = f"{heading}# {self.name}.{name}"
                parts += [title, call(name, method), body(method)]
        return "\n\n".join(parts)
