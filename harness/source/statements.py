"""Lists the statements that tests are meant to run, as coverage.py would."""

import ast
import re
from collections.abc import Iterable, Iterator

from harness.source.nodes import is_remark, last_line, name_of

_NO_COVER = re.compile(r"#\s*pragma[:\s]?\s*no\s*cover", re.IGNORECASE)


def to_cover(top: Iterable[ast.stmt], text: str) -> list[ast.stmt]:
    """At any depth, but for those that do nothing or are under a `# pragma: no cover`."""
    marked = {n for n, line in enumerate(text.split("\n"), 1) if _NO_COVER.search(line)}

    def is_marked(first: int, last: int) -> bool:
        return any(first <= line <= last for line in marked)

    def within(block: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
        for node in block:
            if is_remark(node) or _only_declares(node):
                continue
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            blocks = _blocks(node)
            if not is_marked(first, blocks[0][0].lineno - 1 if blocks else last_line(node)):
                yield node
            for inner in blocks:  # a mark on `else:` or `except:` is for that clause alone
                if not is_marked(first, inner[0].lineno - 1):
                    yield from within(inner)
                first = last_line(inner[-1]) + 1

    return list(within(top))


def _only_declares(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.AnnAssign(value=None):
            return True
    return isinstance(node, ast.If) and name_of(node.test) == "TYPE_CHECKING"


def _blocks(node: ast.stmt) -> list[list[ast.stmt]]:
    """In the order of the text."""
    clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    blocks = [getattr(clause, "body", []) for clause in clauses]
    blocks += [getattr(node, "orelse", []), getattr(node, "finalbody", [])]
    return [block for block in blocks if block]
