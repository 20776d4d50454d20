"""Mistakes in numbers and sums, and the edits that undo them."""

import ast
from collections.abc import Iterator

from harness.judge.mends.parsed import COMMON, LIKELY, POSSIBLE, RARE, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, called, find, names_in, whole_number

WRONG_OPERATOR = Mistake(
    "wrong-operator",
    "A calculation uses the wrong operator",
    "Work the line out by hand for a small case, and compare that with the value that you need.",
    {"return f'{i - j}!'": "return f'{i + j}!'", "i -= j": "i += j"},
)
DIVISION = Mistake(
    "wrong-division",
    "It uses the wrong kind of division",
    "`/` gives a float, `//` gives the whole part, and `%` gives the remainder.",
    {"return n / 2": "return n // 2", "j(n / 2 == 0, i / 2 == 0)": "j(n % 2 == 0, i % 2 == 0)"},
)
BRACKETS = Mistake(
    "missing-brackets",
    "A calculation is done in the wrong order",
    "`*`, `/` and `%` are done before `+` and `-`, unless brackets say otherwise.",
    {"return i + j // 2": "return (i + j) // 2"},
)
EXTRA_TERM = Mistake(
    "extra-term",
    "A calculation has a part that should not be there",
    "Say what each part of the calculation stands for, and whether it is already counted.",
    {"return i + j": "return i"},
)
SWAPPED = Mistake(
    "swapped-values",
    "Two values are in each other's places",
    "Order matters here, so check which value should come first.",
    {"return i - j": "return j - i", "return xs[i][j]": "return xs[j][i]"},
)
# For each operator, what may have been meant: first the likely, then the possible.
_INSTEAD: dict[type[ast.AST], tuple[tuple[str, ...], tuple[str, ...]]] = {
    ast.Add: (("-",), ("*",)),
    ast.Sub: (("+",), ()),
    ast.Mult: ((), ("+", "//", "/")),
    ast.Div: (("//",), ("*", "%")),
    ast.FloorDiv: (("/",), ("%", "*")),
    ast.Mod: (("//",), ()),
    ast.Pow: (("*",), ()),
    ast.BitXor: (("**",), ("|", "&")),
    ast.BitAnd: (("|", "and"), ()),
    ast.BitOr: (("&", "or"), ()),
    ast.LShift: ((">>",), ()),
    ast.RShift: (("<<",), ()),
}


def instead_of(operator: ast.operator) -> Iterator[tuple[str, Mistake, int]]:
    likely, possible = _INSTEAD.get(type(operator), ((), ()))
    divides = isinstance(operator, ast.Div | ast.FloorDiv | ast.Mod)
    for text in (*likely, *possible):
        mistake = DIVISION if divides and text != "*" else WRONG_OPERATOR
        yield text, mistake, COMMON if text in likely else POSSIBLE


def operators(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.BinOp):
        return
    left, right, number = node.left, node.right, whole_number(node.right)
    is_offset = _is_sum(node) and (number or 0) > 1  # the number is likelier to be wrong
    is_remainder = isinstance(node.op, ast.Div | ast.FloorDiv) and _is_compared_with_0(file, node)
    if is_remainder:
        yield file.between(left, right, "%", DIVISION, LIKELY)
    for text, mistake, oddness in instead_of(node.op):
        if file.of(right) not in ("1", "0.5") or text not in ("*", "/", "//", "**"):  # not `* 1`
            yield file.between(left, right, text, mistake, POSSIBLE if is_offset else oddness)
    if number == 1 and _is_sum(node):
        change = 1 if isinstance(node.op, ast.Sub) else -1
        yield file.replace(node, file.of(left), _by_one(file, node, change), COMMON)
    for kept in (left, right):
        if not isinstance(kept, ast.Constant):
            yield file.replace(node, file.of(kept), EXTRA_TERM, POSSIBLE)
    commutes = isinstance(node.op, ast.Mult) or (
        isinstance(node.op, ast.Add) and number is not None
    )
    if not commutes:
        yield file.swap(left, right, SWAPPED, LIKELY if number is None else POSSIBLE)
    if isinstance(right, ast.BinOp):
        yield _bracketed(file, left, right.left)
    if isinstance(left, ast.BinOp):
        yield _bracketed(file, left.right, right)


def _is_compared_with_0(file: Parsed, node: ast.expr) -> bool:
    return 0 in map(whole_number, getattr(file.parent[node], "comparators", ()))


