"""Mistakes in the order in which items come, and the edits that undo them."""

import ast
from collections.abc import Iterator

from harness.judge.mends.calls import BACKWARDS
from harness.judge.mends.parsed import LIKELY, POSSIBLE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import called

NOT_SORTED = Mistake(
    "not-sorted",
    "It relies on an order that a dictionary or a set does not have",
    "Neither a dictionary nor a set keeps its items sorted, so go through `sorted(items)`.",
    {"j = {}\nfor k in j:\n    f()": "j = {}\nfor k in sorted(j):\n    f()"},
)
REPEATS_KEPT = Mistake(
    "repeats-kept",
    "A value that is repeated counts more than once",
    "Sorting keeps equal items side by side, while a `set` holds each value once.",
    {"return sorted(xs)[1]": "return sorted(set(xs))[1]"},
)


def orders(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent, text = file.parent[node], file.of(node)
    match node:
        case ast.Call(ast.Attribute(whole, "append"), [item]):
            yield file.replace(
                node, f"{file.of(whole)}.insert(0, {file.of(item)})", BACKWARDS, POSSIBLE
            )
        case ast.Call(ast.Attribute(whole, "insert"), [ast.Constant(0) | ast.UnaryOp(), item]):
            yield file.replace(node, f"{file.of(whole)}.append({file.of(item)})", BACKWARDS, LIKELY)
        case ast.Call(ast.Name("sorted"), [items]):
            yield file.replace(items, f"set({file.of(items)})", REPEATS_KEPT, POSSIBLE)
    if file.is_looped_over(node):
        is_view = called(node) in ("items", "keys", "values")
        if is_view or text in file.dictionaries or type(file.type_of(node)) in (dict, set):
            yield file.replace(node, f"sorted({text})", NOT_SORTED, POSSIBLE)
    match parent:
        case ast.AugAssign(whole, ast.Add(), value) if value is node:
            if type(file.type_of(node)) in (str, list, tuple):
                first = f"{file.of(whole)} = {text} + {file.of(whole)}"
                yield file.replace(parent, first, BACKWARDS, POSSIBLE)
