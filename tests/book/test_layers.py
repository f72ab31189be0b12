"""Imports run one way."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = [
    "core",
    "inputs",
    "metrics",
    "mlm",
    "srknn",
    "references",
    "tuning",
    "estimators",
    "saving",
]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_package_imports_only_from_those_below(layer):
    imported = {
        resolve_name("." * node.level + (node.module or ""), f"mlm_nbdev.{layer}")
        for path in (ROOT / "mlm_nbdev" / layer).glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
    }
    ours = {name.split(".")[1] for name in imported if name.startswith("mlm_nbdev.")}
    assert ours
    assert ours <= set(LAYERS[: LAYERS.index(layer) + 1])
