"""What a class's findings depend on, apart from the hand-ins and the marker itself."""

import ast
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from posixpath import normpath

from harness.model.folder import MAIN
from harness.model.submission import short_hash
from harness.source.imports import files_imported
from harness.source.nodes import find
from harness.source.parsing import ANY_SIZE, parse
from harness.workspace.course import Course

SETTINGS = "the config's seed, moves, limits, packages or `efficient`"
# A name, or a pattern such as `cases/*`, `case*` or `*.in`. A bare `*` is likelier an operator.
PATH = re.compile(r"[\w./ -]{1,200}|[\w./ -]{2,200}\*[\w*./ -]{0,200}|[\w*./ -]{1,200}\.\w+")
FIELD = re.compile(r"%(?:\(\w*\))?[-\d.]*[a-z]|\{[^{}]*\}")  # as `%` and `format` fill in


def settings(course: Course) -> tuple[object, ...]:
    """Of the rubric, only whether growth counts."""
    config, limits = course.config, course.config.limits
    measured = [bool(part.efficient) for part in course.assignment.code_parts]
    return measured, config.moves, limits.memory_mb, limits.seconds, limits.packages


def assignment_files(course: Course, source: Path) -> dict[str, Path]:
    """All of its folder by name, but for a class, reports, marks or config that is kept there."""
    config, public = course.config, course.assignment.public
    kept = [path.resolve() for path in (source, course.reports, config.marks_file)]
    tutors = {path for path in kept if not path.is_relative_to(public)} | {config.path}

    def counts(path: Path) -> bool:
        return path not in tutors and not path.name.startswith((".", "__pycache__"))

    paths: list[Path] = []
    for parent, folders, files in os.walk(course.folder):
        folders[:] = [name for name in folders if counts(Path(parent, name))]
        paths += (path for name in files if counts(path := Path(parent, name)) and path.is_file())
    return {path.relative_to(course.folder).as_posix(): path for path in sorted(paths)}


def input_hashes(course: Course, source: Path) -> dict[str, str]:
    """Of the settings, public/, assignment.py, the model answer and whatever those two name."""
    assignment, unused = course.assignment, assignment_files(course, source)
    hashes = {SETTINGS: short_hash(ascii((course.config.seed, settings(course))).encode())}
    helpers = (name for name in assignment.starter_files if name.endswith(".py"))
    wanted = {"public", MAIN, *assignment.files, *helpers}  # the model may have its own helpers
    while used := [name for name in unused if any(_is_named(name, each) for each in wanted)]:
        wanted = set()
        for name in used:
            data = unused.pop(name).read_bytes()
            hashes[ascii(name)[1:-1]] = short_hash(data)
            if name.endswith(".py") and not name.startswith("public/"):
                for path in _paths_in(data, name):  # from the top, or from beside that file
                    wanted |= {normpath(path), normpath(f"{name}/../{path}")}
    return hashes


def _is_named(file: str, path: str) -> bool:
    """`path` may be that of a folder, and may hold a `*`."""
    return fnmatchcase(file, path) or file.startswith(f"{path}/")


def _paths_in(code: bytes, file: str) -> Iterator[str]:
    """What it imports, and each string that could be a path, with `*` for what is filled in."""
    tree = parse(code, ANY_SIZE)
    yield from files_imported(tree, file)
    yield "conftest.py"  # which tests use without naming it
    texts: dict[ast.expr, str] = {}
    for node in reversed(find(ast.expr, tree)):  # so that its pieces come before it
        match node:
            case ast.Constant(str(text)):
                texts[node] = FIELD.sub("*", text)
            case ast.JoinedStr(pieces):
                texts[node] = "".join(texts.get(piece, "*") for piece in pieces)
            case ast.BinOp(left, ast.Add(), right):
                texts[node] = texts.get(left, "*") + texts.get(right, "*")
    for text in texts.values():  # a leading `*/` may stand for the assignment's own folder
        yield from filter(PATH.fullmatch, (text, text.removeprefix("*/")))
