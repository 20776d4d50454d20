"""Writes the source that draws one number.

A value is drawn only where something shows that it is meant. On others the model may merely
misbehave, and a right student would be failed for not doing the same.
"""

import ast
import math
import re
from collections.abc import Sequence
from typing import Any

from harness.commands.scaffold.clues import Clues
from harness.commands.scaffold.code import FunctionCode
from harness.commands.scaffold.source import call
from harness.commands.scaffold.starter import last_name
from harness.model.evidence import spread
from harness.source.nodes import called, find, names_in

# What a word in a parameter's name implies.
RANGES = {
    "month": (1, 12),
    "day": (1, 28),
    "hour": (0, 23),
    "minute|second": (0, 59),
    "percent|percentage|score|mark": (0, 100),
    "probability|prob": (0, 1),
    "radix|base": (2, 16),
    "digit": (0, 9),
}
ANY_SIGN = "[abcxyz]|value|number|num|celsius|fahrenheit|temp|temperature"
NEVER_NEGATIVE = "(price|cost|height|length|count|score|mark|age|profit|time|duration)s?"
NEVER_ZERO = "(coin|denomination|weight|wt|size|capacity|capacitie|dim|dimension)s?"
SAYS_POSITIVE = r"(?<!non-)(?<!non )\bpositive|natural number"
SAYS_NOT_NEGATIVE = rf"(non|not|never|no)[- ]?(be )?negative|unsigned|{SAYS_POSITIVE}"
DIVIDING = (ast.Mod, ast.FloorDiv, ast.RShift, ast.BitAnd)
MANY_SHOWN = 8  # items in the doctests, from which what they all are counts as a rule
MOST_NEAR = 12  # constants in one draw, so that it can be read
# The tops of ranges.
SMALL, ITEMS, WIDE, LARGE, MANY_DIGITS = 25, 50, 100, 2500, 100_000


def number(clues: Clues, is_real: bool, given: Sequence[Any], is_item: bool) -> str:
    """`given` are the values that the doctests have in its place."""
    given = [each for each in given if type(each) in (int, float) and math.isfinite(each)]
    if is_item and len(given) >= MANY_SHOWN and set(given) == {0, 1}:
        return "rng.randint(0, 1)"
    own = [each for each in clues.constants() if not isinstance(each, str)]
    own = [each if is_real else math.floor(each) for each in own]
    own = [each for each in own if abs(each) > 2 or each % 1]  # small ones come up anyway
    if usual := _usual_range(clues, [*given, *clues.bounds]):
        least, most = usual
    else:
        top = max(own, default=0)
        past = min(100, 2 * top) if top < 100 else 2 * top  # it may be a percentage
        shown = min(max(given, default=0), WIDE if is_item else MANY_DIGITS)
        most = ITEMS if is_item else WIDE if is_real else _most(clues)
        least = _least_item(clues, given) if is_item else _least(clues, given, most)
        least = math.floor(min([least, *(2 * each for each in clues.bounds if each < -2)]))
        least = 0 if is_real and least == 1 else least
        most = math.ceil(max(most, past, shown))
    near = spread(sorted({each for each in own if least <= each <= most}), MOST_NEAR)
    return call("real" if is_real else "integer", least, most, near=near)


def _usual_range(clues: Clues, seen: Sequence[float]) -> tuple[int, int] | None:
    """What its name implies, unless the model is there to check that."""
    code = clues.code
    if clues.is_in(*code.guards) or code.is_predicate or code.says("power|exponent|area"):
        return None
    ranges = (each for pattern, each in RANGES.items() if clues.is_called(pattern))
    return next(((a, b) for a, b in ranges if all(a <= each <= b for each in seen)), None)


def _repeats(code: FunctionCode) -> bool:
    nodes = find(ast.AST, *code.trees)
    loops = any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes)
    return loops or code.function.name in map(called, nodes)


def _divisions(code: FunctionCode) -> list[ast.AST]:
    nodes = find(ast.AST, *code.trees)
    return [node for node in nodes if isinstance(getattr(node, "op", None), DIVIDING)]


