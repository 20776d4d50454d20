"""Mistakes in what a condition tests, and the edits that undo them."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from harness.judge.mends.arithmetic import ONE_TOO_FAR, STOPS_SHORT
from harness.judge.mends.parsed import COMMON, LIKELY, NEEDED, POSSIBLE, Edit, Parsed, Splice
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, find, names_in, whole_number

EQUAL_SIDES = Mistake(
    "equal-values",
    "A comparison goes the wrong way when its sides are equal",
    "`<` and `<=` differ only when both sides are equal, as do `>` and `>=`, so try that by hand.",
    {"return ('é', (i)<(j))": "return ('é', (i)<=(j))", "j(i < 0, n <= i)": "j(i <= 0, n < i)"},
)
REVERSED = Mistake(
    "reversed-comparison",
    "A comparison is the wrong way round",
    "Say in words which side should be the larger, and then read the comparison aloud.",
    {"return (i  # a < b\n  < j)": "return (i  # a < b\n  > j)"},
)
TOO_NARROW = Mistake(
    "test-too-narrow",
    "A test misses some of the values that it should catch",
    "A value can be below, equal to or above another, so check what the test says of all three.",
    {"return n > 1": "return n != 1", "return n == 1": "return n >= 1", "j(n >= 2)": "j(n != 1)"},
)
TOO_WIDE = Mistake(
    "test-too-wide",
    "A test lets through values that it should not",
    "A value can be below, equal to or above another, so check what the test says of all three.",
    {"return n <= 1": "return n == 1", "return n < 2": "return n == 1"},
)
OPPOSITE = Mistake(
    "opposite-test",
    "True and false are the wrong way round",
    "Say in words when this should be true, and check the code on one case of each kind.",
    {
        "return [x for x in xs if j(x)]": "return [x for x in xs if not j(x)]",
        "return i == j": "return i != j",
        "return i, True": "return i, False",
    },
)
MEMBERSHIP = Mistake(
    "equal-or-in",
    "Being equal is confused with being inside",
    "`==` and `!=` compare two whole values, while `in` and `not in` look for one inside another.",
    {"return i != xs": "return i not in xs", "return i in j": "return i == j"},
)
IDENTITY = Mistake(
    "is-for-equal",
    "It tests for the same object, not for an equal value",
    "`is` asks whether two things are one object, so compare values with `==`.",
    {"return i is j": "return i == j"},
)
# For each operator, what may have been meant: first the likely, then the possible.
_INSTEAD: dict[type[ast.AST], tuple[dict[str, Mistake], dict[str, Mistake]]] = {
    ast.Lt: (
        {"<=": EQUAL_SIDES, ">": REVERSED, ">=": REVERSED},
        {"!=": TOO_NARROW, "==": TOO_WIDE},
    ),
    ast.Gt: (
        {">=": EQUAL_SIDES, "<": REVERSED, "<=": REVERSED},
        {"!=": TOO_NARROW, "==": TOO_WIDE},
    ),
    ast.LtE: ({"<": EQUAL_SIDES, ">=": REVERSED, ">": REVERSED}, {"==": TOO_WIDE}),
    ast.GtE: ({">": EQUAL_SIDES, "<=": REVERSED, "<": REVERSED}, {"==": TOO_WIDE}),
    ast.Eq: (
        {"!=": OPPOSITE, ">=": TOO_NARROW, "<=": TOO_NARROW},
        {">": TOO_NARROW, "<": TOO_NARROW, "in": MEMBERSHIP},
    ),
    ast.NotEq: ({"==": OPPOSITE}, {">": TOO_WIDE, "<": TOO_WIDE, "not in": MEMBERSHIP}),
    ast.Is: ({"==": IDENTITY, "is not": OPPOSITE}, {}),
    ast.IsNot: ({"!=": IDENTITY, "is": OPPOSITE}, {}),
    ast.In: ({"not in": OPPOSITE, "==": MEMBERSHIP}, {}),
    ast.NotIn: ({"in": OPPOSITE, "!=": MEMBERSHIP}, {}),
}


def comparisons(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Compare):
        return
    sides = [node.left, *node.comparators]
    bounds_a_loop = isinstance(file.parent[node], ast.While)
    for (left, right), operator in zip(pairwise(sides), node.ops, strict=True):
        is_count = whole_number(right) is not None and not isinstance(operator, ast.Eq | ast.NotEq)
        tiers = COMMON, LIKELY if is_count else POSSIBLE
        for oddness, others in zip(tiers, _INSTEAD[type(operator)], strict=True):
            for text, mistake in others.items():
                if mistake is EQUAL_SIDES and bounds_a_loop:
                    mistake = STOPS_SHORT if "=" in text else ONE_TOO_FAR
                if len(sides) == 2 or mistake is not REVERSED:  # nobody means `a > b < c`
                    yield file.between(left, right, text, mistake, oddness)
        # For a count, `>= 2` is `> 1` and `< 2` is `<= 1`, so the same may have been meant by them.
        if isinstance(operator, ast.GtE | ast.Lt) and (bound := whole_number(right)):
            text, mistake = ("!=", TOO_NARROW) if type(operator) is ast.GtE else ("==", TOO_WIDE)
            (sign,) = file.between(left, right, text, mistake, LIKELY).splices
            yield file.edit(node, mistake, LIKELY, sign, file.splice(right, str(bound - 1)))


def ties(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    """Every comparison with one variable sends an equal value the same wrong way."""
    changes: dict[tuple[str, bool], list[Splice]] = defaultdict(list)
    for node in (each for each in scope.nodes if isinstance(each, ast.Compare)):
        for sides, operator in zip(pairwise([node.left, *node.comparators]), node.ops, strict=True):
            for text, mistake in _INSTEAD[type(operator)][0].items():
                for side in sides if mistake is EQUAL_SIDES else ():
                    goes_below = (side is sides[0]) == (text in ("<=", ">"))
                    edit = file.between(*sides, text, mistake, COMMON)
                    changes[file.of(side), goes_below] += edit.splices
    for (name, _), splices in changes.items():
        if name in scope.variables and len(set(splices)) > 1:
            yield file.edit(function, EQUAL_SIDES, LIKELY, *splices)


def negations(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Constant(value=bool(value)):
            yield file.replace(node, str(not value), OPPOSITE, COMMON)
        case ast.UnaryOp(op=ast.Not()):
            yield file.replace(node, file.of(node.operand), OPPOSITE, LIKELY)
        case ast.IfExp():
            yield file.swap(node.body, node.orelse, OPPOSITE, LIKELY)
    if _is_test(file, node) and not isinstance(node, ast.Compare | ast.UnaryOp | ast.Constant):
        yield file.replace(node, f"not {file.atom(node)}", OPPOSITE, LIKELY)


AND_OR = Mistake(
    "and-or",
    "Two tests are joined in the wrong way",
    "`and` needs both sides to be true, while `or` is content with either.",
    {"return i < 0 and j < 0": "return i < 0 or j < 0"},
)
BARE_VALUE = Mistake(
    "or-without-comparison",
    "One side of a condition compares nothing",
    "`x == 1 or 2` means `(x == 1) or 2`, so each side needs a comparison of its own.",
    {
        "return i == 1 or 2": "return i == 1 or i == 2",
        "return i == 1 or 2 or 3": "return i in (1, 2, 3)",
        "return i and j % 2 == 0": "return i % 2 == 0 and j % 2 == 0",
        "return i != (1 or 2)": "return i not in (1, 2)",
    },
)
LATE_CHECK = Mistake(
    "check-comes-late",
    "A check comes after the step that it should protect",
    "Python tries the parts of a condition from left to right, so the check must come first.",
    {"return xs[0] > i and n > 0": "return n > 0 and xs[0] > i"},
)
EXTRA_TEST = Mistake(
    "extra-condition",
    "A condition has a part that should not be there",
    "For each part of a condition, find a case that needs it, and see what it does to the others.",
    {"return i > 0 and j > 0": "return j > 0", "return 0 < i < j": "return i < j"},
)


def extra_tests(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parts: list[ast.expr] = []
    match node:
        case ast.Compare(first, [_, _, *_], others):
            parts = [first, *others]
        case ast.IfExp():
            parts = [node.body, node.orelse]
        case ast.BoolOp():
            parts = node.values
    if len(parts) == 2:
        yield from (file.replace(node, file.of(kept), EXTRA_TEST, COMMON) for kept in parts)
    elif parts:
        yield file.edit(node, EXTRA_TEST, COMMON, (file.start(node), file.start(parts[1]), ""))
        yield file.edit(node, EXTRA_TEST, COMMON, (file.end(parts[-2]), file.end(node), ""))


def joined_tests(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [ast.BoolOp(values=values)]):
            yield _among(file, node, left, operator, values)
    if not isinstance(node, ast.BoolOp):
        return
    other = "or" if isinstance(node.op, ast.And) else "and"
    match node.values:
        case [ast.Compare(left, [ast.Eq() | ast.NotEq()], [first]) as test, *rest] if rest[1:]:
            if all(isinstance(each, ast.Constant) for each in rest):
                yield _among(file, node, left, test.ops[0], [first, *rest])
    if len(node.values) > 2:
        joints = (file.between(*pair, other, AND_OR, COMMON) for pair in pairwise(node.values))
        yield file.edit(node, AND_OR, COMMON, *(joint.splices[0] for joint in joints))
    for left, right in pairwise(node.values):
        yield file.between(left, right, other, AND_OR, COMMON)
        if isinstance(left, ast.Compare) and not isinstance(right, ast.Compare | ast.UnaryOp):
            asked = file.text[file.start(left) : file.start(left.comparators[-1])]
            yield file.replace(right, asked + file.of(right), BARE_VALUE, COMMON)
        if isinstance(right, ast.Compare) and file.is_read(left):
            subject = right.left.left if isinstance(right.left, ast.BinOp) else right.left
            asked = file.text[file.end(subject) : file.end(right)]
            yield file.replace(left, file.of(left) + asked, BARE_VALUE, COMMON)
    for pair in combinations(node.values[:4], 2):
        yield file.swap(*pair, LATE_CHECK, LIKELY)


def _among(
    file: Parsed, node: ast.expr, asked: ast.expr, operator: ast.cmpop, values: list[ast.expr]
) -> Edit:
    word = "in" if isinstance(operator, ast.Eq) else "not in"
    test = f"{file.of(asked)} {word} ({', '.join(map(file.of, values))})"
    return file.replace(node, test, BARE_VALUE, NEEDED)


EMPTY_INPUT = Mistake(
    "empty-input",
    "The empty case is not handled",
    "With no items there is no first or last one, and a loop never runs, so decide what is due.",
    {
        "return max(x for x in xs)": "return max((x for x in xs), default=0)",
        "if xs[0] > i:\n    return 0": "if not xs or xs[0] > i:\n    return 0",
        "def f(xs):\n    return xs[0]": "def f(xs):\n    if len(xs) == 0:\n        return 0\n"
        "    return xs[0]",
    },
)
PAST_THE_END = Mistake(
    "index-out-of-range",
    "An index goes past the end",
    "The last index is one less than the length, so check the largest that the code can reach.",
    {"while xs[i] < j:\n    i += 1": "while i < len(xs) and xs[i] < j:\n    i += 1"},
)
BEFORE_THE_START = Mistake(
    "before-the-first",
    "It looks at the item before the first",
    "When `i` is 0, `items[i - 1]` is the last item, so the first needs a test of its own.",
    {"if xs[i - 1] > j:\n    f()": "if i == 0 or xs[i - 1] > j:\n    f()"},
)
EMPTY_TEST = Mistake(
    "wrong-empty-test",
    "The test for being empty does not fit every input",
    '`[]`, `()`, `""`, `0` and `None` all differ, while `len` is 0 for anything that is empty.',
    {"return xs == []": "return len(xs) == 0"},
)
ZERO_IS_FALSE = Mistake(
    "zero-is-false",
    "Zero or an empty value is taken for None",
    "`0` and empty values are false too, so test for a missing value with `is None`.",
    {"if not i:\n    return j": "if i is None:\n    return j"},
)


def empty_tests(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [right]):
            is_sized = file.of(left) in scope.sequences and file.of(right) in ("None", "0")
            if is_sized or file.of(right) in ("[]", "()", '""', "''"):
                test = "== 0" if isinstance(operator, ast.Eq) else "> 0"
                yield file.replace(node, f"len({file.of(left)}) {test}", EMPTY_TEST, COMMON)
        case ast.Name() | ast.Attribute() if _is_test(file, node):
            yield file.replace(node, f"{file.of(node)} is not None", ZERO_IS_FALSE, POSSIBLE)
        case ast.Call(ast.Name("min" | "max" as function), [items], []):
            or_zero = f"{function}({file.of(items)}, default=0)"
            yield file.replace(node, or_zero, EMPTY_INPUT, POSSIBLE)
        case ast.UnaryOp(op=ast.Not()):
            yield file.replace(node, f"{file.of(node.operand)} is None", ZERO_IS_FALSE, POSSIBLE)
    if isinstance(node, ast.Compare) and isinstance(file.parent[node], ast.If | ast.While):
        text = file.of(node)
        for item in find(ast.Subscript, node):
            name, index = file.of(item.value), file.of(item.slice)
            if name not in scope.sequences:
                continue
            if names_in(item.slice) <= {"len", name}:
                yield file.replace(node, f"{name} and {text}", EMPTY_INPUT, POSSIBLE)
                yield file.replace(node, f"not {name} or {text}", EMPTY_INPUT, POSSIBLE)
            else:
                within, beyond = f"{index} < len({name})", f"{index} >= len({name})"
                # In an `if`, it is as a rule the loop around it that should stop sooner.
                is_usual = isinstance(file.parent[node], ast.While) or not file.loop_around(node)
                oddness = LIKELY if is_usual else POSSIBLE
                yield file.replace(node, f"{within} and {text}", PAST_THE_END, oddness)
                yield file.replace(node, f"{beyond} or {text}", PAST_THE_END, oddness + 1)
            match item.slice:
                case ast.BinOp(ast.Name(place), ast.Sub(), ast.Constant(1)):
                    for first in (f"{place} == 0 or", f"{place} > 0 and"):
                        yield file.replace(node, f"{first} {text}", BEFORE_THE_START, POSSIBLE)


def tested_for_empty(test: ast.expr) -> str:
    """The variable, if the test asks whether it is empty in one of the usual ways."""
    found = re.fullmatch(r"len\((\w+)\) == 0|not (\w+)|(\w+) == (?:\[]|\(\)|'')", ast.unparse(test))
    return "".join(found.groups("")) if found else ""


def _is_test(file: Parsed, node: ast.expr) -> bool:
    parent = file.parent[node]
    tests = [getattr(parent, "test", None), *getattr(parent, "ifs", ())]
    return node in tests or isinstance(parent, ast.BoolOp)
