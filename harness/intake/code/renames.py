"""Finds the class, method or function that a student meant, under another name."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from harness.intake.code.effects import effects
from harness.intake.code.methods import least_arguments, likeness, methods_of, stand_ins
from harness.intake.code.required import RequiredFile
from harness.intake.code.source import Function, called, modules_run, parse
from harness.intake.code.starter import is_starters
from harness.model.assignment import Task

_MOST = 3
_MOST_MODULES = 20
_MOST_CLASSES = 50


@dataclass(frozen=True)
class _Program:
    code: Mapping[str, bytes]
    modules: dict[str, ast.Module]  # the student's own that can be imported, the entry file first
    provided: set[str]  # the names that the entry file sets
    games: dict[str, list[ast.Call]]  # the calls in each module that the entry file does not import
    required: RequiredFile
    task: Task


def renames(
    code: Mapping[str, bytes], required: RequiredFile, task: Task
) -> list[tuple[list[str], dict[str, bytes]]]:
    """Each reading of the code, likeliest first: what was changed, in words, and the new code."""
    run = modules_run(code, required.name, required.fixed)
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
    games = {
        path: [node for node in ast.walk(module) if isinstance(node, ast.Call)]
        for path, module in modules.items()
        if path in others or (path != required.name and path in required.starter)
    }
    provided = {name for node in entry.body for name in effects(node).sets}
    program = _Program(code, modules, provided, games, required, task)
    return list(_classes(program) if task.methods else _functions(program))


def _binding(path: str, theirs: str, proper: str, entry: str) -> str:
    if path == entry:
        return f"{proper} = {theirs}"
    return f"from {path[:-3].replace('/', '.')} import {theirs} as {proper}"


def _with_lines(code: Mapping[str, bytes], entry: str, lines: list[str]) -> dict[str, bytes]:
    return {**code, entry: code[entry] + "\n".join(["", *lines, ""]).encode()}


def _functions(program: _Program) -> Iterator[tuple[list[str], dict[str, bytes]]]:
    entry = program.required.name
    starter = parse(program.required.starter.get(entry, b""))
    ours = {n.name: n for n in (starter.body if starter else ()) if isinstance(n, ast.FunctionDef)}
    taken = {name for task in program.required.every_task for name in task.defines}
    spare = {
        node.name: (path, node)
        for path, module in reversed(program.modules.items())
        for node in module.body
        if isinstance(node, Function | ast.ClassDef) and node.name not in taken
        if path not in program.games
    }
    missing = [name for name in program.task.defines if name not in program.provided]
    options = {}
    for name in missing:
        fits = [own for own, (_, node) in spare.items() if _takes_as(node, ours.get(name))]
        options[name] = sorted(fits, key=lambda own: -likeness(own, name))[: _MOST + len(missing)]
    readings = [own for own in product(*options.values()) if own and len(set(own)) == len(own)]
    readings.sort(key=lambda own: -sum(map(likeness, own, missing)))
    for reading in readings[:_MOST]:
        pairs = list(zip(reading, missing, strict=True))
        lines = [_binding(spare[own][0], own, name, entry) for own, name in pairs]
        said = [f"used {own} as {name}" for own, name in pairs]
        yield said, _with_lines(program.code, entry, lines)


def _takes_as(theirs: Function | ast.ClassDef, ours: Function | None) -> bool:
    if ours is None or isinstance(theirs, ast.ClassDef):
        return ours is None
    most = len(theirs.args.posonlyargs + theirs.args.args)
    return least_arguments(theirs) <= least_arguments(ours) <= most


def _classes(program: _Program) -> Iterator[tuple[list[str], dict[str, bytes]]]:
    required, task, entry = program.required, program.task, program.required.name
    taken = {name for each in required.every_task for name in each.defines} - set(task.defines)
    proper = task.defines[0]
    classes = {
        node.name: (path, node)
        for path, module in reversed(program.modules.items())
        for node in module.body
        if isinstance(node, ast.ClassDef)
    }
    built = {called(call) for calls in program.games.values() for call in calls}
    present = proper in program.provided
    is_starter = present and proper in classes and is_starters(classes[proper][1], required)
    ranked = []
    for name, (path, _) in list(classes.items())[-_MOST_CLASSES:]:
        if name in taken:
            continue
        methods = methods_of(name, classes)
        complete = set(task.methods) <= methods.keys()
        is_proper = present and name == proper
        if present and not is_proper:  # a second class counts only where the first is passed over
            in_game = any(name in map(called, program.games.get(p, ())) for p in required.starter)
            if not complete or not (in_game or is_starter):
                continue
        rank = (name not in built, not complete, -likeness(name, proper))
        for swap in stand_ins(methods, program.games, required, task) + (
            [{}] if complete and not is_proper else []
        ):
            ranked.append((rank, name, path, is_proper, swap))
    for _, name, path, is_proper, swap in sorted(ranked, key=lambda each: each[0])[:_MOST]:
        said = [] if is_proper else [f"used {name} from {path} as {proper}"]
        lines = [] if is_proper else [_binding(path, name, proper, entry)]
        code = dict(program.code)
        for method, (call, why) in swap.items():
            said.append(f"called {call} in place of {method}(){why}")
            if method in methods_of(name, classes):
                # The stand-in may be this very method, or fall back on it, so it keeps a name.
                old = re.compile(rf"(^|\bdef |\bself\.|\bsuper\(\)\.){method}\(")
                new = rf"\1{method}_as_written("
                for each in program.modules:
                    code[each] = old.sub(new, code[each].decode(errors="replace")).encode()
                call = old.sub(new, call)
            call = call.replace("()", "(*given)")
            lines.append(f"{proper}.{method} = lambda self, *given: self.{call}")
        yield said, _with_lines(code, entry, lines)