def _bracketed(file: Parsed, first: ast.expr, last: ast.expr) -> Edit:
    start, end = file.start(first), file.end(last)
    divisor = whole_number(getattr(file.parent[last], "right", None))
    oddness = COMMON if _is_sum(file.parent[first]) and divisor == 2 else POSSIBLE  # as in a mean
    return file.edit(first, BRACKETS, oddness, (start, start, "("), (end, end, ")"))


OFF_BY_ONE = Mistake(
    "off-by-one",
    "A value is off by one",
    "Count by hand on the smallest case, remembering that positions start at 0.",
    {"return i - 1": "return i", "return xs[i % n]": "return xs[(i + 1) % n]"},
)
STOPS_SHORT = Mistake(
    "loop-stops-short",
    "The loop stops one short",
    "Write down the last value that the loop needs, remembering that `range` stops before its end.",
    {"return range(n - 1)": "return range(n)", "while i < n:\n  i += 1": "while i <= n:\n  i += 1"},
)
ONE_TOO_FAR = Mistake(
    "loop-goes-too-far",
    "The loop goes one step too far",
    "Follow the last turn of the loop by hand, and see what it reaches.",
    {"return range(n)": "return range(n - 1)"},
)
LOOP_START = Mistake(
    "loop-starts-wrong",
    "The loop starts in the wrong place",
    "Write down the first value that the loop needs, remembering that `range(n)` starts at 0.",
    {"return range(1, n)": "return range(0, n)", "return range(n)": "return range(1, n + 1)"},
)
WRONG_POSITION = Mistake(
    "wrong-position",
    "It looks at the wrong position",
    "The first item is `[0]`, the second is `[1]`, and the last is `[-1]`.",
    {
        "return xs[1]": "return xs[0]",
        "return xs[-i]": "return xs[-i - 1]",
        "return i[0] < j[0]": "return i[1] < j[1]",
    },
)
WRONG_START = Mistake(
    "wrong-start-value",
    "A variable starts with the wrong value",
    "A variable must start with the value that is right before any item has been seen.",
    {"best = 0": 'best = float("inf")', "total = 1": "total = 0"},
)
WRONG_NUMBER = Mistake(
    "wrong-number",
    "A number in the code is wrong",
    "Check each number that you typed against what the task asks for.",
    {"return i > 5": "return i > 0"},
)


def _by_one(file: Parsed, node: ast.expr, change: int) -> Mistake:
    """What it was, if adding `change` to the node puts it right."""
    parent = file.parent[node]
    if not isinstance(parent, ast.Call) or called(parent) != "range" or node in parent.args[2:]:
        return OFF_BY_ONE
    if node in parent.args[:1] and len(parent.args) > 1:
        return LOOP_START
    step = whole_number(parent.args[2]) if len(parent.args) > 2 else None
    return STOPS_SHORT if change * (step or 1) > 0 else ONE_TOO_FAR


def constants(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    number, parent = whole_number(node), file.parent[node]
    if isinstance(node, ast.Constant) and node.value in ("inf", "-inf"):
        other_way = file.of(node).replace("inf", "-inf").replace("--", "")
        yield file.replace(node, other_way, WRONG_START, COMMON)
    if number is None or whole_number(parent) is not None:
        return
    starts = isinstance(parent, ast.Assign) and file.loop_around(node) is None
    counts = isinstance(parent, ast.AugAssign) and number == 1  # which is seldom the mistake
    is_added = _is_sum(parent) and node is getattr(parent, "right", None)
    is_factor = isinstance(getattr(parent, "op", None), ast.Mult | ast.Div | ast.FloorDiv)
    for other in dict.fromkeys((number + 1, number - 1, 0, 1, -number)):
        is_near = abs(other - number) == 1
        mistake = _by_one(file, node, other - number) if is_near else WRONG_NUMBER
        if isinstance(parent, ast.Subscript):
            mistake = WRONG_POSITION
        elif isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.Eq | ast.NotEq):
            mistake = WRONG_NUMBER
        if not (is_added and other <= 0) and not (is_factor and other in (0, 1)):  # not `+ 0`
            oddness = RARE if counts else LIKELY if is_near else POSSIBLE
            yield file.replace(node, str(other), WRONG_START if starts else mistake, oddness)
    given = scope.given_sequences
    for name in given if isinstance(getattr(parent, "op", None), ast.Div) else ():  # as in a mean
        yield file.replace(node, f"len({name})", WRONG_NUMBER, POSSIBLE)
    if isinstance(parent, ast.Assign):  # where a search for the best starts
        yield file.replace(node, 'float("inf")', WRONG_START, POSSIBLE)
        yield file.replace(node, 'float("-inf")', WRONG_START, POSSIBLE)
        for name in given if starts else ():
            yield file.replace(node, f"{name}[0]", WRONG_START, POSSIBLE)


