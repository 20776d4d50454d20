"""Finds the statements of a student's own code that one part uses. It runs none of them."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from harness.model.assignment import Assignment, CodePart
from harness.model.imports import files_imported, parsed
from harness.model.submission import Code

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Source:
    """One part's code, as it was handed in or repaired."""

    assignment: Assignment
    part: CodePart
    code: Code
    tested: Sequence[str] = ()  # further files that the part's tests may import

    def under(self, tests: Mapping[str, bytes]) -> "Source":
        """With what those files import, since they are run beside it."""
        trees = (parsed(data) for name, data in tests.items() if name.endswith(".py"))
        tested = {file for tree in trees if tree for file in files_imported(tree)}
        return replace(self, tested=sorted(tested - tests.keys())) if tested else self

    @cached_property
    def modules(self) -> dict[str, ast.Module]:
        """The part's file and those that it imports, without the starter's other files."""
        files, starter = self.code.files, self.assignment.starter_files
        own = {
            name: data
            for name, data in files.items()
            if name not in self.assignment.fixed
            and (name == self.part.task.file or data != starter.get(name))
        }
        return _imported_modules(own, self.part.task.file, *self.tested)

    @cached_property
    def used(self) -> list[tuple[str, ast.stmt]]:
        """Each top-level statement that the part can reach, with its file."""
        task = self.part.task
        return _reached(self.modules, task.defines, task.RUNS_AS_MAIN)

    @property
    def syntax(self) -> list[ast.stmt]:
        return [statement for _, statement in self.used]

    @cached_property
    def is_untouched(self) -> bool:
        """Whether the part's code is the starter's, with no work beside it by another name."""
        task = self.part.task
        ours = _imported_modules(self.assignment.starter_files, task.file)
        if task.file not in ours or task.file not in self.modules:
            return False
        starter = _reached({task.file: ours[task.file]}, task.defines, task.RUNS_AS_MAIN)
        if _shapes(self.used) != _shapes(starter):
            return False
        names = [name for part in self.assignment.code_parts for name in part.task.defines]
        claimed = {id(statement) for _, statement in _reached(self.modules, names, False)}
        provided = _shapes([(task.file, statement) for statement in ours[task.file].body])
        unclaimed = [
            (file, statement)
            for file, module in self.modules.items()
            for statement in module.body
            if isinstance(statement, Definition) and id(statement) not in claimed
        ]
        return set(_shapes(unclaimed)) <= set(provided)


def _imported_modules(files: Mapping[str, bytes], *first: str) -> dict[str, ast.Module]:
    found: dict[str, ast.Module] = {}
    todo = list(first)
    for file in todo:
        if file not in found and file in files and (module := parsed(files[file])):
            found[file] = module
            todo += files_imported(module) if len(files) > 1 else ()
    return found


def _reached(
    modules: Mapping[str, ast.Module], roots: Collection[str], as_main: bool
) -> list[tuple[str, ast.stmt]]:
    """Names are matched across files without regard to scope, so it errs towards too many."""
    every = [(f, s) for f, m in modules.items() for s in m.body if as_main or not is_demo(s)]
    if not roots:
        return every
    bound = [_bound(statement) for _, statement in every]
    wanted, chosen = {*roots, "*"}, set[int]()
    while more := [n for n, names in enumerate(bound) if n not in chosen and names & wanted]:
        chosen.update(more)
        for node in (node for n in more for node in ast.walk(every[n][1])):
            if isinstance(node, ast.Name | ast.Attribute | ast.alias):
                wanted.add(getattr(node, "id", None) or getattr(node, "attr", None) or node.name)  # type: ignore[union-attr]
    return [every[n] for n in sorted(chosen)]


def _bound(statement: ast.stmt) -> set[str]:
    """The names that a top-level statement defines, or whose values it changes."""
    if isinstance(statement, Definition):
        return {statement.name}
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, Definition):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            while isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            names.add(getattr(node, "id", ""))
    return names


def is_demo(statement: ast.AST) -> bool:
    test = statement.test if isinstance(statement, ast.If) else None
    return isinstance(test, ast.Compare) and getattr(test.left, "id", "") == "__name__"


def _shapes(statements: Sequence[tuple[str, ast.stmt]]) -> list[str]:
    """Without imports, comments or docstrings."""
    shapes = []
    for _, statement in statements:
        if not isinstance(statement, ast.Import | ast.ImportFrom) and not _is_text(statement):
            shapes.append(repr([(type(n).__name__, *_own_fields(n)) for n in _walk(statement)]))
    return shapes


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    todo = [node]
    while todo:
        yield (node := todo.pop())
        todo += (child for child in ast.iter_child_nodes(node) if not _is_text(child))


def _own_fields(node: ast.AST) -> list[object]:
    return [value for _, value in ast.iter_fields(node) if isinstance(value, str | int | float)]


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
