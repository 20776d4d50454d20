"""Edits that put in a small expression made of the student's own variables and calls."""

import ast
from collections.abc import Iterator

from harness.judge.mends.names import siblings
from harness.judge.mends.parsed import POSSIBLE, RARE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import called, find, whole_number

MOST_BORROWED = 8  # of each kind, since every one is tried in many places
LONGEST = 30  # characters; anything longer is no slip

WRONG_VALUE = Mistake(
    "wrong-value",
    "A line uses the wrong value",
    "Say in words which value this line needs, and then print the one that it gets.",
    {
        "j[i][i] = 0\nreturn xs[0]": "j[i][i] = xs[i]\nreturn xs[0]",
        "return i < 0, xs[1]": "return i < xs[0], xs[1]",
        "for x in xs:\n    j(x)": "for x in xs:\n    j(x[1])",
        "return j.next(n), i": "return j.next(n), j.next(i)",
    },
)


def borrowed_edits(file: Parsed, scope: Scope) -> Iterator[Edit]:
    reads = [node for node in scope.nodes if isinstance(node, ast.expr) and _is_value(file, node)]
    values = _few(file, [node for node in reads if not isinstance(node, ast.Name)])
    calls = [node for node in file.nodes if isinstance(node, ast.Call)]
    steps = _few(file, [call.func for call in calls if _is_step(file, call)])
    for thing, _, method in [step.rpartition(".") for step in steps]:
        steps += [f"{thing}.{other}" for other in siblings(method)]
    numbers = [name for name in scope.variables if name not in scope.sequences][:MOST_BORROWED]
    for node in scope.nodes:
        parent = file.parent.get(node)
        if not isinstance(node, ast.expr) or isinstance(parent, ast.Attribute):
            continue
        text, others = file.of(node), list[str]()
        is_result = isinstance(parent, ast.Assign | ast.Return) and node is parent.value
        is_plain = isinstance(node, ast.Name | ast.Attribute) and node in reads
        if is_result and (is_plain or whole_number(node) is not None):
            others += values
        if is_result and whole_number(node) is not None:  # a base case that is one item
            near = [each.id for each in find(ast.Name, parent)]
            indices = [name for name in near or scope.parameters if name in numbers]
            others += [
                f"{items}[{index}]" for items in sorted(scope.sequences) for index in indices
            ]
        if is_plain and text not in scope.sequences:
            others += [f"{step}({text})" for step in steps]
            if isinstance(parent, ast.Subscript | ast.Call):
                others += [f"{text} {sign} {name}" for name in numbers for sign in "+-"]
        for other in _items(file, scope, node):
            yield file.replace(node, other, WRONG_VALUE, POSSIBLE)
        for other in others:
            yield file.replace(node, other, WRONG_VALUE, RARE)


def _items(file: Parsed, scope: Scope, node: ast.expr) -> list[str]:
    """An end of the input in place of a fixed number, or a part of an item in place of it all."""
    parent = file.parent[node]
    if isinstance(parent, ast.Compare) and whole_number(node) is not None:
        given = scope.given_sequences
        is_count = any(called(side) == "len" for side in ast.iter_child_nodes(parent))
        return [] if is_count else [f"{name}[{end}]" for name in given for end in (0, -1)]
    loops = (each for each in file.around(node) if isinstance(each, ast.For))
    targets = [file.of(loop.target) for loop in loops if called(loop.iter) != "range"]
    is_picked = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name)
    is_kept = isinstance(parent, ast.Call | ast.Assign | ast.Tuple | ast.List)
    if (is_picked or file.of(node) in targets) and is_kept and file.is_read(node):
        return [f"{file.of(node)}[{part}]" for part in (0, 1)]
    return []


def _is_value(file: Parsed, node: ast.AST) -> bool:
    return file.is_read(node) or isinstance(node, ast.Call)


def _is_step(file: Parsed, call: ast.Call) -> bool:
    """A call such as `ring.next(i)`, whose result is used."""
    is_used = not isinstance(file.parent[call], ast.Expr)
    return is_used and isinstance(call.func, ast.Attribute) and len(call.args) == 1


def _few(file: Parsed, nodes: list[ast.expr]) -> list[str]:
    texts = dict.fromkeys(file.of(node) for node in nodes)
    return [text for text in texts if len(text) <= LONGEST][:MOST_BORROWED]
