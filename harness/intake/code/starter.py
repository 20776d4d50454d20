"""Compares a student's copies of the starter files with the course's own."""

import ast
import functools
from collections.abc import Iterator, Mapping

from harness.intake.code.needs import Import, needs
from harness.intake.code.required import RequiredFile
from harness.intake.code.source import (
    Definition,
    Function,
    called,
    modules_run,
    parse,
    shape,
)
from harness.model.task import Task


def is_starters(node: ast.stmt, required: RequiredFile) -> bool:
    """Whether this class or function is the one in the starter, unchanged."""
    return shape([node]) in _shapes(required.starter.get(required.name, b""))


@functools.cache
def _shapes(source: bytes) -> frozenset[object]:
    module = parse(source)
    return frozenset(shape([node]) for node in module.body) if module else frozenset()


def starter_functions(required: RequiredFile) -> Mapping[str, Function]:
    """The functions and methods in the starter's version of the file, by name."""
    return _functions(required.starter.get(required.name, b""))


@functools.cache
def _functions(source: bytes) -> Mapping[str, Function]:
    module = parse(source) or ast.Module([], [])
    return {node.name: node for node in ast.walk(module) if isinstance(node, Function)}


def methods_asked(required: RequiredFile, task: Task) -> tuple[str, ...]:
    """The task's methods or, if it does not list them, those of the starter's class."""
    classes = _public_methods(required.starter.get(required.name, b""))
    return task.methods or (classes.get(task.defines[0], ()) if task.defines else ())


@functools.cache
def _public_methods(source: bytes) -> Mapping[str, tuple[str, ...]]:
    module = parse(source) or ast.Module([], [])
    return {
        node.name: tuple(m.name for m in node.body if isinstance(m, Function) and m.name[0] != "_")
        for node in module.body
        if isinstance(node, ast.ClassDef)
    }


def is_untouched(module: ast.Module | None, required: RequiredFile) -> bool:
    """Whether it is the starter's version, but for comments, imports and demonstrations."""
    if module is None:
        return False
    if required.runs_whole:
        ours = parse(required.starter.get(required.name, b""))
        return ours is not None and shape(module.body) == shape(ours.body)
    own = [node for node in module.body if isinstance(node, Definition)]
    own_needs = [n for n in needs([module.body], required.defines)[0] if not isinstance(n, Import)]
    return bool(own_needs) and all(is_starters(node, required) for node in own + own_needs)


def is_like_starter(module: ast.Module | None, required: RequiredFile) -> bool:
    """Whether it does nothing that the starter does not, as with another edition of the starter."""
    if required.runs_whole:
        return is_untouched(module, required)
    ours = parse(required.starter.get(required.name, b""))
    if module is None or ours is None:
        return False
    theirs, allowed = (_doings(each, required) for each in (module, ours))
    return {each for each in allowed if each.isidentifier()} <= theirs <= allowed


def _doings(module: ast.Module, required: RequiredFile) -> set[str]:
    """What it defines and calls, its numbers, and its kinds of loop and arithmetic."""
    found = {node.name for node in module.body if isinstance(node, Definition)}
    for statement in needs([module.body], required.defines)[0]:
        for node in ast.walk(statement):
            if isinstance(node, Definition):
                found.add(node.name)
            elif isinstance(node, ast.Call):
                found.add(f"{called(node)}()")
            elif isinstance(node, ast.For | ast.While | ast.comprehension):
                found.add("a loop")
            elif isinstance(node, ast.Constant) and isinstance(node.value, int):
                found.add(f"number {node.value:x}")
            elif isinstance(node, ast.BinOp | ast.AugAssign) and not isinstance(node.op, ast.BitOr):
                found.add(f"operator {type(node.op).__name__}")
    return found


def changes(code: Mapping[str, bytes], required: RequiredFile) -> tuple[list[str], list[str]]:
    """Notes on changed files that marking replaces, and doubts about them."""
    notes, doubts = [], []
    for name in required.fixed:
        if name not in code or code[name] == required.starter.get(name, code[name]):
            continue
        if not name.endswith(".py"):
            if code[name].splitlines() != required.starter[name].splitlines():
                notes.append(f"{name} was changed. Marking uses the course's copy.")
            continue
        changed, added = _compare(code[name], required.starter[name])
        used = sorted(added & _borrowed(code, required)) if added else []
        if used:
            doubts.append(
                f"The code uses {', '.join(used[:5])}, which only the student's own {name} has. "
                f"Marking uses the course's {name}."
            )
        elif changed:
            notes.append(
                f"{name} was changed ({', '.join(changed[:5])}). Marking uses the course's copy."
            )
    return notes, doubts


@functools.lru_cache(maxsize=8)  # much of a class hands in the same copy
def _compare(their_source: bytes, our_source: bytes) -> tuple[tuple[str, ...], frozenset[str]]:
    """The names whose code was changed, and the names that only their copy has."""
    their_module, our_module = parse(their_source), parse(our_source)
    if their_module is None or our_module is None:
        return ("it is not valid Python",), frozenset()
    theirs, ours = dict(_pieces(their_module.body)), dict(_pieces(our_module.body))
    changed = tuple(sorted(n for n in theirs.keys() | ours.keys() if theirs.get(n) != ours.get(n)))
    # Another edition of the template words nearly everything differently, and is no change.
    edited = 3 * sum(theirs.get(name) == ours[name] for name in ours) >= 2 * len(ours)
    return changed if edited else (), frozenset(_offered(their_module) - _offered(our_module))


def _pieces(body: list[ast.stmt]) -> Iterator[tuple[str, object]]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _pieces(node.body)
        elif isinstance(node, Function):
            yield node.name, shape([node])
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name):
                yield target.id, shape([node.value])


def _offered(module: ast.Module) -> set[str]:
    found = {name for name, _ in _pieces(module.body)}
    for node in ast.walk(module):
        if isinstance(node, Definition):
            found.add(node.name)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            found.add(node.attr)
    return found


def _borrowed(code: Mapping[str, bytes], required: RequiredFile) -> set[str]:
    """The names that the code which is run may take from another module or its objects."""
    found = set()
    for module in filter(None, modules_run(code, required.name, required.fixed).values()):
        for node in ast.walk(module):
            if isinstance(node, ast.ImportFrom):
                found |= {alias.name for alias in node.names}
                if node.names[0].name == "*":
                    found |= {n.id for n in ast.walk(module) if isinstance(n, ast.Name)}
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") != "self":
                found.add(node.attr)
    return found
