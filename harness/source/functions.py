"""Describes functions and classes: their methods, their arguments and whether they answer."""

import ast
import difflib
from collections.abc import Mapping
from itertools import islice

from harness.source.nodes import Function, name_of

_MOST_BASES = 20


def likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one.lower()[:80], other.lower()).ratio()


def least_arguments(function: Function) -> int:
    return len(function.args.posonlyargs + function.args.args) - len(function.args.defaults)


def methods_of(name: str, classes: Mapping[str, ast.ClassDef]) -> dict[str, Function]:
    """With those inherited from the others in `classes`."""
    family = [name]
    found: dict[str, Function] = {}
    for member in islice(family, _MOST_BASES):
        node = classes[member]
        found = {each.name: each for each in node.body if isinstance(each, Function)} | found
        bases = map(name_of, node.bases[:_MOST_BASES])
        family += [base for base in bases if base in classes and base not in family]
    return found


def returns_something(function: Function) -> bool:
    return any(
        isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) and node.value
        for node in ast.walk(function)
    )


def takes_as(theirs: Function, ours: Function | None) -> bool:
    """Whether `theirs` can be called with the arguments of `ours`, where that is known."""
    most = len(theirs.args.posonlyargs + theirs.args.args)
    return ours is None or least_arguments(theirs) <= least_arguments(ours) <= most
