"""Every public class and function says what it does, and names each of its parameters."""

import ast
import re
from pathlib import Path

import deepautoglioma
import pytest

PACKAGE = Path(deepautoglioma.__file__).parent
# Documented once: on Step, on reportlab's Flowable, on Matplotlib's Axes, and in stages/__init__.py.
INHERITED = {
    "Step": {"fit", "transform", "reads", "recognise", "review", "digests", "learnt"},
    "Axes": {"get_tightbbox"},
    "Flowable": {"wrap", "draw"},
}


def definitions(path):
    """The public classes, functions and methods of a module, each with its dotted name."""
    for node in ast.parse(path.read_text()).body:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.name.startswith("_"):
            continue
        if (path.parent.name, node.name) != ("stages", "run"):
            yield node.name, node
        if isinstance(node, ast.ClassDef):
            inherited = set().union(*(INHERITED.get(ast.unparse(base), ()) for base in node.bases))
            for method in node.body:
                if isinstance(method, ast.FunctionDef) and method.name[0] != "_":
                    yield from [] if method.name in inherited else [(f"{node.name}.{method.name}", method)]


def parameters(node):
    """A function's arguments, or a step's settings."""
    if isinstance(node, ast.FunctionDef):
        return [
            arg.arg
            for arg in ast.walk(node.args)
            if isinstance(arg, ast.arg) and arg.arg not in ("self", "cls")
        ]
    if "Step" not in map(ast.unparse, node.bases):
        return []
    fields = [item.target.id for item in node.body if isinstance(item, ast.AnnAssign)]
    return [name for name in fields if not name.endswith("_")]


def gaps(path):
    for name, node in definitions(path):
        text = ast.get_docstring(node)
        listed = set(re.findall(r"\w+", (text or "").partition("Parameters\n---")[2]))
        if not text:
            yield f"{name} has no docstring"
        elif missing := [parameter for parameter in parameters(node) if parameter not in listed]:
            yield f"{name} does not document {', '.join(missing)}"


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda path: str(path.relative_to(PACKAGE))
)
def test_public_names_are_documented(path):
    assert not list(gaps(path))
