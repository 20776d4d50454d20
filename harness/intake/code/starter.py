"""Compares a student's copies of the starter files with the course's own."""

import ast
import functools
from collections.abc import Iterator, Mapping

from harness.intake.code.required import RequiredFile
from harness.source.needs import needs
from harness.source.nodes import Definition, Function, assigned, find, name_of, shape
from harness.source.parsing import parse
from harness.source.reach import is_untouched


def is_starter_file(module: ast.Module | None, required: RequiredFile) -> bool:
    name, names = required.name, () if required.runs_whole else required.defines
    if module is None or (names and name not in required.starter):
        return False
    return is_untouched({name: module}, {name: required.ours}, names, "" if names else name)


def is_like_starter(module: ast.Module | None, required: RequiredFile) -> bool:
    """Whether it does nothing that the starter does not, as with another edition of the starter."""
    if required.runs_whole or module is None:
        return is_starter_file(module, required)
    theirs, allowed = (_features(each, required) for each in (module, required.ours))
    return {each for each in allowed if each.isidentifier()} <= theirs <= allowed


def _features(module: ast.Module, required: RequiredFile) -> set[str]:
    """What it defines and calls, its numbers, and its kinds of loop and arithmetic."""
    found = {node.name for node in module.body if isinstance(node, Definition)}
    for node in find(ast.AST, *needs([module.body], required.defines)[0]):
        if isinstance(node, Definition):
            found.add(node.name)
        elif isinstance(node, ast.Call):
            found.add(f"{name_of(node.func)}()")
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
    # If over a third of it differs, it is another year's starter and not the student's edit.
    edited = 3 * sum(theirs.get(name) == ours[name] for name in ours) >= 2 * len(ours)
    return changed if edited else (), frozenset(_offered(their_module) - _offered(our_module))


def _pieces(body: list[ast.stmt]) -> Iterator[tuple[str, object]]:
    yield from ((name, shape([value])) for name, value in assigned(body).items())
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _pieces(node.body)
        elif isinstance(node, Function):
            yield node.name, shape([node])


def _offered(module: ast.Module) -> set[str]:
    found = {name for name, _ in _pieces(module.body)}
    found |= {node.name for node in ast.walk(module) if isinstance(node, Definition)}
    return found | {n.attr for n in find(ast.Attribute, module) if isinstance(n.ctx, ast.Store)}


def _borrowed(code: Mapping[str, bytes], required: RequiredFile) -> set[str]:
    """The names that the code which is run may take from another module or its objects."""
    modules = required.modules(code).values()
    found = {alias.name for node in find(ast.ImportFrom, *modules) for alias in node.names}
    if "*" in found:
        found |= {node.id for node in find(ast.Name, *modules)}
    return found | {n.attr for n in find(ast.Attribute, *modules) if name_of(n.value) != "self"}
