"""Mistakes in giving variables their values, and the edits that undo them."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from harness.judge.mends.arithmetic import WRONG_NUMBER, instead_of
from harness.judge.mends.calls import IN_PLACE, THROWN_AWAY
from harness.judge.mends.names import NO_SELF
from harness.judge.mends.parsed import COMMON, LIKELY, NEEDED, POSSIBLE, Edit, Parsed, blocks_of
from harness.judge.mends.returns import results
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, assigned, called, find, last_line

COMPARES = Mistake(
    "compares-for-assigns",
    "A line compares where it should assign",
    "`==` only asks whether two values are equal, while `=` stores a value.",
    {"i == 0": "i = 0"},
)
BACK_TO_FRONT = Mistake(
    "assignment-reversed",
    "An assignment is back to front",
    "`a = b` changes `a`, on the left, and leaves `b` as it was.",
    {"i = j": "j = i"},
)
OVERWRITES = Mistake(
    "replaces-or-adds",
    "Replacing a value is confused with adding to it",
    "`=` forgets the old value, while `+=` builds on it.",
    {"i = j * 2": "i += j * 2", "i =+ 1": "i += 1", "i += j": "i = j", "j = {i: n}": "j[i] = n"},
)
LOST_IN_SWAP = Mistake(
    "swap-loses-value",
    "A value is overwritten while the next line still needs it",
    "After `a = b` the old `a` has gone, so a swap, or any step like it, must set both at once.",
    {
        "xs[i] = xs[j]\nxs[j] = xs[i]": "xs[i], xs[j] = xs[j], xs[i]",
        "i = j\nj = i + j": "i, j = j, i + j",
    },
)


def assignments(file: Parsed, scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    match node:
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield file.between(left, right, "=", COMPARES, NEEDED)
        case ast.Expr(ast.BinOp(left, _, right)) if file.is_read(left):
            sign = file.text[file.end(left) : file.start(right)].strip("() ")
            yield file.between(left, right, f"{sign}=", THROWN_AWAY, COMMON)
        case ast.Expr(value) if called(value) not in (*IN_PLACE, "print"):
            if scope.is_own_call(value):
                for name in scope.assignments:
                    yield file.replace(node, f"{name} += {file.of(node)}", THROWN_AWAY, LIKELY)
            for name, (first, *_) in scope.assignments.items():  # such as a second `input()`
                if file.of(first.value) == file.of(value):
                    yield file.replace(node, f"{name} = {file.of(node)}", THROWN_AWAY, COMMON)
            match value:
                case ast.Call(ast.Name("sorted"), [items], []):
                    yield file.replace(node, f"{file.atom(items)}.sort()", THROWN_AWAY, POSSIBLE)
                case ast.Call(ast.Attribute(ast.Subscript() | ast.Attribute() as place)):
                    kept = f"{file.of(place)} = {file.of(node)}"
                    yield file.replace(node, kept, THROWN_AWAY, LIKELY)
            for each in find(ast.Name, value):
                if each.id in scope.variables:
                    yield file.replace(node, f"{each.id} = {file.of(node)}", THROWN_AWAY, LIKELY)
        case ast.Assign([target], ast.UnaryOp(ast.UAdd(), value)):
            yield file.between(target, value, "+=", OVERWRITES, COMMON)
        case ast.Assign([ast.Name(table)], ast.Dict([ast.expr() as key], [value])):
            entry = f"{table}[{file.of(key)}] = {file.of(value)}"
            yield file.replace(node, entry, OVERWRITES, LIKELY)
        case ast.Assign([target], value):
            if file.is_read(value):
                yield file.swap(target, value, BACK_TO_FRONT, LIKELY)
            builds_on = file.of(target) in map(file.of, _reads(file, value))  # as `+=` would
            if scope.assigned.get(file.of(target)) != node.lineno and not builds_on:
                yield file.between(target, value, "+=", OVERWRITES, POSSIBLE)
        case ast.AugAssign(target, operator, value):
            yield file.between(target, value, "=", OVERWRITES, POSSIBLE)
            if file.of(target) == file.of(value):
                yield file.replace(value, "1", WRONG_NUMBER, LIKELY)
            for text, mistake, oddness in instead_of(operator):
                yield file.between(target, value, f"{text}=", mistake, oddness)
    for pair in (pair for block in blocks_of(node) for pair in pairwise(block)):
        match pair:
            case ast.Assign([a], b) as first, ast.Assign([c], d) as second:
                one, other = file.of(a), file.of(c)
                if one != other and one in (file.of(each) for each in _reads(file, d)):
                    both = f"{one}, {other} = {file.of(b)}, {file.of(d)}"
                    oddness = COMMON if file.is_read(b) else POSSIBLE
                    at_once = file.start(first), file.end(second), both
                    yield file.edit(first, LOST_IN_SWAP, oddness, at_once)


def _reads(file: Parsed, node: ast.expr) -> list[ast.expr]:
    return [each for each in find(ast.expr, node) if each in file.parent and file.is_read(each)]


NOT_SET = Mistake(
    "used-before-set",
    "A variable is used before it has a value",
    "A function must give its variable a value on every way that leads to the line that uses it.",
    {"def f(x):\n if x:\n  y = x\n return y": "def f(x):\n y = 0\n if x:\n  y = x\n return y"},
)
NOT_DECLARED = Mistake(
    "outer-variable",
    "It assigns to an outer variable without saying so",
    "Assigning inside a function makes a new variable, unless it is `global` or `nonlocal`.",
    {"n = 0\ndef f():\n    n += 1": "n = 0\ndef f():\n    global n\n    n += 1"},
)
SHARED_DEFAULT = Mistake(
    "shared-default",
    "A default value is shared between calls",
    "A default such as `[]` is made only once, so it keeps whatever earlier calls put in it.",
    {"def f(x=[]):\n  return x": "def f(x=None):\n  if x is None:\n    x = []\n  return x"},
)


def declarations(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    arguments = function.args.args
    if isinstance(file.parent[function], ast.ClassDef) and "self" not in scope.assigned:
        start = file.text.index("(", file.start(function)) + 1
        yield file.edit(
            function, NO_SELF, COMMON, (start, start, "self, " if arguments else "self")
        )
    word = "nonlocal" if file.function[file.parent[function]] else "global"
    for name, uses in scope.uses.items():
        is_set = any(isinstance(use.ctx, ast.Store) for use in uses)
        is_function = any(map(file.is_called, uses))
        if is_set and name in scope.known and name not in scope.assigned and not is_function:
            yield file.edit(
                function, NOT_DECLARED, COMMON, file.put_first(function, f"{word} {name}")
            )
            if outer := assigned(file.tree.body).get(name):
                own = file.put_first(function, f"{name} = {file.of(outer)}")
                yield file.edit(function, NOT_SET, LIKELY, own)
    for name, (first, *_) in scope.assignments.items():
        block = file.parent[first]
        is_used_later = isinstance(block, ast.stmt) and scope.uses[name][-1].lineno > last_line(
            block
        )
        if is_used_later and name not in scope.parameters:
            for value in results(file, scope):
                if value not in scope.assigned or value in scope.parameters:
                    start_value = file.put_first(function, f"{name} = {value}")
                    yield file.edit(function, NOT_SET, POSSIBLE, start_value)
    for argument, default in zip(arguments[::-1], function.args.defaults[::-1], strict=False):
        if isinstance(default, ast.List | ast.Dict | ast.Call):
            fresh = f"{file.indent_step}{argument.arg} = {file.of(default)}"
            test = file.put_first(function, f"if {argument.arg} is None:", fresh)
            yield file.edit(function, SHARED_DEFAULT, COMMON, file.splice(default, "None"), test)
