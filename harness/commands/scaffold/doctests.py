"""Reads the calls in a solution's doctests, without running them."""

import ast
import doctest
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from harness.source.functions import defaults_of, has_decorator, positional
from harness.source.nodes import Definition, Function, assigned, called, find, name_of


@dataclass(frozen=True)
class Shown:
    arguments: tuple[Any, ...]
    raises: bool


def parameters_of(function: Function, is_method: bool) -> list[ast.arg]:
    is_bound = is_method and not has_decorator(function, "staticmethod")
    return positional(function)[is_bound:]


def calls_shown(owner: Definition, function: Function) -> Iterator[Shown]:
    """The calls whose arguments are plain values. `owner` is the function itself, or its class."""
    name = owner.name if function.name == "__init__" else function.name
    names = [each.arg for each in parameters_of(function, owner is not function)]
    defaults = defaults_of(function)
    for documented in (node for node in ast.walk(owner) if isinstance(node, Definition)):
        variables: dict[str, ast.expr] = {}
        for example in _examples(ast.get_docstring(documented) or ""):
            with suppress(SyntaxError, ValueError, TypeError, KeyError):
                tree = ast.parse(example.source)
                variables |= assigned(tree.body)
                for call in find(ast.Call, tree):
                    if called(call) == name:
                        given = (
                            variables.get(name_of(a), a) for a in _bound(call, names, defaults)
                        )
                        yield Shown(tuple(map(ast.literal_eval, given)), bool(example.exc_msg))


def _examples(docstring: str) -> list[doctest.Example]:
    try:
        return doctest.DocTestParser().get_examples(docstring)
    except ValueError:  # badly indented
        return []


def _bound(call: ast.Call, names: list[str], defaults: Mapping[str, ast.expr]) -> list[ast.expr]:
    """The arguments in order. Raises ValueError or KeyError if they do not fit."""
    given = dict(zip(names[: len(call.args)], call.args, strict=True))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    count = max([len(names) - len(defaults), *(names.index(name) + 1 for name in given)])
    return [given.get(name) or defaults[name] for name in names[:count]]
