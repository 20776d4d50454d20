"""Tells the student's own work, for which a mend earns marks, from the starter's and the mend's."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from harness.judge.mends.parsed import Parsed, spliced
from harness.source.functions import positional
from harness.source.nodes import called, find, shape
from harness.source.parsing import parse


def is_mostly_ours(
    starter: Sequence[ast.stmt], own: Sequence[ast.stmt], mended: Sequence[ast.stmt]
) -> bool:
    """Whether the mend adds as much to the code as the student added to the starter."""
    given, written, final = (Counter(_parts(*each)) for each in (starter, own, mended))
    return (final - written).total() >= (written - given).total()


def shortcuts(original: str, mended: str, functions: Collection[str]) -> Iterator[str]:
    """Files in which a call or slice that the mend brings in is all that a function does.

    If one passes, then the mend is the solution, as `s.lower()` is where that was the task.
    """
    old, new = parse(original), parse(mended)
    if old is None or new is None:
        return
    file, known = Parsed(mended, new), {*map(_operation, find(ast.expr, old)), ""}
    for node in file.nodes:
        function = file.function[node]
        if not function or function.name not in functions or _operation(node) in known:
            continue
        assert isinstance(node, ast.Call | ast.Subscript)
        if (operand := _operand(node)) and file.starts_line(function.body[0]):
            before = mended[file.start(node) : file.start(operand)]
            after = mended[file.end(operand) : file.end(node)]
            for each in positional(function):
                at_once = file.put_first(function, f"return {before}{each.arg}{after}")
                yield spliced(mended, [at_once])


def _operation(node: ast.AST) -> str:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        return "step" if node.slice.step else ""
    return called(node)


def _operand(node: ast.Call | ast.Subscript) -> ast.expr | None:
    """The `x` of `x[::-1]`, `x.lower()`, `len(x)` or `"".join(x)`."""
    match node:
        case ast.Subscript(operand):
            return operand
        case ast.Call(ast.Attribute(operand)) if not isinstance(operand, ast.Constant):
            return operand
    return next(iter(getattr(node, "args", ())), None)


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
