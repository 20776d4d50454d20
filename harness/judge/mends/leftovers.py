"""Finds what makes a mend one that no teacher would show, though it passes every case."""

import ast
from collections import Counter
from collections.abc import Iterator, Set

from harness.judge.mends.parsed import Parsed, blocks_of
from harness.judge.mends.scope import scopes
from harness.source.nodes import Definition, find, is_remark, last_line
from harness.source.parsing import parse


def leftovers(text: str, lines_run: Set[int]) -> Counter[str]:
    """Code that has no use. A mend may keep what the student left, but must add none."""
    if (tree := parse(text)) is None:
        return Counter()
    file = Parsed(text, tree)
    return Counter([*_never_run(file, lines_run), *_misused_variables(file)])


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


def _misused_variables(file: Parsed) -> Iterator[str]:
    for scope in scopes(file):
        names = find(ast.Name, scope.function or file.tree)
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        yield from ("is never read" for name in scope.assignments if name not in read)
    for node in file.nodes:
        match node:
            case ast.For(target, _, body):
                own = {name.id for name in find(ast.Name, target)}
                stored = (name for name in find(ast.Name, *body) if type(name.ctx) is ast.Store)
                yield from ("overwrites a loop's variable" for name in stored if name.id in own)
            case ast.Assign([one], other) | ast.Compare(one, _, [other]) | ast.IfExp(_, one, other):
                if file.of(one) == file.of(other):
                    yield "has the same on both sides"
