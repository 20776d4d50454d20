"""Finds and loads an assignment's folder. Built-in ones load exactly as a lecturer's own does."""

import hashlib
import importlib
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from harness.model.assignment import Assignment, CodePart
from harness.model.errors import UserError

T = TypeVar("T")


def built_in_folders() -> dict[str, Path]:
    library = Path(*importlib.import_module("reference").__path__)
    return {path.parent.name: path.parent for path in library.glob("*/exam.py")}


def find_folder(name: str | None, base: Path) -> Path:
    """The folder for a built-in name, or for a path relative to `base`. None is the default."""
    built_in = built_in_folders()
    name = name or importlib.import_module("reference").DEFAULT
    if name.lower() in built_in:
        return built_in[name.lower()].resolve()
    folder = (base / Path(name).expanduser()).resolve()
    if not (folder / "exam.py").is_file():
        raise UserError(
            f"There is no assignment {name!r}. Choose one of {', '.join(sorted(built_in))}, "
            "or a folder with an exam.py, such as `grade new FOLDER` makes."
        )
    return folder


def load_module(folder: Path, name: str) -> ModuleType:
    """Import `name` from the folder, as part of a package so that relative imports work."""
    package = "assignment_" + hashlib.sha256(bytes(folder)).hexdigest()[:12]
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(folder)]
    return importlib.import_module(f"{package}.{name}")


def authors_mistake(folder: Path, error: Exception) -> UserError:
    """An exception from an assignment's own code, reduced to its file and line."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
    where = f"{own[-1].filename}, line {own[-1].lineno}" if own else str(folder)
    return UserError(f"{where}: {type(error).__name__}: {error}")


def load_value(folder: Path, module: str, name: str, kind: type[T]) -> T:
    file = folder / f"{module.replace('.', '/')}.py"
    if not file.is_file():
        raise UserError(f"{file} is missing. It must define {name}.")
    try:
        value = getattr(load_module(folder, module), name, None)
    except Exception as error:
        raise authors_mistake(folder, error) from error
    if not isinstance(value, kind):
        raise UserError(f"{file} must define {name}, as {kind.__name__}(...).")
    return value


def load_assignment(folder: Path) -> Assignment:
    assignment = load_value(folder, "public.assignment", "ASSIGNMENT", Assignment)
    parts = assignment.parts if isinstance(assignment.parts, tuple | list) else ()
    if sum(isinstance(part, CodePart) for part in parts) != 1:
        raise UserError(
            f"{folder / 'public/assignment.py'}: `parts` takes a tuple with one CodePart in it, "
            "as in (CodePart(...),)."
        )
    return assignment
