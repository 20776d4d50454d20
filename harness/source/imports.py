"""Follows imports, to find the files that Python code needs."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path

from harness.model.assignment import files_in
from harness.source.nodes import Function, Import, find, name_of
from harness.source.parsing import ANY_SIZE, PARSED_BYTES, parse

NEVER_NEEDED = ("assignment.py", "public", "starter")
IMPORTERS = ("import_module", "__import__")
_MOST_LEVELS = 30  # of packages in one name


def full_name(statement: Import, alias: ast.alias, path: str) -> str:
    """The dotted name of what is imported by a statement in the file at `path`."""
    if isinstance(statement, ast.Import):
        return alias.name
    name = "." * statement.level + ".".join(filter(None, [statement.module, alias.name]))
    try:  # the top folder counts as a package, since an assignment's folder is loaded as one
        return resolve_name(name, ".".join(["<top>", *path.split("/")[:-1]])).removeprefix("<top>.")
    except ImportError:
        return ""


def imported(tree: ast.AST | None, path: str = "", *, in_functions: bool = True) -> set[str]:
    """The dotted names of all that the code imports. A name's last word may not be a module."""
    found, todo = set[str](), [tree] if tree else []
    for node in todo:
        children: Iterable[ast.AST] = ast.iter_child_nodes(node)
        match node:
            case ast.Name() | ast.Constant():  # most nodes, so passed over quickly
                continue
            case ast.Import() | ast.ImportFrom():
                found |= {full_name(node, alias, path) for alias in node.names}
            case ast.Call(called, [ast.Constant(str(name)), *_]) if name_of(called) in IMPORTERS:
                found.add(name)
            case ast.Assign([ast.Name("__all__")], names) if path.endswith("/__init__.py"):
                # `from package import *` imports the modules that are listed here.
                package = path.rpartition("/")[0].replace("/", ".")
                found |= {f"{package}.{each.value!s}" for each in find(ast.Constant, names)}
            case ast.Assign([ast.Name("pytest_plugins")], names):
                found |= {str(each.value) for each in find(ast.Constant, names)}
            case ast.If(ast.Name("TYPE_CHECKING" as name)) if not _sets(tree, name):
                children = node.orelse
        if in_functions or not isinstance(node, Function):
            todo += children
    return found - {""}


def _sets(tree: ast.AST | None, name: str) -> bool:
    return any(each.id == name and isinstance(each.ctx, ast.Store) for each in find(ast.Name, tree))


def files_for(names: Iterable[str]) -> Iterator[str]:
    """The paths that importing those names could run: each module and the packages above it."""
    for name in sorted(names):
        words = name.split(".", _MOST_LEVELS)
        for count in range(1, len(words) + 1):
            start = "/".join(words[:count])
            yield from (f"{start}/__init__.py", f"{start}.py")


def files_imported(tree: ast.AST | None, path: str = "") -> list[str]:
    """The paths that could answer the imports of `tree`, which is in the file at `path`."""
    return list(files_for(imported(tree, path)))


def packages_imported(tree: ast.AST | None) -> set[str]:
    """The first word of each name that is imported."""
    return {name.partition(".")[0] for name in imported(tree)}


def modules_run(
    code: Mapping[str, bytes],
    *entries: str,
    without: Collection[str] = (),
    most: float = PARSED_BYTES,
) -> dict[str, ast.Module | None]:
    """The entry files and each file that they import, directly or not. None if not parsed.

    The trees are shared, and must not be changed.
    """
    run: dict[str, ast.Module | None] = {}
    queue, size = list(entries), 0
    for path in queue:
        if path in code and path not in run and (path in entries or path not in without):
            size += len(code[path])
            run[path] = _module(path, code[path], most) if size <= most else None
            queue += files_imported(run[path], path) if len(run) < len(code) else ()
    return run


@lru_cache(maxsize=8)  # a hand-in's files are asked about again and again
def _module(path: str, source: bytes, most: float) -> ast.Module | None:
    """The path keeps two files with one text from sharing their nodes."""
    return parse(source, most)


def files_wanted(run: Mapping[str, ast.Module | None]) -> set[str]:
    """The paths that these modules could import, whether or not they are there."""
    return {name for path, module in run.items() for name in files_imported(module, path)}


def with_needs(
    folder: Path, first: Collection[str], skip: Collection[str] = ()
) -> dict[str, bytes]:
    """Those files of the folder, and all in it that they use. A folder that is used comes whole."""
    files = {name: (folder / name).read_bytes() for name in first}
    unused = {path.name for path in folder.iterdir()} - {*NEVER_NEEDED, *first, *skip}
    todo = list(first)
    for file in todo:
        tree = parse(files[file], ANY_SIZE) if file.endswith(".py") else None
        for name in sorted(_names_used(tree, file) & unused):
            unused.remove(name)
            if (path := folder / name).is_dir():
                found = {f"{name}/{inner}": data for inner, data in files_in(path).items()}
            else:
                found = {name: path.read_bytes()}
            files |= found
            todo += found
    return files


def _names_used(tree: ast.AST | None, path: str) -> set[str]:
    """The top folder's files and folders that the code imports from, or names in a path."""
    texts = (node.value for node in find(ast.Constant, tree))
    paths = (text for text in texts if isinstance(text, str) and "\n" not in text)
    words = {word for text in paths for word in re.split(r"[/\\]", text)}
    modules = {file.partition("/")[0] for file in files_imported(tree, path)}
    return modules | {word for word in words if not word.endswith(".py")}


def module_of(file: str) -> str:
    """The name by which a file is imported, such as "lib.heap" for lib/heap.py."""
    return file.removesuffix(".py").replace("/", ".")
