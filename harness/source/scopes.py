"""Finds the scope that each node is evaluated in, and the nodes that set each name.

`symtable` knows the same rules, but reads text and does not say which node a symbol came from.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from harness.source.main_guard import on_import
from harness.source.nodes import Definition, Function, bound_name

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass(eq=False)
class Scope:
    node: ast.AST
    outer: "Scope | None" = None  # None for the module
    runs_later: bool = False  # it is a function, or is inside one
    setters: dict[str, list[ast.AST]] = field(default_factory=dict)  # by the name that they set
    declared: dict[str, ast.Global | ast.Nonlocal] = field(default_factory=dict)

    def owner(self, name: str) -> "Scope":
        """The scope whose variable `name` is, here. It is the module's if it is a built-in."""
        scope, is_global = self, False
        while scope.outer:
            is_global |= isinstance(scope.declared.get(name), ast.Global)
            is_visible = scope is self or not isinstance(scope.node, ast.ClassDef)
            if name in scope.setters and is_visible and not is_global:
                break
            scope = scope.outer
        return scope


def scopes_in(body: Iterable[ast.stmt], as_main: bool = False) -> dict[ast.AST, Scope]:
    """Every node of a module's statements, less what only running it as a script would reach."""
    module = ast.Module(list(body), [])
    scopes: dict[ast.AST, Scope] = {module: Scope(module)}
    setters: list[tuple[Scope, str, ast.AST]] = []
    todo: list[ast.AST] = [module]
    for node in todo:
        scope, children = scopes[node], list(ast.iter_child_nodes(node))
        if isinstance(node, ast.If) and not as_main and (side := on_import([node])) != [node]:
            children = [*side]
        elif isinstance(node, Definition | ast.Lambda):  # defaults and decorators stay outside
            inner = Scope(node, scope, scope.runs_later or not isinstance(node, ast.ClassDef))
            inside = node.body if isinstance(node, Definition) else [node.body]
            scopes |= dict.fromkeys(inside, inner)
            if isinstance(node, Function | ast.Lambda):
                given = ast.iter_child_nodes(node.args)
                setters += [(inner, each.arg, each) for each in given if isinstance(each, ast.arg)]
        elif isinstance(node, Comprehension):
            scopes |= dict.fromkeys(children, Scope(node, scope, scope.runs_later))
            scopes[node.generators[0].iter] = scope
        elif isinstance(node, ast.NamedExpr) and isinstance(scope.node, Comprehension):
            scopes[node.target] = scope.outer or scope
        elif isinstance(node, ast.Global | ast.Nonlocal):
            scope.declared |= dict.fromkeys(node.names, node)
        if name := name_set_by(node):
            setters.append((scope, name, node))
        for child in children:
            scopes.setdefault(child, scope)
        todo += children
    # A name that is declared global or nonlocal goes last, once its owner is known to have it.
    for scope, name, node in sorted(setters, key=lambda each: each[1] in each[0].declared):
        owner = scope.owner(name) if name in scope.declared else scope
        owner.setters.setdefault(name, []).append(node)
    return scopes


def name_set_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    if isinstance(node, Definition | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return node.name
    return bound_name(node) if isinstance(node, ast.alias) else None


def runs_now(statement: ast.stmt) -> list[ast.AST]:
    """The nodes that importing the statement runs, so not those inside its functions."""
    return [node for node, scope in scopes_in([statement]).items() if not scope.runs_later]
