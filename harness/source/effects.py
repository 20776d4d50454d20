"""Works out which global names one top-level statement sets, changes, reads and calls."""

import ast
from dataclasses import dataclass, field
from functools import lru_cache

from harness.source.nodes import name_of, root_name
from harness.source.scopes import name_set_by, scopes_in

_CHANGING = {"append", "extend", "insert", "add", "update", "setdefault", "sort", "reverse", "fill"}


@dataclass
class Effects:
    sets: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # in place, as with table[i] = 0
    reads: set[str] = field(default_factory=set)  # as the statement runs
    calls: set[str] = field(default_factory=set)
    passes: set[str] = field(default_factory=set)  # names given to a call as they are
    reads_later: set[str] = field(default_factory=set)  # when a function that it defines is called
    changes_later: set[str] = field(default_factory=set)
    changes_arguments: bool = False


@lru_cache(maxsize=64)
def effects(statement: ast.stmt) -> Effects:
    found = Effects()
    for node, scope in scopes_in([statement]).items():
        later = scope.runs_later
        if (name := name_set_by(node)) and not scope.owner(name).outer:
            (found.changes_later if later else found.sets).add(name)
        # A class's body reads the global variable until it has set its own.
        name = _name_read_by(node)
        if name and isinstance(scope.owner(name).node, ast.Module | ast.ClassDef):
            (found.reads_later if later else found.reads).add(name)
        if name := _name_changed_by(node):
            if not scope.owner(name).outer:
                (found.changes_later if later else found.changes).add(name)
            elif name != "self":
                found.changes_arguments |= isinstance(scope.owner(name).setters[name][0], ast.arg)
        if isinstance(node, ast.Call) and not later:
            found.calls.add(root_name(node.func))
            found.passes |= {each.id for each in node.args if isinstance(each, ast.Name)}
    return found


def _name_read_by(node: ast.AST) -> str:
    if isinstance(node, ast.AugAssign):
        return root_name(node.target)
    return node.id if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) else ""


def _name_changed_by(node: ast.AST) -> str:
    match node:
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            return root_name(node)
        case ast.Call(ast.Attribute(changed, method)) if method in _CHANGING:
            return root_name(changed)
        case ast.Call(function, [changed, *_]) if name_of(function) == "setattr":
            return root_name(changed)
    return ""