def _most(clues: Clues) -> int:
    """Digits and primes need large numbers. Fibonacci by plain recursion needs small ones."""
    code, divisions = clues.code, _divisions(clues.code)
    if code.is_method:
        return SMALL if code.function.name == "__init__" else ITEMS
    if any(last_name(p.annotation) not in ("int", "float", "str", "bool") for p in code.parameters):
        return ITEMS
    if clues.is_called("exponent|exp|power"):
        return WIDE
    if _takes_apart(clues):
        return MANY_DIGITS
    if clues.is_in(*divisions) or code.is_predicate:
        return LARGE
    return WIDE if divisions or code.says("prime") or not _repeats(code) else SMALL


def _least(clues: Clues, given: Sequence[float], most: int) -> int:
    code = clues.code
    if clues.refuses_negatives:
        return -3
    is_formula = not (_repeats(code) or _divisions(code) or find(ast.Pow, *code.trees))
    is_free = is_formula and not clues.bounds and clues.is_called(ANY_SIGN)  # as in max(a, b)
    may_be_signed = (is_free or code.says(r"\bnegative")) and not code.says(SAYS_NOT_NEGATIVE)
    if may_be_signed or _is_signed(clues, given):
        return -most
    if 0 in given or any(bound <= 2 for bound in clues.bounds):  # it has thought of 0
        return 0
    is_size = clues.is_called(NEVER_ZERO) or (code.function.name, clues.name) == ("__init__", "n")
    return 1 if is_size or code.says(SAYS_POSITIVE) or len(given) > 2 else 0


def _is_signed(clues: Clues, given: Sequence[float]) -> bool:
    is_about_sign = re.search(r"positive|negative|sign(um)?\b", clues.code.function.name)
    return bool(is_about_sign) or clues.expects_negatives or min(given, default=0) < 0


def _takes_apart(clues: Clues) -> bool:
    """Whether the model works on its digits or its bits."""
    for node in find(ast.BinOp, *clues.code.trees):
        is_digit = isinstance(node.op, ast.Mod) and clues.code.number(node.right) == 10
        if node.left in clues.uses and (is_digit or isinstance(node.op, ast.BitAnd | ast.RShift)):
            return True
    return clues.is_given_to("str", "bin")


def _least_item(clues: Clues, given: Sequence[float]) -> int:
    code = clues.code
    if clues.refuses_negatives:
        return -1
    tests = clues.comparisons(*code.trees)
    if _is_signed(clues, given) or any(bound == 0 and test(-1) != test(1) for test, bound in tests):
        return -ITEMS
    is_positive = clues.is_called(NEVER_ZERO) or code.says(SAYS_POSITIVE)
    if is_positive and 0 not in given and 0 not in clues.bounds:
        return 1
    is_said = clues.is_called(NEVER_NEGATIVE) or code.says(SAYS_NOT_NEGATIVE)
    return 0 if is_said or len(given) >= MANY_SHOWN or _is_an_amount(clues) else -ITEMS


def _is_an_amount(clues: Clues) -> bool:
    """Whether items index or size a table, are taken apart, or are spent until none is left."""
    code = clues.code
    places = [node.slice for node in find(ast.Subscript, *code.trees)]
    lengths = [node for node in find(ast.Call, *places) if called(node) == "len"]
    is_index = clues.uses.intersection(find(ast.AST, *places)) - set(find(ast.AST, *lengths))
    is_key = "get" in code.names or bool(find(ast.Dict, *code.trees))
    tables = [node for node in find(ast.BinOp, *code.trees) if isinstance(node.op, ast.Mult)]
    tables = [node for node in tables if isinstance(node.left, ast.List)]
    is_size = tables and "len" not in names_in(*tables)
    recursions = [n for n in find(ast.Call, *code.trees) if called(n) in code.helpers]
    is_spent = any(
        isinstance(getattr(node, "op", None), ast.Sub)
        for node in find(ast.AST, *recursions, *find(ast.While, *code.trees))
        if getattr(node, "right", getattr(node, "value", None)) in clues.uses
    )
    return bool((is_index and not is_key) or is_size or is_spent) or _takes_apart(clues)
