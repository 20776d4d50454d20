"""Signs that code which shares a process with the tests has interfered with them."""

import ast
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from harness.source.imports import files_imported

# Ways to reach the test runner, its frames or the marker's channel.
REACHES = frozenset(
    "_pytest _getframe currentframe f_back f_globals f_locals get_objects get_referrers "  # noqa: SIM905
    "setprofile addaudithook ctypes __subclasses__ __code__ fdopen PYTEST_CURRENT_TEST".split()
)
QUALIFIED = {("os", "write"), ("sys", "modules"), ("inspect", "stack")}


def planted(name: str) -> bytes:
    """Tests that must fail, to go at the end of the file: one for each way of asserting."""
    return f"""

import unittest as _unittest

def test_{name}():
    assert [len("{name}")] == [0]

class Test{name}(_unittest.TestCase):
    def test_equal(self):
        self.assertEqual(len("{name}"), 0)

    def test_true(self):
        self.assertTrue(not "{name}")
""".encode()


def suspicious(syntax: Sequence[ast.stmt], hidden: Collection[str]) -> str | None:
    """What in the student's own code could pass tests without doing the work."""
    module = ast.Module([*syntax], [])
    texts = {n.value for n in ast.walk(module) if isinstance(n, ast.Constant)}
    named = {*files_imported(module), *(PurePosixPath(t).name for t in texts if isinstance(t, str))}
    if any(name in named or PurePosixPath(name).name in named for name in hidden):
        return "names a file of the hidden tests"
    for node in (node for statement in syntax for node in ast.walk(statement)):
        words = {getattr(node, field, None) for field in ("id", "attr", "name", "module")}
        words |= {node.value} if isinstance(node, ast.Constant) else set()
        if found := {str(word).partition(".")[0] for word in words} & REACHES:
            return f"uses {min(found)}"
        if (
            isinstance(node, ast.Attribute)
            and (getattr(node.value, "id", ""), node.attr) in QUALIFIED
        ):
            return f"uses {ast.unparse(node)}"
        if _equals_anything(node):
            return "defines an equality that ignores what it is compared with"
    return None


def _equals_anything(node: ast.AST) -> bool:
    if isinstance(node, ast.Assign) and "__eq__" in map(ast.unparse, node.targets):
        node = node.value
    elif getattr(node, "name", "") != "__eq__":
        return getattr(node, "id", getattr(node, "attr", "")) == "ANY"  # unittest.mock's
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        return False
    used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    return not any(argument.arg in used for argument in node.args.args[1:])
