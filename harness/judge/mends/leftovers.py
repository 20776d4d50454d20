"""Finds what makes a mend one that no teacher would show, though it passes every case."""

import ast
from collections import Counter
from collections.abc import Iterator, Set

from harness.judge.mends.diff import changed_lines
from harness.judge.mends.parsed import Parsed, blocks_of
from harness.source.nodes import Definition, Function, find, is_remark, last_line, name_of
from harness.source.parsing import parse


def leftovers(text: str, lines_run: Set[int], original: str | None = None) -> Counter[str]:
    """Code that has no use. A mend may keep what the student left, but must add none.

    Right code can have a line that never runs, such as a base case that the cases cannot reach.
    So in an edit of `original`, only those count that come after a change in their function.
    """
    if (tree := parse(text)) is None:
        return Counter()
    file = Parsed(text, tree)
    if original is not None:
        functions = [node for node in file.nodes if isinstance(node, Function)]
        excused = set(range(len(file.lines)))
        for line in changed_lines(text, original):
            ends = [last_line(each) for each in functions if each.lineno <= line <= last_line(each)]
            excused -= {*range(line, min(ends, default=len(file.lines)) + 1)}
        lines_run = excused | lines_run
    return Counter([*_never_run(file, lines_run), *_misused_variables(file), *_never_read(file)])


def changes_a_table(text: str, original: str) -> bool:
    """Whether an edit of `original` is on a line that names a table which the code fills."""
    items = find(ast.Subscript, parse(text))
    tables = {name_of(each.value) for each in items if isinstance(each.ctx, ast.Store)}
    changed = changed_lines(text, original)
    used = (name_of(node) for node in find(ast.expr, parse(text)) if node.lineno in changed)
    return not (tables - {""}).isdisjoint(used)


def _never_run(file: Parsed, lines_run: Set[int]) -> Iterator[str]:
    """A whole block comes with its test, so that changing that test makes it a new one."""
    for owner in file.nodes:
        test = getattr(owner, "test", None) or getattr(owner, "iter", None)
        for block in blocks_of(owner):
            for node in block:
                if isinstance(node, Definition | ast.Global | ast.Nonlocal) or is_remark(node):
                    continue
                if lines_run.isdisjoint(range(node.lineno, last_line(node) + 1)):
                    guard = file.of(test) if test and node is block[0] else ""
                    yield f"never runs: {guard} {file.lines[node.lineno - 1].strip()}"


def _never_read(file: Parsed) -> Iterator[str]:
    """A table that is filled and never looked at, as when the look-up in a memo is deleted."""
    stores = [node for node in file.nodes if isinstance(node, ast.Subscript)]
    filled = {node.value for node in stores if isinstance(node.ctx, ast.Store)}
    others = (node for node in file.nodes if isinstance(node, ast.expr) and node not in filled)
    read = {file.of(node) for node in others if file.is_read(node)}
    tables = {file.of(node) for node in filled if not isinstance(node, ast.Subscript)}
    return (f"is never read: {table}" for table in tables - read)


def _misused_variables(file: Parsed) -> Iterator[str]:
    for node in file.nodes:
        match node:
            case ast.For(target, _, body):
                own = {name.id for name in find(ast.Name, target)}
                stored = (name for name in find(ast.Name, *body) if type(name.ctx) is ast.Store)
                yield from ("overwrites a loop's variable" for name in stored if name.id in own)
            case (
                ast.Assign([one], other)
                | ast.Compare(one, _, [other])
                | ast.IfExp(_, one, other)
                | ast.BinOp(one, ast.Sub(), other)
            ):
                if file.of(one) == file.of(other):
                    yield "has the same on both sides"
