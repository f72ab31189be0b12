"""Every public name is in the API reference, with an example that runs."""

import doctest
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import mlm_nbdev
from tools.reference import Renderer, public_names

MODULES = [
    module.name
    for module in pkgutil.walk_packages(mlm_nbdev.__path__, "mlm_nbdev.")
    if module.name != "mlm_nbdev._modidx"
]


@pytest.mark.parametrize("name", MODULES)
def test_examples_run(name):
    plt.switch_backend("agg")
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.testmod(import_module(name), optionflags=flags)
    plt.close("all")
    assert result.failed == 0


@pytest.mark.parametrize("name", public_names())
def test_entry_shows_every_line_of_its_example(name):
    value = public_names()[name]
    examples = doctest.DocTestParser().get_examples(value.__doc__)
    assert examples
    entry = Renderer(value)._repr_markdown_()
    for example in examples:
        for line in (example.source + example.want).splitlines():
            assert line.strip() in entry


def test_reference_lists_every_public_name():
    page = (Path(__file__).parents[2] / "nbs/api.ipynb").read_text(encoding="utf-8")
    listed = re.findall(r"show_doc\((?:\w+\.)*(\w+)\)", page)
    assert sorted(listed) == sorted(public_names())
