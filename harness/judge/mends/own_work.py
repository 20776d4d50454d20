"""Compares code with the starter, since a mend earns marks only for the student's own work."""

import ast
from collections import Counter
from collections.abc import Collection, Sequence

from harness.source.nodes import find, shape


def is_mostly_ours(
    starter: Sequence[ast.stmt], own: Sequence[ast.stmt], mended: Sequence[ast.stmt]
) -> bool:
    """Whether the mend adds as much to the code as the student added to the starter."""
    given, written, final = (Counter(_parts(*each)) for each in (starter, own, mended))
    return (final - written).total() >= (written - given).total()


def brought_into_use(
    starter: Sequence[ast.stmt], unused: Sequence[ast.stmt], mended: Sequence[ast.stmt]
) -> list[ast.stmt]:
    """The student's own definitions that only the mended code reaches."""
    shapes = {shape([each]) for each in mended} - {shape([each]) for each in starter}
    return [each for each in unused if shape([each]) in shapes]


def is_from_starter(
    starter: Sequence[ast.stmt], own: Sequence[ast.stmt], lines: Collection[int]
) -> bool:
    """Whether a statement on one of these lines is the starter's, under whatever names."""
    given = {_form(node) for node in find(ast.stmt, *starter)}
    return any(_form(node) in given for node in find(ast.stmt, *own) if node.lineno in lines)


def _parts(*nodes: ast.AST) -> list[type]:
    return [type(part) for part in find(ast.AST, *nodes) if not isinstance(part, ast.expr_context)]


def _form(node: ast.stmt) -> tuple[type, ...]:
    """Without the statements inside it."""
    inside = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    return type(node), *_parts(*inside)
