"""Mistakes in finding an item's place in a list or a table, and the edits that undo them."""

import ast
from collections.abc import Iterator

from harness.judge.mends.arithmetic import OFF_BY_ONE
from harness.judge.mends.names import WRONG_VARIABLE
from harness.judge.mends.parsed import COMMON, LIKELY, POSSIBLE, Edit, Parsed, Splice
from harness.judge.mends.scope import Scope
from harness.judge.mends.sequences import ITEM_OR_INDEX
from harness.judge.mistake import Mistake
from harness.model.groups import grouped
from harness.source.nodes import called, find, whole_number

FIRST_MATCH = Mistake(
    "index-finds-first",
    "It finds an item's position by searching for its value",
    "`index` finds the first equal item, so for repeated items take the position from `enumerate`.",
    {"for x in xs:\n    j(xs.index(x))": "for k, x in enumerate(xs):\n    j(k)"},
)
SETS_ONLY_NAME = Mistake(
    "assigns-to-loop-variable",
    "It assigns to the loop's variable, which leaves the list as it was",
    "To change a list, assign to `items[i]`, since the loop's variable is only a name for an item.",
    {"for x in xs:\n    x = x + 1": "for k, x in enumerate(xs):\n    xs[k] = x + 1"},
)


def numbered_loops(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    loop, items = file.parent[node], file.of(node)
    if not isinstance(loop, ast.For | ast.comprehension) or node is not loop.iter:
        return
    if not (isinstance(loop.target, ast.Name) and file.is_read(node)):
        return
    item = loop.target.id
    place = next((name for name in ("i", "k") if name not in scope.known), "position")
    header = file.splice(loop.target, f"{place}, {item}"), file.splice(node, f"enumerate({items})")
    whole = loop if isinstance(loop, ast.For) else file.parent[loop]
    searches = [
        call for call in find(ast.Call, whole) if called(call) == "index" and call in file.parent
    ]
    stores = [each.targets[0] for each in find(ast.Assign, whole)]
    changes: dict[Mistake, list[Splice]] = {
        FIRST_MATCH: [
            file.splice(call, place)
            for call in searches
            if file.of(call) == f"{items}.index({item})"
        ],
        SETS_ONLY_NAME: [
            file.splice(name, f"{items}[{place}]") for name in stores if file.of(name) == item
        ],
    }
    for mistake, splices in changes.items():
        if splices:
            yield file.edit(node, mistake, COMMON, *header, *splices)


def picked_again(file: Parsed, scope: Scope, loop: ast.stmt) -> Iterator[Edit]:
    """In `for x in xs`, each `xs[x]` may stand for `x`, and each `xs[1]` for `x[1]`."""
    match loop:
        case ast.For(ast.Name(item), ast.Name(items), body):
            picks = [
                each
                for each in find(ast.Subscript, *body)
                if each in file.parent and file.is_read(each) and file.of(each.value) == items
            ]
            by_item = [file.splice(each, item) for each in picks if file.of(each.slice) == item]
            if by_item:
                yield file.edit(loop, ITEM_OR_INDEX, COMMON, *by_item)
            fixed = [each.value for each in picks if whole_number(each.slice) is not None]
            if len(fixed) > 1:
                renamed = (file.splice(each, item) for each in fixed)
                yield file.edit(loop, WRONG_VARIABLE, LIKELY, *renamed)
        case ast.For(_, ast.Call(ast.Name("range"), [*_, ast.Call(_, [ast.Name(items)])]), body):
            yield from _never_picked(file, loop, items)


def _never_picked(file: Parsed, loop: ast.For, items: str) -> Iterator[Edit]:
    """A line that uses several positions, and should use the items at them."""
    loops = [each for each in file.around(loop) if isinstance(each, ast.For)]
    places = {file.of(each.target) for each in loops if called(each.iter) == "range"}
    bare = [
        each
        for each in find(ast.Name, *loop.body)
        if each.id in places and each in file.parent
        if not any(isinstance(outer, ast.Subscript) for outer in file.around(each))
    ]
    for uses in grouped((file.line[each], each) for each in bare).values():
        if len(uses) > 1:
            picked = (file.splice(each, f"{items}[{each.id}]") for each in uses)
            yield file.edit(uses[0], ITEM_OR_INDEX, POSSIBLE, *picked)


NO_PLACE_YET = Mistake(
    "list-not-filled",
    "It stores at a position that the list does not have yet",
    "Assigning to `items[i]` never makes a list longer, so `append`, or fill the list first.",
    {
        "j = []\nj[i] = 1": "j = []\nj.append(1)",
        "j = []\nfor k in range(n):\n  j[k] += 1": "j = [0] * n\nfor k in range(n):\n  j[k] += 1",
    },
)


def unfilled_lists(file: Parsed, scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.Assign([ast.Subscript(items)]) | ast.AugAssign(ast.Subscript(items)):
            start = next(iter(scope.assignments.get(file.of(items), ())), None)
            if not start or file.of(start.value) != "[]":
                return
            if isinstance(node, ast.Assign):
                added = f"{file.of(items)}.append({file.of(node.value)})"
                yield file.replace(node, added, NO_PLACE_YET, COMMON)
            for count in _counts(file, scope):
                filled = file.splice(start.value, f"[0] * {count}")
                yield file.edit(node, NO_PLACE_YET, LIKELY, filled)


def _counts(file: Parsed, scope: Scope) -> list[str]:
    ranges = (
        node for node in scope.nodes if isinstance(node, ast.Call) and called(node) == "range"
    )
    counts = [file.atom(node.args[min(1, len(node.args) - 1)]) for node in ranges if node.args]
    return [
        *counts,
        *(f"len({name}{row})" for name in scope.given_sequences for row in ("", "[0]")),
    ]


ROWS_OR_COLUMNS = Mistake(
    "rows-or-columns",
    "A table's rows are confused with its columns",
    "`len(table)` counts the rows, and `len(table[0])` counts the columns.",
    {
        "for a in range(len(j)):\n  for b in j:\n    f()": "for a in range(len(j[0])):\n"
        "  for b in j:\n    f()",
        "return [[0 for a in range(i)] for b in range(j)]": "return [[0 for a in range(j)] "
        "for b in range(i)]",
        "return zip(xs)": "return zip(*xs)",
    },
)


def tables(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Call(ast.Name("zip"), [ast.Name(name) as rows]):
            yield file.replace(rows, f"*{name}", ROWS_OR_COLUMNS, COMMON)
        case ast.Call(ast.Name("len"), [ast.Name(name) as rows]) if name in scope.parameters:
            if (
                sum(
                    isinstance(each, ast.For | ast.While | ast.comprehension)
                    for each in scope.nodes
                )
                > 1
            ):
                yield file.replace(rows, f"{name}[0]", ROWS_OR_COLUMNS, POSSIBLE)
        case ast.Call(ast.Name("len"), [ast.Subscript(rows, ast.Constant(0)) as row]):
            yield file.replace(row, file.of(rows), ROWS_OR_COLUMNS, LIKELY)
        case ast.Call(ast.Name("range")) if outer := _range_around(file, node):
            yield file.swap(outer, node, ROWS_OR_COLUMNS, LIKELY)


def _range_around(file: Parsed, inner: ast.expr) -> ast.expr | None:
    """That of the loop around the one which goes through `inner`."""
    loops = [getattr(each, "generators", [each])[0] for each in file.around(inner)]
    ranges = [each.iter for each in loops if called(getattr(each, "iter", None)) == "range"]
    return next((each for each in ranges if each is not inner), None) if inner in ranges else None


OUTSIDE_BRACKETS = Mistake(
    "sum-outside-brackets",
    "A sum is done on the item where it is meant for the position",
    "`items[i + 1]` is the next item, while `items[i] + 1` is this item with 1 added.",
    {"return xs[i] + 1": "return xs[i + 1]"},
)


def neighbours(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.BinOp(
            ast.Subscript(items, ast.Name(place)), ast.Add() | ast.Sub() as sign, ast.Constant(1)
        ):
            beside = f"{file.of(items)}[{place} {'+' if isinstance(sign, ast.Add) else '-'} 1]"
            yield file.replace(node, beside, OUTSIDE_BRACKETS, LIKELY)
        case ast.Slice(None, ast.Name(place) as end):  # a sequence that is cut in two there
            for other in find(ast.Slice, file.statement(node)):
                if other in file.parent and other.lower and file.of(other.lower) == place:
                    for moved in (f"{place} + 1", f"{place} - 1"):
                        both = file.splice(end, moved), file.splice(other.lower, moved)
                        yield file.edit(node, OFF_BY_ONE, LIKELY, *both)
