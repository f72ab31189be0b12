"""The public names, and where the book lists, teaches and defines each."""

import inspect
import os
import re
from functools import cache
from importlib import import_module
from pathlib import Path

from tools import book

MODULES = [
    "mlm_nbdev",
    "mlm_nbdev.datasets",
    "mlm_nbdev.experiments",
    "mlm_nbdev.plots",
]
# Shared between modules, so nbdev lists them in `__all__`, but not meant for users.
INTERNAL = {"dataset_name"}
# The page that teaches a name, where that is not the page that defines it. A method
# is looked up as `Class.method`, then as `method`, then by its class.
CHAPTERS = {
    "MLMClassifier": "02_mlm/00_overview.ipynb",
    "MLMClassifier.decision_function": "02_mlm/03_classes.ipynb",
    "MLMClassifier.predict": "02_mlm/03_classes.ipynb",
    "MLMRegressor": "02_mlm/00_overview.ipynb",
    "MLMRegressor.predict": "02_mlm/02_multilateration.ipynb",
    "ONMLMClassifier": "03_references/01_opposite.ipynb",
    "SRKNNClassifier": "04_srknn/01_overview.ipynb",
    "SRKNNClassifier.fit": "04_srknn/11_fit.ipynb",
    "SRKNNClassifier.predict_proba": "04_srknn/10_probabilities.ipynb",
    "SRKNNRegressor": "04_srknn/01_overview.ipynb",
    "SRKNNRegressor.fit": "04_srknn/11_fit.ipynb",
    "opposite_neighborhood": "03_references/01_opposite.ipynb",
    "fit": "06_tuning/20_fit.ipynb",
    "kneighbors": "01_tutorials/07_trust.ipynb",
    "load": "07_estimators/11_saving.ipynb",
    "loo_predict": "06_tuning/02_leave_out.ipynb",
    "novelty": "06_tuning/17_novelty.ipynb",
    "partial_fit": "06_tuning/21_stream.ipynb",
    "predict_distances": "02_mlm/01_regression.ipynb",
    "predict_interval": "06_tuning/07_intervals.ipynb",
    "predict_k": "04_srknn/05_tree.ipynb",
    "predict_proba": "06_tuning/06_probabilities.ipynb",
    "save": "07_estimators/11_saving.ipynb",
}


@cache
def homes():
    """Map each public function's or class's name to the module that offers it."""
    return {
        name: module
        for module in map(import_module, MODULES)
        for name in module.__all__
        if callable(getattr(module, name)) and name not in INTERNAL
    }


def public_methods(cls):
    """The methods that this package gives a class: fits, predictions, the rest."""
    found = inspect.getmembers(cls, inspect.isroutine) if inspect.isclass(cls) else []
    found.sort(key=lambda item: ("fit" not in item[0], "predict" not in item[0]))
    return {
        name: method
        for name, method in found
        if not name.startswith("_") and method.__module__.startswith("mlm_nbdev")
    }


@cache
def entries():
    """Map each public name, and each `Class.method`, to its value."""
    found = {}
    for name, module in homes().items():
        found[name] = value = getattr(module, name)
        found |= {f"{name}.{k}": method for k, method in public_methods(value).items()}
    return found


@cache
def reference_pages():
    """Map each module or class that has a page of the reference to that page."""
    return {
        subject: page
        for page in book.listed("api/*.ipynb")
        for cell in book.cells(page)
        for subject in re.findall(r"<!-- reference: (\S+) -->", cell.source)
    }


def address(name):
    """The page and anchor of a name's entry."""
    owner, _, method = name.partition(".")
    if page := reference_pages().get(owner):
        return f"{page}#{method}" if method else page
    return f"{reference_pages()[homes()[owner].__name__]}#{name.lower()}"


def module_file(name):
    """The module that defines a name, from the project's root."""
    path = Path(inspect.getfile(inspect.unwrap(entries()[name])))
    return "mlm_nbdev/" + path.as_posix().rpartition("/mlm_nbdev/")[2]


def source_page(name):
    text = (book.ROOT / module_file(name)).read_text(encoding="utf-8")
    return re.search(r"File to edit: \S*nbs/(\S+\.ipynb)", text)[1]


def chapter(name):
    owner, _, method = name.partition(".")
    keys = [key for key in (name, method, owner) if key in CHAPTERS]
    return CHAPTERS[keys[0]] if keys else source_page(name)


def repository():
    """The address of the repository on GitHub, or "" if it is not known."""
    return os.environ.get("REPOSITORY_URL", "").rstrip("/")
