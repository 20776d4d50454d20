"""Describes functions and classes: their methods, their arguments and whether they answer."""

import ast
import difflib
from collections.abc import Mapping
from itertools import islice

from harness.source.nodes import Function, name_of
from harness.source.scopes import runs_now

_MOST_BASES = 20


def likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one.lower()[:80], other.lower()).ratio()


def positional(function: Function | ast.Lambda) -> list[ast.arg]:
    """The parameters that can be given in order."""
    return [*function.args.posonlyargs, *function.args.args]


def defaults_of(function: Function | ast.Lambda) -> dict[str, ast.expr]:
    names = [each.arg for each in positional(function)]
    return dict(zip(reversed(names), reversed(function.args.defaults), strict=False))


def least_arguments(function: Function) -> int:
    return len(positional(function)) - len(function.args.defaults)


def methods_of(name: str, classes: Mapping[str, ast.ClassDef]) -> dict[str, Function]:
    """With those inherited from the others in `classes`."""
    family = [name]
    found: dict[str, Function] = {}
    for member in islice(family, _MOST_BASES):
        node = classes[member]
        own = (each for each in node.body if isinstance(each, Function))
        # A property goes by its getter.
        found = {m.name: m for m in own if not has_decorator(m, "setter", "deleter")} | found
        bases = map(name_of, node.bases[:_MOST_BASES])
        family += [base for base in bases if base in classes and base not in family]
    return found


def has_decorator(definition: object, *names: str) -> bool:
    return any(name_of(each) in names for each in getattr(definition, "decorator_list", ()))


def returns_something(function: Function) -> bool:
    """Or yields. The functions inside it do not count."""
    nodes = (node for statement in function.body for node in runs_now(statement))
    return any(
        isinstance(node, ast.Yield | ast.YieldFrom)
        or (isinstance(node, ast.Return) and getattr(node.value, "value", node.value) is not None)
        for node in nodes
    )


def takes_as(theirs: Function, ours: Function | None) -> bool:
    """Whether `theirs` can be called with the arguments of `ours`, where that is known."""
    most = len(positional(theirs))
    return ours is None or least_arguments(theirs) <= least_arguments(ours) <= most
