"""Works out which global names one top-level statement sets, changes, reads and calls."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from harness.intake.code.source import Definition, Function

_CHANGING = {"append", "extend", "insert", "add", "update", "setdefault", "sort", "reverse", "fill"}


@dataclass(frozen=True)
class Effects:
    sets: frozenset[str]
    changes: frozenset[str]  # in place, as with table[i] = 0
    reads: frozenset[str]  # as the statement runs
    calls: frozenset[str]
    passes: frozenset[str]  # names given to a call as they are
    reads_later: frozenset[str]  # when a function that it defines is called
    changes_later: frozenset[str]
    changes_arguments: bool


def effects(statement: ast.stmt) -> Effects:
    now = list(_scope([statement]))
    inner = {n.id for c in now if isinstance(c, ast.comprehension) for n in _names(c.target)}
    sets = _set_by(now)
    reads = _read_by(now) - (inner - sets)
    for node in now:
        if isinstance(node, ast.ClassDef):
            reads |= _read_by(list(_scope(node.body)))
    reads_later: set[str] = set()
    changes_later: set[str] = set()
    changes_arguments = False
    stack: list[tuple[ast.AST, set[str]]] = [(node, set()) for node in now]
    while stack:
        node, outer = stack.pop()
        if isinstance(node, ast.ClassDef):
            stack += [(each, outer) for each in _scope(node.body)]
        elif isinstance(node, Function | ast.Lambda):
            body = list(_scope([node.body] if isinstance(node, ast.Lambda) else node.body))
            shared = {name for each in body if isinstance(each, ast.Global) for name in each.names}
            arguments = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
            own = (outer | arguments | _set_by(body)) - shared
            loops = {
                n.id for c in body if isinstance(c, ast.comprehension) for n in _names(c.target)
            }
            reads_later |= _read_by(body) - own - loops
            changes_later |= (_changed_by(body) - own) | (shared & _set_by(body))
            changes_arguments |= bool(_changed_by(body) & arguments - {"self"})
            stack += [
                (each, own | loops) for each in body if isinstance(each, Definition | ast.Lambda)
            ]
    calls = [node for node in now if isinstance(node, ast.Call)]
    return Effects(
        frozenset(sets),
        frozenset(_changed_by(now)),
        frozenset(reads),
        frozenset(root(call.func) for call in calls),
        frozenset(arg.id for call in calls for arg in call.args if isinstance(arg, ast.Name)),
        frozenset(reads_later),
        frozenset(changes_later),
        changes_arguments,
    )


def root(node: ast.AST) -> str:
    """The name at the start of an expression such as `a.b[c].d`, if there is one."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def runs_now(statement: ast.stmt) -> Iterator[ast.AST]:
    """The nodes of `statement`, less the bodies of the functions and classes that it defines."""
    return _scope([statement])


def _scope(nodes: list[ast.stmt] | list[ast.expr]) -> Iterator[ast.AST]:
    stack: list[ast.AST] = [*nodes]
    while stack:
        node = stack.pop()
        yield node
        for field, value in ast.iter_fields(node):
            if field != "body" or not isinstance(node, Definition | ast.Lambda):
                values = value if isinstance(value, list) else [value]
                stack += [each for each in values if isinstance(each, ast.AST)]


def _names(node: ast.AST) -> list[ast.Name]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Name)]


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _set_by(nodes: list[ast.AST]) -> set[str]:
    private = {n for c in nodes if isinstance(c, ast.comprehension) for n in _names(c.target)}
    found = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in private:
            found.add(node.id)
        elif isinstance(node, Definition):
            found.add(node.name)
        elif isinstance(node, ast.alias):
            found.add(bound_name(node))
    return found


def _read_by(nodes: list[ast.AST]) -> set[str]:
    found = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    return found | {root(node.target) for node in nodes if isinstance(node, ast.AugAssign)}


def _changed_by(nodes: list[ast.AST]) -> set[str]:
    found = set()
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            found.add(root(node))
        elif isinstance(node, ast.Call):
            if isinstance(node.func, ast.Attribute) and node.func.attr in _CHANGING:
                found.add(root(node.func))
            elif root(node.func) == "setattr" and node.args:
                found.add(root(node.args[0]))
    return found - {""}
