"""Compares a student's copies of the starter files with the course's own."""

import ast
import functools
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness.intake.code.needs import Import, needs
from harness.intake.code.source import (
    Definition,
    Function,
    as_python,
    called,
    modules_run,
    parse,
    shape,
)
from harness.model.assignment import Assignment


def starter_files(assignment: Assignment) -> Mapping[str, bytes]:
    return _read(assignment.starter)


@functools.cache
def _read(folder: Path) -> Mapping[str, bytes]:
    return {path.name: as_python(path.read_bytes()) for path in sorted(folder.glob("*.py"))}


def is_starters(node: ast.stmt, assignment: Assignment) -> bool:
    """Whether this class or function is the one in the starter's entry file, unchanged."""
    return shape([node]) in _shapes(starter_files(assignment).get(assignment.entry, b""))


@functools.cache
def _shapes(source: bytes) -> frozenset[object]:
    module = parse(source)
    return frozenset(shape([node]) for node in module.body) if module else frozenset()


def is_untouched(source: bytes, assignment: Assignment) -> bool:
    """Whether it is the starter's entry file, but for comments, imports and demonstrations."""
    module = parse(source)
    if module is None:
        return False
    own = [node for node in module.body if isinstance(node, Definition)]
    own_needs = [
        n for n in needs([module.body], assignment.defines)[0] if not isinstance(n, Import)
    ]
    return bool(own_needs) and all(is_starters(node, assignment) for node in own + own_needs)


def is_like_starter(module: ast.Module | None, assignment: Assignment) -> bool:
    """Whether it does nothing that the starter does not, as with another edition of the starter."""
    ours = parse(starter_files(assignment).get(assignment.entry, b""))
    if module is None or ours is None:
        return False
    theirs, allowed = (_doings(each, assignment) for each in (module, ours))
    return {each for each in allowed if each.isidentifier()} <= theirs <= allowed


def _doings(module: ast.Module, assignment: Assignment) -> set[str]:
    """What it defines and calls, its numbers, and its kinds of loop and arithmetic."""
    found = {node.name for node in module.body if isinstance(node, Definition)}
    for statement in needs([module.body], assignment.defines)[0]:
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


def changes(code: Mapping[str, bytes], assignment: Assignment) -> tuple[list[str], list[str]]:
    """Notes on changed files that marking replaces, and reasons to hold the mark."""
    notes, holds = [], []
    for name in assignment.fixed:
        if name not in code or code[name] == starter_files(assignment).get(name, code[name]):
            continue
        changed, added = _compare(code[name], starter_files(assignment)[name])
        used = sorted(added & _borrowed(code, assignment)) if added else []
        if used:
            holds.append(
                f"The code uses {', '.join(used[:5])}, which only the student's own {name} has. "
                f"Marking uses the course's {name}."
            )
        elif changed:
            notes.append(
                f"{name} was changed ({', '.join(changed[:5])}). Marking uses the course's copy."
            )
    return notes, holds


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


def _borrowed(code: Mapping[str, bytes], assignment: Assignment) -> set[str]:
    """The names that the code which is run may take from another module or its objects."""
    found = set()
    for module in filter(None, modules_run(code, assignment.entry, assignment.fixed).values()):
        for node in ast.walk(module):
            if isinstance(node, ast.ImportFrom):
                found |= {alias.name for alias in node.names}
                if node.names[0].name == "*":
                    found |= {n.id for n in ast.walk(module) if isinstance(n, ast.Name)}
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") != "self":
                found.add(node.attr)
    return found
