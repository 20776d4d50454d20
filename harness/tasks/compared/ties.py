"""Accepts either rounding of a tie, such as 2.625 to two places.

Two right ways to work out a float can fall on either side of a tie. So the model answer is run
again with each float that it rounds made a little smaller, and then a little larger.
"""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import Any

from harness.model.values import Json
from harness.source.nodes import called, find
from harness.source.parsing import ANY_SIZE, parse

NUDGES = (1 - 1e-12, 1 + 1e-12)  # above rounding error, and far below the tolerance for an answer
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)")
NUDGED = "lambda x: x * {} if x.__class__ is (0.0).__class__ {} else x"
IS_INEXACT = "and x * 1024 % 1"  # leaves alone a short binary fraction, such as 3.0 or 2.5


def nudged(files: Mapping[str, bytes], factor: float, halves: bool) -> dict[str, bytes]:
    """Those of the files that round anything. Without `halves`, `round(2.5)` is no tie."""
    changed = {}
    for name, source in files.items():
        tree = parse(source, ANY_SIZE)
        if tree and sum(_nudge(node, factor, halves) for node in find(ast.expr, tree)):
            changed[name] = ast.unparse(tree).encode()
    return changed


def _nudge(node: ast.expr, factor: float, halves: bool) -> bool:
    def wrapped(value: ast.expr, condition: str = "") -> ast.expr:
        if isinstance(value, ast.Tuple):
            return ast.Tuple([*map(wrapped, value.elts)], ast.Load())
        function = ast.parse(f"({NUDGED.format(factor, condition)})", mode="eval").body
        return value if isinstance(value, ast.Starred) else ast.Call(function, [value], [])

    match node:
        case ast.FormattedValue(value, _, ast.JoinedStr()):
            node.value = wrapped(value)
        case ast.BinOp(ast.Constant(str()), ast.Mod(), values):
            node.right = wrapped(values)
        case ast.Call(ast.Name("round"), [value], []) if not halves:
            node.args = [wrapped(value, IS_INEXACT)]
        case ast.Call(_, values, keywords) if called(node) in ("round", "format"):
            node.args = [*map(wrapped, values)]
            node.keywords = [ast.keyword(each.arg, wrapped(each.value)) for each in keywords]
        case ast.Call(_, [ast.BinOp() as value]) if called(node) in ("int", "floor", "ceil"):
            node.args = [wrapped(value, IS_INEXACT)]
        case _:
            return False
    return True


def settled(got: Json, due: Json, ties: Sequence[Json]) -> Json:
    """`got`, with the model's own number wherever it has another rounding of the same tie.

    `ties` are the model's answers when it is nudged.
    """
    every: list[Any] = [got, due, *ties]
    if all(type(each) in (int, float) for each in every):
        return due if min(every[1:]) <= got <= max(every[1:]) else got
    if all(type(each) is str for each in every):
        texts = [NUMBER.split(each) for each in every]
        if len(set(map(len, texts))) == 1:
            return "".join(map(_settled_number, *texts))
    elif all(type(each) is list and len(each) == len(got) for each in every):
        return [settled(a, b, others) for a, b, *others in zip(*every, strict=True)]
    elif all(type(each) is dict and each.keys() == got.keys() for each in every):
        return {tag: settled(got[tag], due[tag], [each[tag] for each in ties]) for tag in got}
    return due if got in ties else got


def _settled_number(got: str, due: str, *ties: str) -> str:
    """A total of several ties can lie between the model's. The pieces may be words, too."""
    if got not in ties and all(map(NUMBER.fullmatch, (got, due, *ties))):
        numbers = [*map(float, (due, *ties))]
        return due if min(numbers) < float(got) < max(numbers) else got
    return due if got in ties else got
