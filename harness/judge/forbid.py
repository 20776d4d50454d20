"""Finds where a part's code uses a name, a method or a module that it may not, under any alias."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from harness.judge.source import Source
from harness.source.main_guard import on_import
from harness.source.nodes import Definition

Scope = (
    ast.Module
    | Definition
    | ast.Lambda
    | ast.ListComp
    | ast.SetComp
    | ast.DictComp
    | ast.GeneratorExp
)
# These find a name from a string.
LOOKUPS = frozenset(
    "getattr eval exec __import__ import_module methodcaller attrgetter __getattribute__".split()  # noqa: SIM905
)
NAMESPACES = frozenset({"__builtins__", "__dict__", "vars", "globals"})


@dataclass(frozen=True)
class Use:
    what: str  # as `forbid` lists it; empty for a name that is worked out while the code runs
    file: str
    line: int


def uses(source: Source) -> list[Use]:
    """Those that are certain come first, in the order of the code."""
    forbid, found = source.part.forbid, []
    if not forbid:
        return []
    modules = {file.removesuffix(".py"): _bindings(tree) for file, tree in source.modules.items()}
    nodes = [node for statement in source.syntax for node in ast.walk(statement)]
    members = (each for node in nodes if isinstance(node, ast.ClassDef) for each in node.body)
    methods = {node.name for node in members if isinstance(node, Definition)}
    stored = (n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
    finder = _Finder(forbid, modules, methods, {node.attr for node in stored})
    for file, statement in source.used:
        # A program's main block does bind names.
        bound = _bindings(source.modules[file], source.part.task.RUNS_AS_MAIN)
        lines = finder.search(statement, [bound], "")
        found += [Use(what, file, line) for what, line in lines]
    return sorted(
        found, key=lambda use: (not use.what, use.file != source.part.task.file, use.line)
    )


@dataclass(frozen=True)
class _Finder:
    forbid: Sequence[str]
    own_modules: Mapping[str, Mapping[str, str]]  # with the names that each binds
    own_methods: set[str]
    own_attributes: set[str]

    def search(
        self, node: ast.AST, scopes: list[Mapping[str, str]], inside: str
    ) -> Iterator[tuple[str, int]]:
        """`inside` is the name of the function that the node is in."""
        todo = [(node, scopes, inside)]
        while todo:
            node, scopes, inside = todo.pop()
            yield from (
                (what, getattr(node, "lineno", 0)) for what in self._at(node, scopes, inside)
            )
            if isinstance(node, Scope) and not isinstance(node, ast.ClassDef):
                outside = [*getattr(node, "decorator_list", ()), getattr(node, "args", ast.Pass())]
                todo += [(each, scopes, inside) for each in outside]  # defaults are read outside
                inner, inside = [*scopes, _bindings(node)], getattr(node, "name", inside)
                todo += [(n, inner, inside) for n in _children(node) if n not in outside]
            else:
                todo += [(child, scopes, inside) for child in _children(node)]

    def _at(self, node: ast.AST, scopes: list[Mapping[str, str]], inside: str) -> Iterator[str]:
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            yield from (what for what in self.forbid if self._is(what, _origin(node, scopes)))
            starred = (
                f"{module}.{_origin(node, scopes)}" for module in scopes[0].get("*", "").split()
            )
            yield from (name for name in starred if name in self.forbid)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in self.own_attributes:
            node = node.func  # `self.index` may be the student's, but `items.index(…)` is not
        elif getattr(node, "attr", "") in self.own_attributes:
            return
        if isinstance(node, ast.Attribute) and f".{node.attr}" in self.forbid:
            on_self = getattr(node.value, "id", "") == "self"
            # Inside the student's own method of that name, it can only be wrapping the real one.
            own = node.attr in self.own_methods and (on_self or inside != node.attr)
            if not own and _origin(node, scopes).partition(".")[0] not in self.own_modules:
                yield f".{node.attr}"
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            yield from (what for what in self.forbid if self._is(what, node.module or ""))
        if isinstance(node, ast.Call) and _last_name(node.func) in LOOKUPS:
            yield from self._named_by(node.args[_last_name(node.func) == "getattr" :][:1])
        if isinstance(node, ast.Subscript) and _last_name(node.value) in NAMESPACES | {"modules"}:
            yield from self._named_by([node.slice])

    def _is(self, what: str, origin: str) -> bool:
        """`origin` is such as "sorted" or "heapq.heappush"."""
        for _ in self.own_modules:  # which may only pass on what they import
            module, _, rest = origin.partition(".")
            name, dot, rest = rest.partition(".")
            if imported := self.own_modules.get(module, {}).get(name):
                origin = f"{imported}{dot}{rest}"
        origin = origin.removeprefix("builtins.").removeprefix("__builtins__.")
        if not origin or origin.partition(".")[0] in self.own_modules:
            return False
        if what.startswith("."):  # a function imported by that name, such as numpy's sort
            return origin.endswith(what)
        whole = f"{origin}.".lstrip("_").startswith(f"{what}.")  # _heapq is heapq
        return whole or origin.endswith(f".{what}")

    def _named_by(self, arguments: Sequence[ast.expr]) -> Iterator[str]:
        for argument in arguments:
            if not isinstance(argument, ast.Constant):
                yield ""
                continue
            words = set(re.findall(r"\w+", str(argument.value)))
            yield from (what for what in self.forbid if what.rpartition(".")[2] in words)


def _children(node: ast.AST) -> list[ast.AST]:
    """Without type hints, which use nothing."""
    hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
    return [child for child in ast.iter_child_nodes(node) if child not in hints]


def _last_name(node: ast.expr) -> str:
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "id", getattr(node, "attr", "")))


def _origin(node: ast.expr, scopes: Sequence[Mapping[str, str]]) -> str:
    """The dotted name of the built-in or library's thing; empty for the student's own."""
    path: list[str] = []
    while isinstance(node, ast.Attribute):
        path, node = [node.attr, *path], node.value
    if not isinstance(node, ast.Name):
        return ""
    first = next((scope[node.id] for scope in reversed(scopes) if node.id in scope), node.id)
    return ".".join([first, *path]) if first else ""


def _bindings(scope: ast.AST, with_demos: bool = False) -> dict[str, str]:
    """Each name that the scope binds, with what it stands for where that is an import.

    Under "*" are the modules from which everything is imported.
    """
    found: dict[str, str] = {}
    aliases: dict[str, ast.expr] = {}
    todo = [
        node
        for node in ast.iter_child_nodes(scope)
        if with_demos or not isinstance(node, ast.If) or on_import([node])
    ]
    while todo:
        node = todo.pop()
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                found[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            found["*"] = f"{found.get('*', '')} {node.module}"
        elif isinstance(node, ast.ImportFrom):
            found |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
        elif isinstance(node, Definition):
            found.setdefault(node.name, "")
        elif isinstance(node, ast.arg):
            found.setdefault(node.arg, "")
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            found.setdefault(node.id, "")
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            aliases[node.targets[0].id] = node.value
        if not isinstance(node, Scope):
            todo += ast.iter_child_nodes(node)
    for name, value in aliases.items():
        if getattr(value, "id", "") == name and isinstance(scope, ast.Module):  # sorted = sorted
            found[name] = name
        elif found.get(getattr(value, "id", "")):  # another name for a module
            found[name] = _origin(value, [found])
    return found