WRONG_SIGN = Mistake(
    "wrong-sign",
    "A value has the wrong sign",
    "Work out by hand whether this value should be positive or negative.",
    {"return -i": "return i", "return i - j": "return abs(i - j)"},
)
TOO_LOW = Mistake(
    "no-lower-limit",
    "A value can fall lower than makes sense",
    "Try the smallest inputs, and see how low the calculation can go.",
    {"return i - j": "return max(0, i - j)"},
)
NOT_WRAPPED = Mistake(
    "not-wrapped",
    "A position does not wrap round",
    "After the last position comes the first again, which is what `%` gives.",
    {"return xs[i + 1]": "return xs[(i + 1) % n]", "return xs[i:]": "i %= len(xs)\nreturn xs[i:]"},
)


def values(file: Parsed, scope: Scope, node: ast.expr) -> Iterator[Edit]:
    parent = file.parent[node]
    if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not):
        mistake = WRONG_POSITION if isinstance(parent, ast.Subscript) else WRONG_SIGN
        yield file.replace(node, file.of(node.operand), mistake, LIKELY)
        if mistake is WRONG_POSITION and whole_number(node) is None:
            yield file.replace(node, f"{file.of(node)} - 1", mistake, LIKELY)
    if _is_sum(parent) or not scope.may_be_a_number(file, node):
        return  # a sum is edited as a whole
    is_index = isinstance(parent, ast.Subscript | ast.Slice) or called(parent) == "range"
    is_result = isinstance(parent, ast.Return | ast.Assign)
    for change in (1, -1):
        oddness = LIKELY if is_index or is_result else POSSIBLE
        mistake = _by_one(file, node, change)
        yield file.replace_operand(node, plus(file, node, change), mistake, oddness)
    if not is_index:
        yield file.replace(node, f"-{file.atom(node)}", WRONG_SIGN, POSSIBLE if is_result else RARE)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        yield file.replace(node, f"abs({file.of(node)})", WRONG_SIGN, RARE)
    if is_result and isinstance(node, ast.BinOp):
        for least in (0, 1):
            yield file.replace(node, f"max({least}, {file.of(node)})", TOO_LOW, RARE)
    if _is_sum(node) or isinstance(parent, ast.Subscript):
        for length in _lengths(file, scope, parent):
            oddness = POSSIBLE if _is_sum(node) else RARE
            yield file.replace_operand(node, f"{file.atom(node)} % {length}", NOT_WRAPPED, oddness)


def wrapped_arguments(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    """A number that a sequence is cut at, and which may be more than its length."""
    numbers = {*scope.parameters} - scope.sequences
    for statement in function.body:
        for cut in find(ast.Subscript, statement):
            is_slice = isinstance(cut.slice, ast.Slice) and cut in file.parent
            for name in sorted(names_in(cut.slice) & numbers) if is_slice else ():
                wrapped = file.put_before(statement, f"{name} %= len({file.of(cut.value)})")
                yield file.edit(statement, NOT_WRAPPED, POSSIBLE, wrapped)


def _lengths(file: Parsed, scope: Scope, parent: ast.AST) -> list[str]:
    """What an index might have to wrap round at."""
    found = []
    for node in scope.nodes:
        match node:
            case ast.BinOp(op=ast.Mod()):
                found.append(file.atom(node.right))
            case ast.Assign(targets=[target]) if called(node.value) == "len":
                found.append(file.of(target))
    if isinstance(parent, ast.Subscript):
        found.append(f"len({file.of(parent.value)})")
    for node in file.nodes:  # and those that every method can see
        if isinstance(node, ast.Attribute) and file.of(node).startswith("self."):
            use = file.parent[node]
            is_repeated = isinstance(getattr(use, "op", None), ast.Mult)
            if called(use) == "len" or isinstance(use, ast.Subscript) or is_repeated:
                found.append(f"len({file.of(node)})")
            elif isinstance(use, ast.Assign) and called(use.value) == "len":
                found.append(file.of(node))
    found += [f"len({name})" for name in sorted(scope.sequences)]
    return list(dict.fromkeys(found))[:5]  # the nearest few


def _is_sum(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def plus(file: Parsed, node: ast.expr, amount: int) -> str:
    """The text of `node + amount`, as a person would write it."""
    if (number := whole_number(node)) is not None:
        return str(number + amount)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        last = whole_number(node.right)
        if last is not None:
            amount += last if isinstance(node.op, ast.Add) else -last
            node = node.left
    text = file.of(node) if isinstance(node, ast.BinOp) else file.atom(node)
    return f"{text} {'+' if amount > 0 else '-'} {abs(amount)}" if amount else text
