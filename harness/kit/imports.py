"""Follows import statements, so that only files which are used get packed."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.model.errors import UserError
from harness.model.imports import files_imported


@dataclass(frozen=True)
class Reached:
    files: frozenset[str]  # relative to the folder
    outside: frozenset[str]  # the dotted names that they import from elsewhere


def follow(
    folder: Path, package: str, modules: Iterable[str], skip: tuple[str, ...] = ()
) -> Reached:
    """`folder` holds `package`. If that is empty, it holds modules that import each other flat.

    Modules whose names start with one of `skip` are left out.
    """
    files, outside = set[str](), set[str]()
    prefix = package.split(".") if package else []
    todo = list(modules)
    for name in todo:
        if name.startswith(skip):
            continue
        words = name.split(".")
        found = list(_files(folder, words[len(prefix) :])) if words[: len(prefix)] == prefix else []
        if not found:
            outside.add(name)
        for file in set(found) - files:
            files.add(file)
            for node in _nodes(_parsed(folder / file)):
                todo += _imported(node, prefix + file.split("/")[:-1])
    return Reached(frozenset(files), frozenset(outside))


def packages_used(path: Path) -> set[str]:
    """The top-level names that one file imports."""
    return {file.partition("/")[0].removesuffix(".py") for file in files_imported(_parsed(path))}


def _parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), path)
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}.") from None


def _files(folder: Path, words: list[str]) -> Iterator[str]:
    """The module and the packages above it. The last word may be a name inside the module."""
    for count in range(1, len(words) + 1):
        stem = "/".join(words[:count])
        yield from (f for f in (f"{stem}.py", f"{stem}/__init__.py") if (folder / f).is_file())


def _nodes(module: ast.Module) -> Iterator[ast.AST]:
    todo: list[ast.AST] = [module]
    for node in todo:
        yield node
        if isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            todo += node.orelse
        else:
            todo += ast.iter_child_nodes(node)


def _imported(node: ast.AST, package: list[str]) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if not isinstance(node, ast.ImportFrom):
        return []
    base = package[: max(0, len(package) - node.level + 1)] if node.level else []
    return [".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names]
