"""Compares code with the starter, since a mend earns marks only for the student's own work."""

import ast
from collections import Counter
from collections.abc import Sequence

KEPT = 2 / 3  # of the starter's statements, for code to count as built on it


def is_mostly_ours(
    starter: Sequence[ast.stmt], own: Sequence[ast.stmt], mended: Sequence[ast.stmt]
) -> bool:
    """Whether the mend adds as much to the code as the student added to the starter."""
    given, written, final = (Counter(_parts(*each)) for each in (starter, own, mended))
    return (final - written).total() >= (written - given).total()


def keeps_starter(starter: Sequence[ast.stmt], own: Sequence[ast.stmt]) -> bool:
    """Whether most of the starter is still there, under whatever names."""
    given, written = _statements(starter), _statements(own)
    return bool(given) and (given & written).total() >= KEPT * given.total()


def _parts(*nodes: ast.AST) -> list[type]:
    every = (part for node in nodes for part in ast.walk(node))
    return [type(part) for part in every if not isinstance(part, ast.expr_context)]


def _statements(syntax: Sequence[ast.stmt]) -> Counter[tuple[type, ...]]:
    """The form of each statement, without those inside it, and without docstrings."""
    found: Counter[tuple[type, ...]] = Counter()
    for node in (node for statement in syntax for node in ast.walk(statement)):
        if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef | ast.ClassDef):
            inside = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
            found[type(node), *_parts(*inside)] += 1
    del found[ast.Expr, ast.Constant]
    return found
