"""In the student's process: what tests import from gradescope-utils, so that none is installed."""

import functools
import os
import sys
import unittest
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

PACKAGE = "gradescope_utils"
Decorator = Callable[[Any], Any]


def install(stage: str, set_score: Callable[[float], None]) -> None:
    """Each decorator leaves its value on the test, where `options` finds it."""

    def check_submitted_files(paths: Iterable[str], base: str = "") -> list[str]:
        return [path for path in paths if not os.path.isfile(os.path.join(stage, path))]

    decorators: dict[str, Any] = {
        "weight": lambda val: _noting(weight=val),
        "visibility": lambda val: _noting(visibility=val),
        "hide_errors": lambda val="Test failed": _noting(hide_errors=val),
        "number": lambda val: _noting(),
        "tags": lambda *tags: _noting(),
        "partial_credit": lambda weight: _passing(weight, set_score=set_score),
        "leaderboard": lambda *_, **__: _passing(0, set_leaderboard_value=lambda value: None),
    }
    modules: dict[str, dict[str, Any]] = {
        PACKAGE: {},
        f"{PACKAGE}.autograder_utils": {},
        f"{PACKAGE}.autograder_utils.decorators": decorators,
        f"{PACKAGE}.autograder_utils.files": {
            "check_submitted_files": check_submitted_files,
            "SUBMISSION_BASE": stage,
        },
        f"{PACKAGE}.autograder_utils.json_test_runner": {"JSONTestRunner": unittest.TextTestRunner},
    }
    for name, contents in modules.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(contents, __path__=[])
        if "." in name:
            parent, _, own = name.rpartition(".")
            setattr(sys.modules[parent], own, module)


def options(test: object) -> dict[str, Any]:
    """By the attributes that gradescope-utils sets, so a suite's own copy of it works too."""
    names = ("weight", "visibility", "hide_errors", "score")
    return {name: getattr(test, f"__{name}__") for name in names if hasattr(test, f"__{name}__")}


def _noting(**values: object) -> Decorator:
    def decorate(test: Any) -> Any:
        for name, value in values.items():
            setattr(test, f"__{name}__", value)
        return test

    return decorate


def _passing(weight: float, **setter: object) -> Decorator:
    def decorate(test: Any) -> Any:
        @functools.wraps(test)
        def with_setter(*arguments: object, **keywords: object) -> object:
            return test(*arguments, **keywords | setter)

        return _noting(weight=weight)(with_setter)

    return decorate
