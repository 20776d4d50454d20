"""Finds the class, method or function that a student meant, under another name."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from harness.intake.code.required import RequiredFile
from harness.intake.code.stand_ins import StandIn, stand_ins
from harness.model.task import Task
from harness.source.effects import effects
from harness.source.functions import (
    least_arguments,
    likeness,
    methods_of,
    returns_something,
    takes_as,
)
from harness.source.imports import module_of
from harness.source.nodes import Function, find, name_of
from harness.source.parsing import parse

_MOST = 3
_MOST_MODULES = 20
_MOST_CLASSES = 50


@dataclass(frozen=True)
class Reading:
    changes: list[str]  # in words
    code: dict[str, bytes]
    in_use: bool = False  # the student's own scripts call what this reading puts in place


@dataclass(frozen=True)
class _Program:
    code: Mapping[str, bytes]
    modules: dict[str, ast.Module]  # the student's own that can be imported, the task's file first
    provided: set[str]  # the names that the task's file sets
    scripts: set[str]  # the modules that use the task's file, and are not used by it
    stand_ins: list[StandIn]
    required: RequiredFile
    task: Task


def renames(code: Mapping[str, bytes], required: RequiredFile, task: Task) -> list[Reading]:
    """Each way to read the code, likeliest first."""
    run = required.modules(code)
    if (entry := run[required.name]) is None:
        return []
    rest = [path for path in sorted(code) if path.endswith(".py") and path not in run]
    rest.sort(key=lambda path: path not in required.starter)
    others = {p: parse(code[p]) for p in rest[:_MOST_MODULES] if p not in required.fixed}
    modules = {
        path: module
        for path, module in (run | others).items()
        if module and all(part.isidentifier() for part in path[:-3].split("/"))
        if path == required.name or code[path] != code[required.name]
        if not required.names_another(path)
    }
    scripts = (others.keys() | required.starter.keys()) - {required.name}
    provided = {name for node in entry.body for name in effects(node).sets}
    used = stand_ins(code, required, task)
    program = _Program(code, modules, provided, scripts, used, required, task)
    return list(_classes(program) if task.methods else _functions(program))


def _binding(path: str, theirs: str, proper: str, entry: str) -> str:
    if path == entry:
        return f"{proper} = {theirs}"
    return f"from {module_of(path)} import {theirs} as {proper}"


def _with_lines(code: Mapping[str, bytes], entry: str, lines: list[str]) -> dict[str, bytes]:
    return {**code, entry: code[entry] + "\n".join(["", *lines, ""]).encode()}


def _functions(program: _Program) -> Iterator[Reading]:
    entry = program.required.name
    ours = program.required.our_functions
    taken = {name for task in program.required.every_task for name in task.defines}
    spare = {
        node.name: (path, node)
        for path, module in reversed(program.modules.items())
        for node in module.body
        if isinstance(node, Function | ast.ClassDef) and node.name not in taken
        if path not in program.scripts
    }
    options = {}
    for name in program.task.defines:
        fits = [own for own, (_, node) in spare.items() if _could_be(node, ours.get(name))]
        if used := [s.name for s in program.stand_ins if s.proper == name and s.name in fits]:
            options[name] = list(dict.fromkeys(used))[:_MOST]
        elif name not in program.provided:
            options[name] = sorted(fits, key=lambda own: -likeness(own, name))[: _MOST + 1]
    readings = [own for own in product(*options.values()) if own and len(set(own)) == len(own)]
    readings.sort(key=lambda own: -sum(map(likeness, own, options)))
    users = {(each.name, each.proper): each.script for each in program.stand_ins}
    for reading in readings[:_MOST]:
        pairs = list(zip(reading, options, strict=True))
        source = program.code[entry].decode(errors="replace")
        for name in options.keys() & program.provided:  # the stand-in may fall back on it
            source = re.sub(rf"\b{name}\(", f"{name}_as_written(", source)
        lines = [_binding(spare[own][0], own, name, entry) for own, name in pairs]
        said = [f"used {own} as {name}{_because(users.get((own, name)))}" for own, name in pairs]
        code = _with_lines({**program.code, entry: source.encode()}, entry, lines)
        yield Reading(said, code, any(pair in users for pair in pairs))


def _because(script: str | None) -> str:
    return f", as {script} does" if script else ""


def _could_be(theirs: Function | ast.ClassDef, ours: Function | None) -> bool:
    return ours is None if isinstance(theirs, ast.ClassDef) else takes_as(theirs, ours)


def _classes(program: _Program) -> Iterator[Reading]:
    required, task, entry = program.required, program.task, program.required.name
    taken = {name for each in required.every_task for name in each.defines} - set(task.defines)
    proper = task.defines[0]
    homes = {
        node: path
        for path, module in reversed(program.modules.items())
        for node in module.body
        if isinstance(node, ast.ClassDef)
    }
    classes = {node.name: node for node in homes}
    built = {each.name: each.script for each in program.stand_ins if each.proper == proper}
    present = proper in program.provided
    is_starter = present and proper in classes and required.is_ours(classes[proper])
    ranked = []
    for name in [name for name in classes if name not in taken][-_MOST_CLASSES:]:
        methods = methods_of(name, classes)
        complete = set(task.methods) <= methods.keys()
        is_proper = present and name == proper
        # If the class asked for is there, another counts only if the student's script builds
        # it, or if the one asked for is still the starter's.
        if present and not is_proper and not (complete and (name in built or is_starter)):
            continue
        for swap in _swaps(methods, program) + ([None] if complete and not is_proper else []):
            in_use = name in built or bool(swap and swap.script)
            rank = (name not in built, not in_use, not complete, -likeness(name, proper))
            ranked.append((rank, name, is_proper, swap, in_use))
    for _, name, is_proper, swap, in_use in sorted(ranked, key=lambda each: each[0])[:_MOST]:
        said, lines, code = [], [], dict(program.code)
        if not is_proper:
            path = homes[classes[name]]
            said.append(f"used {name} from {path} as {proper}{_because(built.get(name))}")
            lines.append(_binding(path, name, proper, entry))
        if swap:
            method, call = swap.method, swap.call
            said.append(f"called {call} in place of {method}(){_because(swap.script)}")
            if method in methods_of(name, classes):
                # The stand-in may be this very method, or fall back on it, so it keeps a name.
                old = re.compile(rf"(^|\bdef |\bself\.|\bsuper\(\)\.){method}\(")
                new = rf"\1{method}_as_written("
                for each in program.modules:
                    code[each] = old.sub(new, code[each].decode(errors="replace")).encode()
                call = old.sub(new, call)
            call = call.replace("()", "(*arguments)")
            lines.append(f"{proper}.{method} = lambda self, *arguments: self.{call}")
        yield Reading(said, _with_lines(code, entry, lines), in_use)


@dataclass(frozen=True)
class _Swap:
    method: str  # one that marking calls
    call: str  # the call to make for it
    script: str | None = None  # of the student's, if one makes that call


def _swaps(methods: Mapping[str, Function], program: _Program) -> list[_Swap | None]:
    """Ways for a class with these methods to answer with another in place of one that is called."""
    swaps: dict[tuple[str, str], _Swap] = {}
    ours = program.required.our_functions
    for each in program.stand_ins:
        if each.call and each.name in methods and each.proper in program.task.methods:
            model = ours.get(each.proper) or methods.get(each.proper)
            takes_more = model is not None and least_arguments(model) > 1
            call = f"{each.name}()" if takes_more else _as_own_call(each.call, methods)
            swaps.setdefault((each.proper, call), _Swap(each.proper, call, each.script))
    inner = {node.attr for node in find(ast.Attribute, *methods.values())}
    for proper in [name for name in program.task.methods if name not in methods]:
        model = ours.get(proper)
        fits = [
            name
            for name, node in methods.items()
            if name not in program.task.methods and name[:2] != "__" and takes_as(node, model)
            if returns_something(node) or not (model and returns_something(model))
        ]
        for name in sorted(fits, key=lambda name: (name in inner, -likeness(name, proper))):
            swaps.setdefault((proper, f"{name}()"), _Swap(proper, f"{name}()"))
    return list(swaps.values())


def _as_own_call(call: ast.Call, methods: Mapping[str, Function]) -> str:
    """A script's call, rewritten for use inside the class.

    Constants stay. Any other argument is taken to be the first thing that `__init__` stores.
    """
    kept = "None"
    for node in find(ast.Assign, methods.get("__init__")):
        if kept == "None" and isinstance(node.value, ast.Name):
            kept = f"self.{getattr(node.targets[0], 'attr', '')}"
    passed = [("", value) for value in call.args] + [(f"{k.arg}=", k.value) for k in call.keywords]
    texts = [key + (repr(v.value) if isinstance(v, ast.Constant) else kept) for key, v in passed]
    return f"{name_of(call.func)}({', '.join(texts)})"
