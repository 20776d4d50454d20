"""Compares the functions and methods that a student wrote with those that are asked for."""

import ast
import difflib
from collections.abc import Mapping
from itertools import islice

from harness.intake.code.source import Function

_MOST_BASES = 20


def likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one.lower()[:80], other.lower()).ratio()


def least_arguments(function: Function) -> int:
    return len(function.args.posonlyargs + function.args.args) - len(function.args.defaults)


def methods_of(name: str, classes: Mapping[str, tuple[str, ast.ClassDef]]) -> dict[str, Function]:
    """With those inherited from the student's other classes."""
    family = [name]
    found: dict[str, Function] = {}
    for member in islice(family, _MOST_BASES):
        node = classes[member][1]
        found = {each.name: each for each in node.body if isinstance(each, Function)} | found
        bases = [
            getattr(base, "attr", getattr(base, "id", "")) for base in node.bases[:_MOST_BASES]
        ]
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
