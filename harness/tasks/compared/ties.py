"""Accepts either rounding of a tie, such as 2.625 to two places.

Two right ways to work out a float can fall on either side of a tie. So the model answer is run
again with each float that it rounds made a little smaller, and then a little larger.

A total of ties may lie anywhere between those two, and so does a total of unrounded values. Only a
case that rounds something other than a tie tells them apart. Without one, such an answer waits.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from harness.model.values import Json, same
from harness.source.nodes import called, find
from harness.source.nudging import nudge
from harness.source.parsing import parse_whole

NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)")
UNCHANGED = ast.parse("lambda x: x", mode="eval").body


def nudged(files: Mapping[str, bytes], factor: float, halves: bool) -> dict[str, bytes]:
    """Those of the files that round anything. Without `halves`, `round(2.5)` is no tie."""
    changed = {}
    for name, source in files.items():
        tree = parse_whole(source)
        if sum(_nudge(node, factor, halves) for node in find(ast.expr, tree)):
            changed[name] = ast.unparse(tree).encode()
    return changed


def _nudge(node: ast.expr, factor: float, halves: bool) -> bool:
    def wrapped(value: ast.expr, exact_too: bool = True) -> ast.expr:
        if isinstance(value, ast.Tuple):
            return ast.Tuple([*map(wrapped, value.elts)], ast.Load())
        return nudge(value, factor, exact_too)

    match node:
        case ast.FormattedValue(value, _, ast.JoinedStr()):
            node.value = wrapped(value)
        case ast.BinOp(ast.Constant(str()), ast.Mod(), values):
            node.right = wrapped(values)
        case ast.Call(ast.Name("round"), [value], []) if not halves:
            node.args = [wrapped(value, exact_too=False)]
        case ast.Call(_, values, keywords) if called(node) in ("round", "format"):
            node.args = [*map(wrapped, values)]
            node.keywords = [ast.keyword(each.arg, wrapped(each.value)) for each in keywords]
        case ast.Call(_, [ast.BinOp() as value]) if called(node) in ("int", "floor", "ceil"):
            node.args = [wrapped(value, exact_too=False)]
        case _:
            return False
    return True


def unrounded(files: Mapping[str, bytes]) -> Iterator[dict[str, bytes]]:
    """For each place that rounds, its file with that one rounding left out."""
    for name, source in files.items():
        tree = parse_whole(source)
        for node in find(ast.expr, tree):
            before = dict(vars(node))
            if _leave_unrounded(node):
                yield {name: ast.unparse(tree).encode()}
                vars(node).update(before)


def _leave_unrounded(node: ast.expr) -> bool:
    match node:
        case ast.FormattedValue(_, _, ast.JoinedStr()):
            node.format_spec = None
        case ast.Call(ast.Name("round"), [value, *_]) | ast.Call(
            ast.Name("int" | "floor") | ast.Attribute(_, "floor"),
            [ast.BinOp(value, ast.Add(), ast.Constant(0.5))],
        ):
            node.func, node.args, node.keywords = UNCHANGED, [value], []
        case _:
            return False
    return True


def settled(got: Json, due: Json, *ties: Json, between: bool = True) -> Json:
    """`got`, with the model's own number wherever it has another rounding of the same tie.

    `ties` are the model's answers when it is nudged. A total of several ties can lie `between`.
    """
    every: list[Any] = [got, due, *ties]
    each_settled = partial(settled, between=between)
    if all(type(each) in (int, float) for each in every):
        is_between = between and min(every[1:]) < got < max(every[1:])
        return due if is_between or any(same(got, each) for each in ties) else got
    if all(type(each) is str for each in every):
        texts = [NUMBER.split(each) for each in every]
        if len(set(map(len, texts))) == 1:
            return "".join(map(partial(_settled_number, between=between), *texts))
    elif all(type(each) is list and len(each) == len(got) for each in every):
        return [*map(each_settled, *every)]
    elif all(type(each) is dict and each.keys() == got.keys() for each in every):
        return {tag: each_settled(*(each[tag] for each in every)) for tag in got}
    return due if got in ties else got


def _settled_number(got: str, due: str, *ties: str, between: bool) -> str:
    """The pieces may be words, too."""
    if between and got not in ties and all(map(NUMBER.fullmatch, (got, due, *ties))):
        numbers = [*map(float, (due, *ties))]
        return due if min(numbers) < float(got) < max(numbers) else got
    return due if got in ties else got
