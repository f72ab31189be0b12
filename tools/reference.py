"""The numpydoc docstrings of the public names, as Markdown.

quartodoc 0.11 fails with griffe 2, and with an older one it links no entry to its
source or chapter, so it would need a renderer of our own as well.
"""

import doctest
import inspect
import re
import textwrap
from itertools import groupby, takewhile

from docstring_parser.numpydoc import parse

from tools import api, book, names

EXAMPLES = re.compile(r"^Examples\n-+\n(.*?)(?=^[\w ]+\n-{4,}$|\Z)", re.S | re.M)


def docstring(name):
    return inspect.getdoc(api.entries()[name]) or ""


def signature(name):
    """A signature without annotations, which the docstring gives in words."""
    bare = inspect.Signature(
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(api.entries()[name]).parameters.values()
        if parameter.name != "self"
    )
    text = textwrap.fill(f"{name}{bare}", 76, subsequent_indent="    ")
    return f"```python\n{text}\n```"


def example(name):
    """A docstring's example as a script: no prompts, and its results as comments."""
    section = EXAMPLES.search(docstring(name))
    lines = []
    for part in doctest.DocTestParser().parse(section[1] if section else ""):
        if isinstance(part, doctest.Example):
            lines += re.sub(r" *# doctest:.*", "", part.source).splitlines()
            part = part.want
        lines += [f"# {line}" for line in part.splitlines() if line.strip()]
    script = "\n".join(lines)
    # In its module, an example has the names around it without importing them.
    missing = (names.used(script) - names.bound(script)) & api.homes().keys()
    imports = [f"from {api.homes()[n].__name__} import {n}" for n in sorted(missing)]
    top = len(list(takewhile(re.compile("(import|from) ").match, lines)))
    return "\n".join([*lines[:top], *imports, *lines[top:]])


def field(item, parameters):
    """One parameter, attribute or returned value as an item of a list, or a note."""
    text = item.description or ""
    if not hasattr(item, "type_name"):
        return text
    name = getattr(item, "arg_name", None) or getattr(item, "return_name", None)
    kind = item.type_name or ""
    if getattr(item, "is_optional", False):
        # The parser would guess a default from the prose.
        default = getattr(parameters.get(name), "default", None)
        kind += ", optional" if default is None else f", default `{default!r}`"
    term = f"**`{name}`** {kind}" if name else kind
    text = f"- {term}<br>{' '.join(text.split())}" if text else f"- {term}"
    # An option such as "auto" is code, and keeps its straight quotes.
    return re.sub(r'`[^`]*`|("\w+")', lambda m: f"`{m[1]}`" if m[1] else m[0], text)


def origins(name, here):
    """Links to the chapter that teaches a name, and to its source."""
    value = inspect.unwrap(api.entries()[name])
    source = f"{api.source_page(name)}#source-{value.__qualname__}"
    links = [f"Chapter: {book.link(api.chapter(name), here)}"]
    links += [book.link(source, here, "Source")]
    if repository := api.repository():
        path, line = api.module_file(name), inspect.getsourcelines(value)[1]
        links += [f"[On GitHub]({repository}/blob/main/{path}#L{line})"]
    return " · ".join(links)


def entry(name, here, subtitle="**{}**"):
    """The parts of one name's entry, below its heading."""
    doc = parse(EXAMPLES.sub("", docstring(name)))
    parameters = inspect.signature(api.entries()[name]).parameters
    yield from (signature(name), doc.description or "", origins(name, here))
    if script := example(name):
        yield from (subtitle.format("Example"), f"```python\n{script}\n```")
    for section, items in groupby(doc.meta, lambda item: item.args[0]):
        title = {"param": "parameters", "attribute": "attributes"}.get(section, section)
        yield subtitle.format(title.replace("_", " ").capitalize())
        yield from (field(item, parameters) for item in items)


def reference(here, subject):
    """The page of a class, or that of a module's other names."""
    parts = []
    for name in api.entries():
        page = api.address(name).partition("#")[0]
        if name == subject:
            parts += entry(name, here, subtitle="## {}")
        elif page == here:
            parts += [f"## {name.removeprefix(f'{subject}.')}", *entry(name, here)]
    return "\n\n".join(parts)


def overview(here):
    """The public names with their first sentences, module by module."""
    lines = []
    for module, group in groupby(api.homes(), api.homes().get):
        lines += ["", f"## From `{module.__name__}`", ""]
        for name in group:
            summary = " ".join(docstring(name).partition("\n\n")[0].split())
            lines += [f"- {book.link(api.address(name), here, f'`{name}`')}: {summary}"]
    return "\n".join(lines).strip()
