"""`build=`: the author's function that turns a plain case into real arguments, such as a tree."""

import ast
import inspect
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.model.errors import AuthorError
from harness.source.needs import needs
from harness.source.nodes import Definition, find

Build = Callable[..., Any]  # (student, *case)


def is_in_public(function: object) -> bool:
    """Whether it is defined by name in a file of public/, so that its source may be shown."""
    if not inspect.isfunction(function):
        return False
    return function.__qualname__.isidentifier() and ".public." in f"{function.__module__}."


def check_build(build: Build) -> None:
    if not is_in_public(build) or not build.__code__.co_argcount:
        raise AuthorError(
            "`build` must be a function (student, *case) that is defined in a file in public/, "
            "since students run it too. Move it there, and import it."
        )


def built(build: Build, student: ModuleType, case: Sequence[Any]) -> tuple[Any, ...]:
    """In the student's process."""
    import random  # noqa: F401  (so that the sandbox seeds it, since `build` may use it)

    if not isinstance(arguments := build(student, *case), tuple):
        raise TypeError("`build` must return a tuple of arguments, such as (tree,) with the comma")
    return arguments


@cache
def _statements(build: Build) -> list[ast.stmt]:
    """Its definition, and all that it needs of its file."""
    module = ast.parse(Path(build.__code__.co_filename).read_bytes())
    return needs([module.body], [build.__name__])[0]


def names_taken(build: Build) -> list[str]:
    """From the student's file, such as Node in `student.Node`."""
    student, taken = build.__code__.co_varnames[0], find(ast.Attribute, *_statements(build))
    return sorted({node.attr for node in taken if getattr(node.value, "id", "") == student})


def definition(build: Build) -> list[str]:
    """To be pasted beside the starter's files. An empty line ends a block at Python's prompt."""
    texts = (
        re.sub(r"\n\n+", "\n", ast.unparse(node)) + "\n" * isinstance(node, Definition)
        for node in _statements(build)
    )
    return [re.sub(r"\bfrom \.starter\.", "from ", text) for text in texts]
