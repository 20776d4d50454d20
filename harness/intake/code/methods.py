"""Finds the method that stands in for one that the game calls."""

import ast
import difflib
from collections.abc import Mapping
from itertools import islice

from harness.intake.code.required import RequiredFile
from harness.intake.code.source import Function, called, parse
from harness.model.assignment import Task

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


def stand_ins(
    methods: Mapping[str, Function],
    games: Mapping[str, list[ast.Call]],
    required: RequiredFile,
    task: Task,
) -> list[dict[str, tuple[str, str]]]:
    """Ways to stand in for a method that the game calls: the call to make, and the reason."""
    wanted = task.methods
    starter = required.starter
    swaps = []
    for proper in [name for name in wanted if name not in methods] or wanted:
        answering = {
            name: node
            for name, node in methods.items()
            if any(isinstance(each, ast.Return) and each.value for each in ast.walk(node))
        }
        calls: dict[str, str] = {}
        for path, made in games.items():
            # Any other script that still calls the proper method is a test, not the game.
            if path not in starter and proper in map(called, made):
                continue
            ours = parse(starter.get(path, b""))
            usual = (
                {called(n) for n in ast.walk(ours) if isinstance(n, ast.Call)} if ours else set()
            )
            for call in made:
                name = called(call)
                if name in answering and isinstance(call.func, ast.Attribute):
                    is_new = call.args or call.keywords if name in wanted else name not in usual
                    if is_new:
                        calls.setdefault(_as_own_call(call, methods), f", as {path} does")
        if proper not in methods:
            inner = {
                n.attr
                for m in methods.values()
                for n in ast.walk(m)
                if isinstance(n, ast.Attribute)
            }
            fits = [
                n for n, node in answering.items() if least_arguments(node) == 1 and n[:2] != "__"
            ]
            for name in sorted(fits, key=lambda name: (name in inner, -likeness(name, proper))):
                calls.setdefault(f"{name}()", "")
        swaps += [{proper: each} for each in list(calls.items())]
    return swaps


def _as_own_call(call: ast.Call, methods: Mapping[str, Function]) -> str:
    """The game's call as the object could make it: a variable can only be what it was built on."""
    held = "None"
    for node in ast.walk(methods["__init__"]) if "__init__" in methods else ():
        if held == "None" and isinstance(node, ast.Assign) and isinstance(node.value, ast.Name):
            held = f"self.{getattr(node.targets[0], 'attr', '')}"
    given = [("", value) for value in call.args] + [(f"{k.arg}=", k.value) for k in call.keywords]
    texts = [key + (repr(v.value) if isinstance(v, ast.Constant) else held) for key, v in given]
    return f"{called(call)}({', '.join(texts)})"
