"""Mistakes with lists and their items, and the edits that undo them."""

import ast
from collections.abc import Iterator
from itertools import combinations, pairwise

from harness.judge.mends.arithmetic import LOOP_START, SWAPPED, WRONG_POSITION
from harness.judge.mends.calls import BACKWARDS
from harness.judge.mends.parsed import COMMON, LIKELY, NEEDED, POSSIBLE, RARE, Edit, Parsed
from harness.judge.mends.ranges import DIRECTION, WRONG_SIDE
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, called, find, name_of, names_in, whole_number

WHOLE_FOR_PART = Mistake(
    "whole-for-part",
    "It compares a whole item where one part of it should decide",
    "Tuples and lists are compared by their first parts, so pick out the part that matters.",
    {"return i > j": "return i[1] > j[1]", "j(max(xs))": "j(max(xs, key=lambda item: item[1]))"},
)
PART_FOR_WHOLE = Mistake(
    "part-for-whole",
    "It keeps one part of a value where the whole is needed",
    "Print the value here, and check whether the later lines need all of it or just a part.",
    {
        "return xs[1:]": "return xs",
        "top = xs[0][1]\nif i[1] > top:\n    top = i[1]": "top = xs[0]\nif i[1] > top[1]:\n"
        "    top = i",
    },
)
ITEM_OR_INDEX = Mistake(
    "item-or-position",
    "An item is confused with its position",
    "`for x in items` gives each item, while `for i in range(len(items))` gives each position.",
    {
        "j(xs[i])": "j(i)",
        "return i, j": "return xs[i], j",
        "return max(xs)": "return xs.index(max(xs))",
        "for k in range(len(xs)):\n  j(k, k)": "for k in range(len(xs)):\n  j(xs[k], xs[k])",
        "for k in xs:\n    j(xs[k])": "for k in range(len(xs)):\n    j(xs[k])",
        "for k in range(len(xs)):\n    j(k)": "for k in xs:\n    j(k)",
    },
)
ITEM_OR_LIST = Mistake(
    "item-or-list",
    "One item is confused with a list of items",
    "`+` and `extend` join two lists, while `append` adds one item.",
    {
        "return xs + i": "return xs + [i]",
        "xs.append([i])": "xs.append(i)",
        "xs += (i, j)": "xs += ((i, j),)",
        "return xs[i]": "return xs[:i]",
    },
)
LIST_OR_LENGTH = Mistake(
    "list-or-length",
    "A list is confused with its length",
    "`len` turns a list into a number, and `range` turns a number into something to loop over.",
    {
        "return xs > 1": "return len(xs) > 1",
        "return max(xs)": "return max(xs, key=len)",
        "for k in len(xs):\n    j(k)": "for k in range(len(xs)):\n    j(k)",
        "return len(range(xs))": "return range(len(xs))",
    },
)
NOT_A_LIST = Mistake(
    "iterator-for-list",
    "An iterator is used as if it were a list",
    "`map`, `filter`, `zip` and `reversed` give their items only once, unless put in a `list`.",
    {"return len(filter(j, xs))": "return len(list(filter(j, xs)))"},
)


