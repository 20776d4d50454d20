"""Lists the edits to a file that a failing case could feel, likeliest first."""

import ast
import math
from collections.abc import Sequence, Set
from itertools import islice

from harness.judge.mends.edits import edits_on
from harness.judge.mends.parsed import Edit, Parsed
from harness.source.nodes import Function, last_line
from harness.source.parsing import parse

MOST_LISTED = 20_000  # several times what the budget can try
UNKNOWN = 0.4  # the suspicion on a line that the cases say nothing about
CRASH = 0.5  # the further suspicion on a line that raised an error
Traces = Sequence[Set[int]]  # for each case, the lines that it ran


def all_edits(text: str) -> list[Edit]:
    """Every edit to a file, likeliest first. `edit.apply(text)` gives the edited file."""
    return ranked_edits(text, [set(range(text.count("\n") + 2))], [], is_last=False)


def ranked_edits(
    text: str, failing: Traces, passing: Traces, *, is_last: bool, crashed: Set[int] = frozenset()
) -> list[Edit]:
    """An edit that `is_last` must put every case right, so they must all run its line.

    `crashed` are the lines on which errors were raised.
    """
    if not failing or (tree := parse(text)) is None:
        return []
    file = Parsed(text, tree)
    suspicion = _suspicion(file, failing, passing, len(failing) if is_last else 1)
    for line in crashed & suspicion.keys():
        suspicion[line] += CRASH
    edits = islice(edits_on(file, suspicion), MOST_LISTED)
    # Suspicion can outweigh two degrees of oddness, and so can rewriting 200 characters.
    return sorted(edits, key=lambda edit: edit.oddness + edit.size / 100 - 2 * suspicion[edit.line])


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
        elif not any(failing) or (failed and file.function[node] is None):
            found[node.lineno] = UNKNOWN  # it did not compile, or the file was loaded only once
        elif isinstance(node, Function) and isinstance(file.parent[node], ast.ClassDef):
            found[node.lineno] = 0  # a method that lacks `self` never starts
    return found


def _is_data(node: ast.stmt) -> bool:
    """A table of constants, which would take the whole budget."""
    parts = list(ast.walk(node)) if isinstance(node, ast.Assign) else []
    return sum(isinstance(part, ast.Constant) for part in parts) > max(12, len(parts) / 3)
