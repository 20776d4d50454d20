"""Works out what a name refers to, across scopes and through the imports between files."""

import ast
from collections.abc import Iterator, Mapping

from harness.source.imports import full_name, module_of
from harness.source.main_guard import on_import
from harness.source.nodes import Definition, Import
from harness.source.scopes import Scope, scopes_in

# A module, a built-in or a library's object, by its dotted name. Or the node that set the name.
Meaning = str | ast.AST


class Names:
    """The names in some modules, which are given by path. `main` is run as a script."""

    def __init__(self, modules: Mapping[str, ast.Module], main: str = "") -> None:
        self.scopes: dict[ast.AST, Scope] = {}
        self._modules: dict[str, Scope] = {}  # by dotted name
        self._imports: dict[ast.AST, str] = {}  # each alias, with the full name of what it imports
        for path, module in modules.items():
            scopes = scopes_in(module.body, as_main=path == main)
            self.scopes |= scopes
            name = module_of(path).removesuffix(".__init__")
            self._modules[name] = next(iter(scopes.values()))
            statements = (node for node in scopes if isinstance(node, Import))
            self._imports |= {a: full_name(s, a, path) for s in statements for a in s.names}
        self.parent = {child: node for node in self.scopes for child in ast.iter_child_nodes(node)}

    def is_own(self, module: str) -> bool:
        """Whether the dotted name is one of the modules, or a package that holds one."""
        return any(f"{name}.".startswith(f"{module}.") for name in self._modules)

    def meanings(self, node: ast.AST) -> set[Meaning]:
        """Of a name such as `a` or `a.b.c`, or of an import. Assignments are not followed."""
        if isinstance(node, ast.Attribute):
            modules = (each for each in self.meanings(node.value) if isinstance(each, str))
            return {each for module in modules for each in self.member(module, node.attr)}
        if not isinstance(node, ast.Name):
            return set(self._followed(node, set())) if node in self._imports else set()
        scope = self.scopes[node].owner(node.id)
        setters = self._in_force(scope, node)
        if not setters and scope.outer and isinstance(scope.node, ast.ClassDef):
            scope = scope.outer.owner(node.id)
            setters = scope.setters.get(node.id, [])
        if setters or scope.outer:
            return {each for setter in setters for each in self._followed(setter, set())}
        starred = set(self._starred(scope, node.id, set()))
        is_own = any(isinstance(each, ast.AST) for each in starred)
        return starred if is_own else {node.id, *starred}

    def member(self, module: str, name: str) -> set[Meaning]:
        return set(self._member(module, name, set()))

    def _member(self, module: str, name: str, seen: set[ast.AST]) -> Iterator[Meaning]:
        if not self.is_own(module) or self.is_own(f"{module}.{name}"):
            yield f"{module}.{name}".lstrip(".")
        if scope := self._modules.get(module):
            for setter in scope.setters.get(name, ()):
                yield from self._followed(setter, seen)
            yield from () if name in scope.setters else self._starred(scope, name, seen)

    def _starred(self, scope: Scope, name: str, seen: set[ast.AST]) -> Iterator[Meaning]:
        for star in scope.setters.get("*", ()):
            yield from self._followed(star, seen, name)

    def _followed(self, setter: ast.AST, seen: set[ast.AST], name: str = "") -> Iterator[Meaning]:
        """An import gives what it imports. `name` is the one to take from a star import."""
        if not isinstance(setter, ast.alias):
            yield setter
        elif isinstance(self.parent[setter], ast.Import):
            yield setter.name if setter.asname else setter.name.partition(".")[0]
        elif setter not in seen:  # modules may import each other
            seen.add(setter)
            module = self._imports[setter].rpartition(".")[0]
            yield from self._member(module, name or setter.name, seen)

    def _in_force(self, scope: Scope, use: ast.Name) -> list[ast.AST]:
        """The setters of a name, less those that surely come after this use or are overwritten."""
        setters = scope.setters.get(use.id, [])
        if scope is not self.scopes[use] or not isinstance(scope.node, ast.Module | Definition):
            return setters
        body = scope.node.body
        # The simple statements at the scope's top level run once each, in order.
        ends = {
            setter: (statement.end_lineno or 0, statement.end_col_offset or 0)
            for setter in setters
            for statement in [setter if isinstance(setter, Definition) else self.parent[setter]]
            if isinstance(statement, ast.Assign | Definition | Import)
            if statement in body or statement in on_import(body)
        }
        before = [setter for setter in ends if ends[setter] <= _start(use)]
        last = max(map(_start, before), default=(0, 0))
        return [s for s in setters if _start(s) >= last and (s in before or s not in ends)]


def _start(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)
