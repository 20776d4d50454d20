"""Lists the edits to a file that a failing case could feel, likeliest first."""

import ast
import math
import re
from collections.abc import Container, Sequence, Set
from itertools import islice

from harness.judge.mends.edits import edits_on
from harness.judge.mends.facts import facts_from
from harness.judge.mends.parsed import COMMON, RARE, Edit, Parsed
from harness.judge.mends.trials import Trials, lines_run
from harness.model.runs import Case
from harness.source.nodes import Function, last_line
from harness.source.parsing import parse

MOST_LISTED = 20_000  # several times what the budget can try
NO_EVIDENCE = 0.4  # the suspicion on a line that the cases say nothing about
CRASH = 0.5  # the further suspicion on a line that raised an error
Traces = Sequence[Set[int]]  # for each case, the lines that it ran


def all_edits(text: str) -> list[Edit]:
    """Every edit to a file, likeliest first. `edit.apply(text)` gives the edited file."""
    if (tree := parse(text)) is None:
        return []
    file = Parsed(text, tree)
    suspicion = _suspicion(file, [set(range(len(file.lines) + 1))], [], 1)
    return _likeliest_first(file, suspicion, is_first=True)


def ranked_edits(
    text: str,
    results: Trials,
    witnesses: Sequence[Case],
    right: Container[str],
    *,
    is_last: bool,
    is_first: bool = True,
) -> list[Edit]:
    """Those that could help a witness, outside the functions that are known to be `right`.

    An edit that `is_last` must put every case right, so they must all run its line. Unless
    it `is_first`, there is no time for a rare one.
    """
    if not witnesses or (tree := parse(text)) is None:
        return []
    file = Parsed(text, tree, facts_from(results))
    shown = {case: results[case] for case in witnesses}
    failing, passing = ([r.lines for r in results.values() if r.passed is s] for s in (False, True))
    suspicion = _suspicion(file, failing, passing, len(failing) if is_last else 1)
    felt = _suspicion(file, [lines_run(shown)], [], 1)
    settled = {top.lineno for top in tree.body if isinstance(top, Function) and top.name in right}
    suspicion = {
        line: suspicion[line] for line in suspicion if line in felt and line not in settled
    }
    for line in {each.crash for each in shown.values() if each.crash} & suspicion.keys():
        suspicion[line] += CRASH
    edits, first = _likeliest_first(file, suspicion, is_first), results[witnesses[0]]
    undefined = first.crash and re.fullmatch(r"name '(\w+)' is not defined", first.error.message)
    return [edit for edit in edits if not undefined or undefined[1] in _words(edit, text)]


def _likeliest_first(file: Parsed, suspicion: dict[int, float], is_first: bool) -> list[Edit]:
    """An edit that settles a clash of types is less odd, and one that brings a clash is left out.

    But a variable that is given a new value may change its type unseen. If the line uses one, an
    edit that `is_first` is kept, and comes last.
    """
    fitting, clashing = list[Edit](), list[Edit]()
    for edit in islice(edits_on(file, suspicion), MOST_LISTED):
        if edit.oddness >= RARE and not is_first and not file.has_clash(edit.line):
            continue
        added = file.clashes_added(edit)
        if added < 0 and edit.oddness > COMMON:
            edit = edit._replace(oddness=edit.oddness - 1)
        if added <= 0:
            fitting.append(edit)
        elif is_first and file.uses_a_reassigned_variable(edit.line):
            clashing.append(edit)

    def place(edit: Edit) -> float:
        """Suspicion can outweigh two degrees of oddness, and so can rewriting 200 characters."""
        return edit.oddness + edit.size / 100 - 2 * suspicion[edit.line]

    return sorted(fitting, key=place) + sorted(clashing, key=place)


def _words(edit: Edit, text: str) -> list[str]:
    """Those that it takes out or puts in."""
    return re.findall(r"\w+", " ".join(f"{text[a:b]} {new}" for a, b, new in edit.splices))


def _suspicion(file: Parsed, failing: Traces, passing: Traces, fewest: int) -> dict[int, float]:
    """From 0 to 1 for each statement's first line, by Ochiai's formula from fault localisation."""
    found = {0: NO_EVIDENCE}  # 0 stands for the file as a whole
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
            found[node.lineno] = NO_EVIDENCE  # it did not compile, or the file was loaded only once
        elif isinstance(node, Function) and isinstance(file.parent[node], ast.ClassDef):
            found[node.lineno] = 0  # a method that lacks `self` never starts
    return found


def _is_data(node: ast.stmt) -> bool:
    """A table of constants, which would take the whole budget."""
    parts = list(ast.walk(node)) if isinstance(node, ast.Assign) else []
    return sum(isinstance(part, ast.Constant) for part in parts) > max(12, len(parts) / 3)
