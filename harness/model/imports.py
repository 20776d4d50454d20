"""Finds the files that Python code needs beside it, without running it."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path

from harness.model.assignment import files_in

NEVER_NEEDED = ("assignment.py", "public", "starter")


def parsed(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def files_imported(tree: ast.AST) -> Iterator[str]:
    """Every path that one of its imports could mean."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        else:
            continue
        for name in names:
            yield from (f"{name.replace('.', '/')}{end}" for end in (".py", "/__init__.py"))


def names_used(tree: ast.AST) -> set[str]:
    """The files and folders beside it that it imports from, or names in a path."""
    texts = (n.value for n in ast.walk(tree) if isinstance(n, ast.Constant))
    paths = (text for text in texts if isinstance(text, str) and "\n" not in text)
    words = {word for path in paths for word in re.split(r"[/\\]", path)}
    imported = {file.partition("/")[0] for file in files_imported(tree)}
    return imported | {word for word in words if not word.endswith(".py")}


def with_needs(
    folder: Path, first: Collection[str], skip: Collection[str] = ()
) -> dict[str, bytes]:
    """Those files of the folder, and all in it that they use. A folder that is used comes whole."""
    files = {name: (folder / name).read_bytes() for name in first}
    unused = {path.name for path in folder.iterdir()} - {*NEVER_NEEDED, *first, *skip}
    todo = list(first)
    for file in todo:
        tree = parsed(files[file]) if file.endswith(".py") else None
        for name in sorted(names_used(tree) & unused) if tree else ():
            unused.remove(name)
            if (path := folder / name).is_dir():
                found = {f"{name}/{inner}": data for inner, data in files_in(path).items()}
            else:
                found = {name: path.read_bytes()}
            files |= found
            todo += found
    return files