def items(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent, text = file.parent[node], file.of(node)
    match node:
        case ast.Subscript(_, ast.Constant(0)) if called(parent) == "len":
            pass  # that is a table's width, which has an edit with a better name
        case ast.Subscript(whole, index, ast.Load()):
            yield file.replace(node, file.of(whole), PART_FOR_WHOLE, POSSIBLE)
            if not isinstance(index, ast.Slice) and whole_number(index) is None:
                oddness = LIKELY if called(parent) == "pop" else RARE
                yield file.replace_operand(node, file.of(index), ITEM_OR_INDEX, oddness)
        case ast.List([item]) | ast.Tuple([item]):
            yield file.replace_operand(node, file.of(item), ITEM_OR_LIST, POSSIBLE)
        case ast.Call(ast.Name("len"), [ast.Call(ast.Name("range"), [whole])]):
            yield file.replace(node, f"range(len({file.of(whole)}))", LIST_OR_LENGTH, NEEDED)
        case ast.Call() if called(node) in ("min", "max", "sorted", "sort"):
            if len(node.args) < 2 and "key=" not in text:
                key = ", " * bool(node.args or node.keywords) + "key=lambda item: item[1]"
                yield file.replace(node, f"{text[:-1]}{key})", WHOLE_FOR_PART, POSSIBLE)
                by_length = key.replace("lambda item: item[1]", "len")
                yield file.replace(node, f"{text[:-1]}{by_length})", LIST_OR_LENGTH, POSSIBLE)
        case ast.Call(ast.Name("reversed"), [whole]) if type(parent) in (ast.Compare, ast.Return):
            yield file.replace(node, f"{file.atom(whole)}[::-1]", NOT_A_LIST, COMMON)
        case ast.Call(ast.Name("map" | "filter" | "zip" | "reversed")):
            if not isinstance(parent, ast.For | ast.comprehension):
                yield file.replace(node, f"list({text})", NOT_A_LIST, LIKELY)
        case ast.Compare(left, _, [right]):
            yield from _compared_parts(file, node, [left, right])
    is_joined = isinstance(getattr(parent, "op", None), ast.Add) or called(parent) == "extend"
    if is_joined and isinstance(node, ast.List | ast.Tuple) and node.elts:
        yield file.replace(node, f"[{text}]", ITEM_OR_LIST, LIKELY)
        yield file.replace(node, f"({text},)", ITEM_OR_LIST, LIKELY)
    match node:
        case ast.Call(ast.Name("min" | "max"), [ast.Name(name)], []):
            yield file.replace(node, f"{name}.index({text})", ITEM_OR_INDEX, POSSIBLE)
        case ast.Subscript(_, ast.Name() as count) if isinstance(parent, ast.Return):
            yield file.replace(count, f":{file.of(count)}", ITEM_OR_LIST, POSSIBLE)
    if not file.is_read(node):
        return
    if isinstance(getattr(parent, "op", None), ast.Add) and not _adds_a_number(parent):
        yield file.replace(node, f"[{text}]", ITEM_OR_LIST, POSSIBLE)
        yield file.replace(node, f"({text},)", ITEM_OR_LIST, POSSIBLE)
    if isinstance(parent, ast.Return) and scope.recursive_calls:
        yield file.replace(node, f"[{text}]", ITEM_OR_LIST, POSSIBLE)
    if called(parent) == "range" and text in scope.variables:
        oddness = COMMON if text in scope.sequences else POSSIBLE
        yield file.replace(node, f"len({text})", LIST_OR_LENGTH, oddness)
    if isinstance(parent, ast.Compare | ast.BinOp | ast.Return) and text in scope.sequences:
        yield file.replace(node, f"len({text})", LIST_OR_LENGTH, POSSIBLE)
    if isinstance(node, ast.Name) and scope.may_be_a_number(file, node):
        for sequence in sorted(scope.sequences):
            picked = f"{sequence}[{text}]"
            is_index = isinstance(parent, ast.Subscript) and file.of(parent) == picked
            is_beside = isinstance(parent, ast.Compare) and f"{sequence}[" in file.of(parent)
            is_known = (picked in file.text or is_beside) and not is_index
            yield file.replace(node, picked, ITEM_OR_INDEX, POSSIBLE if is_known else RARE)
            if isinstance(parent, ast.Return | ast.Assign):
                yield file.replace(node, f"{sequence}.index({text})", ITEM_OR_INDEX, RARE)


def _adds_a_number(node: ast.AST) -> bool:
    return any(whole_number(each) is not None for each in ast.iter_child_nodes(node))


def _compared_parts(file: Parsed, node: ast.Compare, sides: list[ast.expr]) -> Iterator[Edit]:
    if not all(isinstance(side, ast.Name | ast.Subscript) for side in sides):
        return
    indices = [side.slice for side in sides if isinstance(side, ast.Subscript)]
    numbers = [whole_number(index) for index in indices]
    for number in (0, 1):
        ends = [(file.end(side), file.end(side), f"[{number}]") for side in sides]
        yield file.edit(node, WHOLE_FOR_PART, LIKELY, *ends)
        for end in ends:
            yield file.edit(node, WHOLE_FOR_PART, LIKELY if number in numbers else POSSIBLE, end)
        if numbers == [1 - number] * 2:
            both = (file.splice(index, str(number)) for index in indices)
            yield file.edit(node, WRONG_POSITION, LIKELY, *both)


def kept_parts(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    """A variable that holds what items are compared by, and should hold the item."""
    for name, assignments in scope.assignments.items():
        parts = [each.value for each in assignments if isinstance(each.value, ast.Subscript)]
        parts = [part for part in parts if whole_number(part.slice) is not None]
        indices = {file.of(part.slice) for part in parts}
        compared = [use for use in scope.uses[name] if isinstance(file.parent[use], ast.Compare)]
        if len(indices) == 1 and compared:
            wholes = [file.splice(part, file.of(part.value)) for part in parts]
            picked = [file.splice(use, f"{name}[{min(indices)}]") for use in compared]
            yield file.edit(function, PART_FOR_WHOLE, LIKELY, *wholes, *picked)


WRONG_TYPE = Mistake(
    "wrong-type",
    "A value is of the wrong type",
    'Values that look alike can differ, as `[1]` and `(1,)` do, or `1`, `"1"` and `True`.',
    {"j = ()": "j = []", "return xs": "return tuple(xs)", "return i": "return bool(i)"},
)
WRONG_SLICE = Mistake(
    "wrong-slice",
    "A slice takes the wrong side",
    "`items[:i]` is all that comes before position `i`, and `items[i:]` is the rest.",
    {
        "return xs[-2:]": "return xs[:2]",
        "return xs[:j]": "return xs[-j:]",
        "return range(n)[:i]": "return range(n)[i:]",
    },
)
WRONG_ITEMS = Mistake(
    "wrong-items",
    "A list in the code has an item too many or too few",
    "Check each item that you typed against what the task asks for.",
    {"return (25, 10, 5)": "return (10, 5)"},
)


def literals(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Tuple([], ast.Load()):
            yield file.replace(node, "[]", WRONG_TYPE, LIKELY)
        case ast.List([], ast.Load()):
            yield file.replace(node, "()", WRONG_TYPE, POSSIBLE)
            yield file.replace(node, "[0]", WRONG_ITEMS, POSSIBLE)
            if isinstance(owner := file.parent[node], ast.Assign):
                for other in _fitting_starts(file, scope, file.of(owner.targets[0])):
                    yield file.replace(node, other, WRONG_TYPE, POSSIBLE)
        case ast.Dict(keys=[]):
            yield file.replace(node, "set()", WRONG_TYPE, POSSIBLE)
        case ast.List([ast.Tuple([]) | ast.List([]) | ast.Constant()], ast.Load()):
            yield file.replace(node, "[]", WRONG_ITEMS, POSSIBLE)
        case ast.Tuple(listed) | ast.List(listed):
            if len(listed) > 2 and all(isinstance(item, ast.Constant) for item in listed):
                spans = [(file.start(one), file.start(after)) for one, after in pairwise(listed)]
                for span in (*spans, (file.end(listed[-2]), file.end(listed[-1]))):
                    yield file.edit(node, WRONG_ITEMS, COMMON, (*span, ""))
            if len(listed) <= 4:  # a longer one is data
                yield from (file.swap(*pair, SWAPPED, LIKELY) for pair in combinations(listed, 2))
        case ast.Subscript(ast.Subscript(_, row), column) if not isinstance(column, ast.Slice):
            yield file.swap(row, column, SWAPPED, LIKELY)
        case ast.Slice(lower=ast.expr() as bound, upper=None, step=None):
            if isinstance(bound, ast.BinOp) and whole_number(bound.right) == 1:
                yield file.replace(node, f":{file.of(bound.left)}", WRONG_SIDE, POSSIBLE)
            if file.of(bound) == "1":
                yield file.replace(node, "1:-1", WRONG_SLICE, POSSIBLE)
            yield file.replace(node, f":{file.of(bound)}", WRONG_SLICE, POSSIBLE)
            if isinstance(bound, ast.UnaryOp):  # the last few, where the first few are due
                yield file.replace(node, f":{file.of(bound.operand)}", WRONG_SLICE, POSSIBLE)
        case ast.Slice(lower=None, upper=ast.expr() as bound, step=None):
            yield file.replace(node, f"{file.of(bound)}:", WRONG_SLICE, POSSIBLE)
            if not isinstance(bound, ast.UnaryOp):
                yield file.replace(node, f"-{file.atom(bound)}:", WRONG_SLICE, POSSIBLE)


def _fitting_starts(file: Parsed, scope: Scope, name: str) -> Iterator[str]:
    """What else a variable that starts as `[]` is used as."""
    uses = [file.parent[use] for use in scope.uses.get(name, ())]
    if any(isinstance(use, ast.Subscript) and not file.is_read(use) for use in uses):
        yield "{}"
    if any(isinstance(use, ast.AugAssign | ast.BinOp) for use in uses):
        yield from ('""', "0")


CHANGED_IN_LOOP = Mistake(
    "changed-while-looping",
    "The list changes while the loop walks it",
    "A `for` loop goes by position, so it skips or repeats items if the list shrinks or grows.",
    {
        "for x in xs:\n    xs.remove(x)": "for x in list(xs):\n    xs.remove(x)",
        "for k in range(n):\n    del xs[k]": "for k in reversed(range(n)):\n    del xs[k]",
    },
)


def resizes(loop: ast.For) -> list[ast.stmt]:
    """The statements in a loop that add to what it goes through, or take from it."""
    walked = loop.iter
    if isinstance(walked, ast.Call) and called(walked) == "enumerate" and walked.args:
        walked = walked.args[0]
    changes: list[tuple[ast.stmt, ast.expr]] = [
        (statement, each.func.value)
        for statement in find(ast.stmt, *loop.body)
        if isinstance(statement, ast.Expr | ast.Assign)
        for each in find(ast.Call, statement)
        if isinstance(each.func, ast.Attribute)
        and called(each) in ("remove", "pop", "append", "insert", "extend", "add", "discard")
    ]
    changes += [(s, item.value) for s in find(ast.Delete, loop) for item in find(ast.Subscript, s)]
    return [statement for statement, owner in changes if ast.dump(owner) == ast.dump(walked)]


def shrinks_what_it_walks(loop: ast.For, block: list[ast.stmt]) -> bool:
    """Whether the block takes an item from a list that the loop goes through, or indexes."""
    own = names_in(loop.target)
    items = (each for each in find(ast.Subscript, loop) if name_of(each.slice) in own)
    walked = {name_of(loop.iter), *(name_of(each.value) for each in items)} - {""}
    methods = (each for each in find(ast.Attribute, *block) if each.attr in ("pop", "remove"))
    deleted = find(ast.Subscript, *find(ast.Delete, *block))
    owners = [*(each.value for each in methods), *(each.value for each in deleted)]
    return not walked.isdisjoint(map(name_of, owners))


def loops_over(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    loop, text = file.parent[node], file.of(node)
    if not isinstance(loop, ast.For | ast.comprehension) or node is not loop.iter:
        return
    if isinstance(loop, ast.For) and resizes(loop):
        yield file.replace(node, f"list({text})", CHANGED_IN_LOOP, COMMON)
    if called(node) != "reversed":
        shrinks = isinstance(loop, ast.For) and shrinks_what_it_walks(loop, loop.body)
        mistake = CHANGED_IN_LOOP if shrinks else DIRECTION
        yield file.replace(node, f"reversed({text})", mistake, LIKELY)
    match node:
        case ast.Call(ast.Name("reversed"), [forwards]):
            yield file.replace(node, file.of(forwards), DIRECTION, COMMON)
        case ast.Call(ast.Name("len")):
            yield file.replace(node, f"range({text})", LIST_OR_LENGTH, NEEDED)
        case ast.Call(ast.Name("range"), [*_, ast.Call(ast.Name("len"), [whole])]):
            yield file.replace(node, file.of(whole), ITEM_OR_INDEX, POSSIBLE)
        case ast.Name() | ast.Attribute() if isinstance(loop.target, ast.Tuple):
            yield file.replace(node, f"enumerate({text})", ITEM_OR_INDEX, LIKELY)
        case ast.Name() | ast.Attribute():
            yield file.replace(node, f"range(len({text}))", ITEM_OR_INDEX, POSSIBLE)
            yield file.replace(node, f"range({text})", LIST_OR_LENGTH, POSSIBLE)
            yield file.replace(node, f"{text}[1:]", LOOP_START, POSSIBLE)


SHARED_ROWS = Mistake(
    "shared-rows",
    "Every row of a table is the same list",
    "`[row] * n` repeats one list, so a change to any row shows in all of them.",
    {"return [[0] * n] * j": "return [[0] * n for _ in range(j)]"},
)
NOT_COPIED = Mistake(
    "not-copied",
    "A list is shared where it should be copied",
    "Assigning or passing a list does not copy it, so a change under one name shows under both.",
    {
        "j.append(xs)": "j.append(xs.copy())",
        "return dict.fromkeys(xs, [])": "return {key: [] for key in xs}",
    },
)
CHANGES_ARGUMENT = Mistake(
    "changes-argument",
    "It changes what it was given",
    "An argument belongs to the caller and may not be a list, so make a list of your own from it.",
    {"def f(xs):\n    xs.pop()": "def f(xs):\n    xs = list(xs)\n    xs.pop()"},
)


def copies(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent, text = file.parent[node], file.of(node)
    match node:
        case (
            ast.BinOp(left=ast.List(elts=[row]), op=ast.Mult(), right=count)
            | ast.BinOp(left=count, op=ast.Mult(), right=ast.List(elts=[row]))
        ) if not isinstance(row, ast.Constant):
            rows = f"[{file.of(row)} for _ in range({file.of(count)})]"
            yield file.replace(node, rows, SHARED_ROWS, COMMON)
        case ast.Call(ast.Attribute(attr="fromkeys"), [keys, ast.List() as row]):
            rows = f"{{key: {file.of(row)} for key in {file.of(keys)}}}"
            yield file.replace(node, rows, NOT_COPIED, COMMON)
    is_passed = isinstance(parent, ast.Call) and called(parent) not in ("len", "range", "remove")
    is_listed = text in scope.sequences
    if file.is_read(node) and (is_passed or isinstance(parent, ast.Assign | ast.Return)):
        yield file.replace(node, f"{text}.copy()", NOT_COPIED, LIKELY if is_listed else RARE)
    is_zipped = called(parent) == "append" and "zip(" in file.text
    if file.is_read(node) and (is_zipped or (isinstance(parent, ast.Assign) and is_listed)):
        yield file.replace(node, f"list({text})", WRONG_TYPE, POSSIBLE)
    is_slice = isinstance(getattr(node, "slice", None), ast.Slice)
    is_result = isinstance(parent, ast.Return) or (isinstance(parent, ast.Assign) and is_slice)
    if is_result and (file.is_read(node) or isinstance(node, ast.Call | ast.BinOp)):
        oddness = POSSIBLE if is_listed else RARE
        yield file.replace(node, f"{file.atom(node)}[::-1]", BACKWARDS, oddness)
        for kind in ("list", "tuple") if is_listed else ("list", "tuple", "bool", "int", "str"):
            yield file.replace(node, f"{kind}({text})", WRONG_TYPE, oddness)


def own_lists(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    for name in scope.parameters:
        uses = [file.parent[use] for use in scope.uses.get(name, ())]
        stores = any(isinstance(getattr(use, "ctx", None), ast.Store | ast.Del) for use in uses)
        if stores or any(
            hasattr(list, m := name_of(use)) and not hasattr(tuple, m) for use in uses
        ):
            copy = file.put_first(function, f"{name} = list({name})")
            yield file.edit(function, CHANGES_ARGUMENT, LIKELY, copy)
