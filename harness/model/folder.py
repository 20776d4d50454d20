"""Finds and loads an assignment's folder. Built-in ones load exactly as a lecturer's own does."""

import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from harness.model.assignment import Assignment
from harness.model.errors import AuthorError, UserError

MAIN = "assignment.py"


def built_in_folders() -> dict[str, Path]:
    library = Path(*importlib.import_module("reference").__path__)
    return {path.parent.name: path.parent for path in library.glob(f"*/{MAIN}")}


def find_folder(name: str | None, base: Path) -> Path:
    """The folder for a built-in name, or for a path relative to `base`. None is the default."""
    built_in = built_in_folders()
    name = name or importlib.import_module("reference").DEFAULT
    if name.lower() in built_in:
        return built_in[name.lower()].resolve()
    folder = (base / Path(name).expanduser()).resolve()
    if (folder / MAIN).is_file():
        return folder
    if (folder / "exam.py").is_file():
        raise UserError(
            f"{folder} is in the old form, with exam.py and public/assignment.py. Those two become "
            f'one {MAIN}: see "Upgrading an assignment" in CHANGELOG.md.'
        )
    raise UserError(
        f"There is no assignment {name!r}. Choose one of {', '.join(sorted(built_in))}, "
        f"or a folder with an {MAIN}, such as `grade new FOLDER` makes."
    )


def package_name(folder: Path) -> str:
    return "assignment_" + hashlib.sha256(bytes(folder)).hexdigest()[:12]


def load_module(folder: Path, name: str) -> ModuleType:
    """Import `name` from the folder, as part of a package so that relative imports work."""
    package = package_name(folder)
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(folder)]
    return importlib.import_module(f"{package}.{name}")


def load_assignment(folder: Path) -> Assignment:
    with blaming_author(folder):
        assignment = getattr(load_module(folder, "assignment"), "ASSIGNMENT", None)
    if not isinstance(assignment, Assignment):
        raise UserError(f"{folder / MAIN} must define ASSIGNMENT = Assignment(name, title, parts).")
    return replace(assignment, parts=tuple(assignment.parts), folder=folder)


@contextmanager
def blaming_author(folder: Path, line: int = 0) -> Iterator[None]:
    """Reduces a mistake in the assignment to one message, with its file and line.

    `line` is the place in assignment.py to name, where nothing nearer is known.
    """
    try:
        yield
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        first = error.__cause__ if isinstance(error, AuthorError) else None
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        if isinstance(culprit := getattr(error, "culprit", None), tuple) and len(culprit) == 2:
            places += [(str(folder / culprit[0]), culprit[1])] if type(culprit[1]) is int else []
        elif code := getattr(culprit, "__code__", None):
            places.append((code.co_filename, code.co_firstlineno))
        if first:
            places += [(f.filename, f.lineno) for f in traceback.extract_tb(first.__traceback__)]
        own = [place for place in places if Path(place[0]).is_relative_to(folder)]
        file, number = own[-1] if own else (folder / MAIN, line)
        where = f"{file}, line {number}" if number else str(file)
        raise UserError(f"{where}: {_explain(error, folder)}") from error


def _explain(error: BaseException, folder: Path) -> str:
    if isinstance(error, AuthorError):
        return str(error)
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text.rstrip('.')}. {_remedy(error, folder)}".rstrip()


def _remedy(error: BaseException, folder: Path) -> str:
    """Empty where Python's own message says all that is known."""
    offered = importlib.import_module("harness").__all__
    match error:
        case ModuleNotFoundError(name=name) if any(folder.glob(f"{name}*")):
            return f"Import the assignment's own files with a dot: from .{name} import …"
        case ModuleNotFoundError():
            return "Check its spelling, or install it where the marker is installed."
        case ImportError(name="harness"):
            return 'The names to import are in "Setting your own assignment", in the manual.'
        case NameError(name=name) if name in offered:
            return f"Add this at the top of the file: from harness import {name}"
    return ""
