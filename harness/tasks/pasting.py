"""Writes the lines of Python with which a student can try a failing case."""

import ast
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from harness.model.values import leaves, show
from harness.source.functions import has_decorator
from harness.source.imports import module_of
from harness.source.nodes import find
from harness.tasks.building import definition, is_in_public

_LAZY = ("map", "filter", "zip", "reversed", "iter", "enumerate")


class _Student:
    def __repr__(self) -> str:
        return "student"


STUDENT = _Student()  # their file, among the arguments of a call


def call_text(name: str, arguments: Sequence[Any]) -> str:
    return f"{name}({', '.join(map(show, arguments))})"


def with_imports(file: str, names: Iterable[str], values: Any, lines: Iterable[str]) -> str:
    """`values` holds all the data that the lines spell out."""
    used = {type(leaf) for leaf in leaves(values)}
    kinds = [kind for kind in (Decimal, Fraction) if kind in used]
    imports = [f"from {kind.__module__} import {kind.__name__}" for kind in kinds]
    return "\n".join([*imports, f"from {module_of(file)} import {', '.join(names)}", *lines])


def printed(
    name: str,
    arguments: Sequence[Any],
    with_arguments: bool,
    syntax: Sequence[ast.stmt],
    observe: Callable[[Any], Any] | None,
) -> list[str]:
    """Lines that make the call, and print what the marker looked at.

    `arguments` are the values, or else the source of an expression that gives them.
    """
    kept, is_source = with_arguments and bool(arguments), isinstance(arguments, str)
    made = arguments if is_source else show(tuple(arguments))
    call = (
        f"{name}(*{'arguments' if kept else made})"
        if kept or is_source
        else call_text(name, arguments)
    )
    lines = [f"print({call})"]
    if observe and is_in_public(observe):
        lines = [*definition(observe), f"print({observe.__name__}({call}))"]
    elif _may_be_lazy(syntax):
        lines = [f"got = {call}", 'print(list(got) if hasattr(got, "__next__") else got)']
    if kept:
        return [f"arguments = {made}", *lines, 'print("Afterwards:", *arguments)']
    return lines


def without_stopping(line: str) -> str:
    """For a call that is right to raise. The empty line ends the block at Python's prompt."""
    return f"try: {line}\nexcept Exception as error: print(repr(error))\n"


def is_attribute(name: str, syntax: Sequence[ast.stmt]) -> bool:
    """Whether the student's class has it as a value or a property, and not as a method."""
    for node in find(ast.FunctionDef, *syntax):
        if node.name == name:
            return has_decorator(node, "property", "cached_property")
    return any(
        n.attr == name and isinstance(n.ctx, ast.Store) for n in find(ast.Attribute, *syntax)
    )


def _may_be_lazy(syntax: Sequence[ast.stmt]) -> bool:
    """Whether an answer may be an iterator, which prints nothing of use until it is read out."""
    for node in find(ast.AST, *syntax):
        match node:
            case ast.Yield() | ast.YieldFrom() | ast.Return(ast.GeneratorExp()):
                return True
            case ast.Return(ast.Call(ast.Name(name))) if name in _LAZY:
                return True
    return False
