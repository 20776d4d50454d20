"""Tells the student's own work, for which a mend earns marks, from the starter's and the mend's."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import product

from harness.judge.mends.parsed import Parsed, spliced
from harness.source.functions import positional
from harness.source.nodes import Function, called, find, shape
from harness.source.parsing import parse


def is_mostly_ours(
    starter: Sequence[ast.stmt], own: Sequence[ast.stmt], mended: Sequence[ast.stmt]
) -> bool:
    """Whether the mend adds as much to the code as the student added to the starter."""
    given, written, final = (Counter(_parts(*each)) for each in (starter, own, mended))
    return (final - written).total() >= (written - given).total()


def shortcuts(
    original: str, mended: str, functions: Collection[str], reverses: bool
) -> Iterator[str]:
    """Files in which a function does only what the mend brings in, to an argument or its items.

    If one passes, then the mend is the solution, as `s.lower()` is where that was the task.
    """
    old, new = parse(original), parse(mended)
    if old is None or new is None:
        return
    file, known = Parsed(mended, new), {*map(_operation, find(ast.expr, old)), ""}
    for function in (node for node in file.nodes if isinstance(node, Function)):
        if function.name not in functions or not file.starts_line(function.body[0]):
            continue
        forms = [("", "[::-1]")] * reverses  # each is what comes before a value, and after it
        for node in find(ast.expr, function):
            if node in file.parent and _operation(node) not in known and (part := _operand(node)):
                before = mended[file.start(node) : file.start(part)]
                forms.append((before, mended[file.end(part) : file.end(node)]))
        for (before, after), each in product(forms, positional(function)):
            for result in (before + each.arg + after, f"[{before}x{after} for x in {each.arg}]"):
                yield spliced(mended, [file.put_first(function, f"return {result}")])


def _operation(node: ast.AST) -> str:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        return "step" if node.slice.step else ""
    return called(node)


def _operand(node: ast.expr) -> ast.expr | None:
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
