"""Every public name is in the API reference, with an example that runs."""

import doctest
import pkgutil
import re
from importlib import import_module

import matplotlib.pyplot as plt
import pytest
from sklearn.base import BaseEstimator

import mlm_nbdev
from mlm_nbdev.core import limits
from mlm_nbdev.tuning.selection import DEFAULT_BOUNDS
from tools import api, book, links, reference, site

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


@pytest.mark.parametrize("name", api.entries())
def test_example_shows_every_line_and_result_without_prompts(name):
    examples = doctest.DocTestParser().get_examples(reference.docstring(name))
    assert examples
    script = reference.example(name)
    assert ">>>" not in script
    for example in examples:
        for line in (example.source + example.want).splitlines():
            assert line.partition("# doctest:")[0].strip() in script


def test_examples_import_what_they_use(undefined_names):
    assert not undefined_names({n: reference.example(n) for n in api.entries()})


def test_each_estimator_has_a_page():
    estimators = {
        name
        for name, value in api.entries().items()
        if isinstance(value, type) and issubclass(value, BaseEstimator)
    }
    assert estimators == api.reference_pages().keys() - set(api.MODULES)


def test_each_entry_is_at_its_address():
    anchors = {page: {"", *links.anchors(page)} for page in book.listed("api/*.ipynb")}
    for name in api.entries():
        page, _, anchor = api.address(name).partition("#")
        assert anchor in anchors[page], name


def test_one_setting_names_the_repository(monkeypatch):
    address, name = "https://example.org/owner/book", "MLMRegressor.predict_interval"
    monkeypatch.delenv("REPOSITORY_URL", raising=False)
    assert "https:" not in f"{site.settings()} {reference.origins(name, 'api.ipynb')}"
    monkeypatch.setenv("REPOSITORY_URL", f"{address}/")
    assert site.settings()["website"]["repo-url"] == address
    link = rf"\({address}/blob/main/(.+)#L(\d+)\)"
    path, line = re.search(link, reference.origins(name, "api.ipynb")).groups()
    lines = (book.ROOT / path).read_text("utf-8").splitlines()[int(line) - 1 :]
    assert "def predict_interval" in lines[0] + lines[1]


SIZES = limits.ALL_REFERENCES, limits.LOCAL_ROWS, limits.SAMPLE_ROWS, DEFAULT_BOUNDS[1]


@pytest.mark.parametrize(
    ("documented", "sizes"),
    [
        (mlm_nbdev.MLMClassifier, SIZES),
        (mlm_nbdev.MLMRegressor, SIZES),
        (mlm_nbdev.ONMLMClassifier, [limits.SAMPLE_ROWS, *limits.AUTOMATIC_REFERENCES]),
        (mlm_nbdev.MLMClassifier.partial_fit, [limits.SAMPLE_ROWS]),
        (mlm_nbdev.MLMRegressor.partial_fit, [limits.SAMPLE_ROWS]),
    ],
)
def test_a_docstring_states_the_limits_of_the_code(documented, sizes):
    stated = re.findall(r"\d+,\d{3}", documented.__doc__)
    assert set(stated) == {f"{size:,}" for size in sizes}
