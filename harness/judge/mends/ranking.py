"""Lists the edits to a file that a failing case could feel, likeliest first."""

import ast
import math
from collections.abc import Iterator, Sequence, Set
from itertools import islice

from harness.judge.mends.borrowed import borrowed_edits
from harness.judge.mends.expressions import expression_edits
from harness.judge.mends.names import name_edits
from harness.judge.mends.parsed import Edit, Parsed
from harness.judge.mends.scope import scopes
from harness.judge.mends.statements import statement_edits
from harness.source.nodes import Function, is_remark, last_line
from harness.source.parsing import parse

MOST_LISTED = 20_000  # several times what the budget can try
UNKNOWN = 0.4  # the suspicion on a line that the cases say nothing about
Traces = Sequence[Set[int]]  # for each case, the lines that it ran


def all_edits(text: str) -> list[Edit]:
    """Every edit to a file, likeliest first. `edit.apply(text)` gives the edited file."""
    return ranked_edits(text, [set(range(text.count("\n") + 2))], [], is_last=False)


def ranked_edits(text: str, failing: Traces, passing: Traces, *, is_last: bool) -> list[Edit]:
    """An edit that `is_last` must put every case right, so they must all run its line."""
    if not failing or (tree := parse(text)) is None:
        return []
    file = Parsed(text, tree)
    suspicion = _suspicion(file, failing, passing, len(failing) if is_last else 1)
    edits = [
        edit for edit in islice(_edits(file, suspicion), MOST_LISTED) if edit.line in suspicion
    ]
    # Suspicion can outweigh two degrees of oddness, and so can rewriting 200 characters.
    return sorted(edits, key=lambda edit: edit.oddness + edit.size / 100 - 2 * suspicion[edit.line])


def _edits(file: Parsed, suspicion: dict[int, float]) -> Iterator[Edit]:
    for scope in scopes(file):
        function = scope.function
        if function is None or (function.lineno in suspicion and not _is_stub(function)):
            yield from name_edits(file, scope)
            yield from statement_edits(file, scope)
            yield from expression_edits(file, scope)
            yield from borrowed_edits(file, scope)


def _is_stub(function: Function) -> bool:
    """Whether it is yet to be written, so that an edit would be writing it."""
    return all(
        is_remark(each)
        or isinstance(each, ast.Pass | ast.Raise)
        or (isinstance(each, ast.Return) and isinstance(each.value, ast.Constant | None))
        for each in function.body
    )


def _suspicion(file: Parsed, failing: Traces, passing: Traces, fewest: int) -> dict[int, float]:
    """From 0 to 1 for each statement's first line, by Ochiai's formula from fault localisation."""
    found = {0: UNKNOWN}  # 0 stands for the file as a whole
    for node in file.nodes:
        if not isinstance(node, ast.stmt) or _is_data(node):
            continue
        first = node.body[0].lineno if isinstance(node, Function) else node.lineno
        lines = range(first, last_line(node) + 1)
        failed, passed = (
            sum(not trace.isdisjoint(lines) for trace in traces) for traces in (failing, passing)
        )
        if failed >= fewest:
            found[node.lineno] = failed / math.sqrt(len(failing) * (failed + passed))
        elif not any(failing) or (failed and file.function(node) is None):
            found[node.lineno] = UNKNOWN  # it did not compile, or the file was loaded only once
        elif isinstance(node, Function) and isinstance(file.parent[node], ast.ClassDef):
            found[node.lineno] = 0  # a method that lacks `self` never starts
    return found


def _is_data(node: ast.stmt) -> bool:
    """A table of constants, which would take the whole budget."""
    parts = list(ast.walk(node)) if isinstance(node, ast.Assign) else []
    return sum(isinstance(part, ast.Constant) for part in parts) > max(12, len(parts) / 3)
