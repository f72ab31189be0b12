"""The names that a piece of code defines, uses and imports."""

import ast
import builtins

DEFINITION = ast.FunctionDef | ast.ClassDef


def nodes(source, kind):
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, kind)]


def definitions(source):
    """The top-level functions and classes, and each `Class.method`."""
    return [
        name
        for node in ast.parse(source).body
        if isinstance(node, DEFINITION)
        for name in [node.name, *methods(node)]
    ]


def methods(node):
    body = node.body if isinstance(node, ast.ClassDef) else []
    return [f"{node.name}.{item.name}" for item in body if isinstance(item, DEFINITION)]


def bound(source):
    """The names that are assigned, defined or imported anywhere in the code."""
    return {
        *(n.id for n in nodes(source, ast.Name) if isinstance(n.ctx, ast.Store)),
        *(n.name for n in nodes(source, DEFINITION)),
        *(n.asname or n.name.partition(".")[0] for n in nodes(source, ast.alias)),
    }


def used(source):
    """The names that the code reads, but for Python's own."""
    read = {n.id for n in nodes(source, ast.Name) if isinstance(n.ctx, ast.Load)}
    return read - set(dir(builtins))


def imported(source):
    """The top-level packages that the code imports."""
    modules = [alias.name for n in nodes(source, ast.Import) for alias in n.names]
    modules += [n.module for n in nodes(source, ast.ImportFrom) if not n.level]
    return {module.partition(".")[0] for module in modules}
