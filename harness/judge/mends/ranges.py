"""Mistakes in which numbers a `range` goes through, and the edits that undo them."""

import ast
from collections.abc import Iterator

from harness.judge.mends.arithmetic import LOOP_START, plus
from harness.judge.mends.parsed import COMMON, LIKELY, POSSIBLE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import called, whole_number

DIRECTION = Mistake(
    "loop-direction",
    "The loop goes in the wrong direction",
    "Print the loop's values in turn, remembering that `range` counts down only with a step of -1.",
    {
        "return range(1, n)": "return range(n - 1, 0, -1)",
        "return range(n - 1, -1, -1)": "return range(0, n)",
        "return range(n, 0)": "return range(n, 0, -1)",
    },
)
TOO_MANY = Mistake(
    "more-than-there-are",
    "It tries to take more items than there are",
    "The number that is asked for can be larger than the length, so stop when the items run out.",
    {"return range(i)": "return range(min(i, len(xs)))"},
)
WRONG_SIDE = Mistake(
    "looks-the-wrong-way",
    "It looks at the items after this one, where those before it should decide",
    "The items before position `i` are `items[:i]`, and those after it are `items[i + 1:]`.",
    {"return range(i + 1, n)": "return range(i)", "return xs[i + 1:]": "return xs[:i]"},
)
BOTH_WAYS = Mistake(
    "inner-loop-from-start",
    "The inner loop goes back over items that the outer one has dealt with",
    "To meet each pair once, start the inner loop just after the outer loop's position.",
    {
        "for a in range(n):\n  for b in range(n):\n    f()": "for a in range(n):\n"
        "  for b in range(a + 1, n):\n    f()"
    },
)


def ranges(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Call) or called(node) != "range" or not 1 <= len(node.args) <= 3:
        return
    bounds = [file.of(each) for each in node.args]
    outer = file.loop_around(file.parent[node]) if file.is_looped_over(node) else None
    if isinstance(outer, ast.For) and called(outer.iter) == "range" and len(bounds) < 3:
        later = f"range({file.of(outer.target)} + 1, {bounds[-1]})"
        yield file.replace(node, later, BOTH_WAYS, LIKELY)
    if len(bounds) == 1:
        yield file.replace(node, f"range(1, {bounds[0]})", LOOP_START, LIKELY)
        yield file.replace(node, f"range(1, {plus(file, node.args[0], 1)})", LOOP_START, LIKELY)
        inner = f"range(1, {plus(file, node.args[0], -1)})"
        yield file.replace(node, inner, LOOP_START, POSSIBLE)
        for name in scope.given_sequences if bounds[0] in scope.parameters else ():
            at_most = f"range(min({bounds[0]}, len({name})))"
            yield file.replace(node, at_most, TOO_MANY, POSSIBLE)
        return
    step = whole_number(node.args[2]) if len(bounds) == 3 else 1
    if step in (1, -1):
        first, stop = (plus(file, bound, -step) for bound in (node.args[1], node.args[0]))
        backwards = f"{first}, {stop}" + ", -1" * (step == 1)
        yield file.replace(node, f"range({backwards})", DIRECTION, COMMON)
        shifted = ", ".join([stop, first, *bounds[2:]])
        yield file.replace(node, f"range({shifted})", LOOP_START, POSSIBLE)
    match node.args:
        case [ast.BinOp(ast.Name(place), ast.Add(), ast.Constant(1)), _]:
            yield file.replace(node, f"range({place})", WRONG_SIDE, POSSIBLE)
    if len(bounds) == 2:
        yield file.replace(node, f"range({', '.join(bounds)}, -1)", DIRECTION, LIKELY)
