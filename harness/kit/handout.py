"""Chooses the files of an assignment that students may have. All others stay behind.

From public/: the text, the modules that assignment.py and rules.py import, and the data files that
those name. From starter/: the entry file, the fixed files, the form, whatever the text names, and
in turn what they import or name.
"""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from harness.kit.imports import follow, parsed
from harness.model.assignment import Assignment, WrittenPart
from harness.model.errors import UserError

TEXT, FORM = "assignment.md", "answers.md"
_PACKAGE = "<assignment>"  # no absolute import can spell it
_NEVER = re.compile(r"(?:^|/)(?:\.|__pycache__/)|\.py[co]$")


@dataclass(frozen=True)
class Handout:
    public: dict[str, bytes]  # by path from public/, starter/ aside
    starter: dict[str, bytes]
    imports: frozenset[str]  # what the public modules import from elsewhere
    left_out: tuple[str, ...]


def choose_handout(assignment: Assignment) -> Handout:
    public, starter = assignment.public, assignment.starter
    roots = (f"{_PACKAGE}.public.assignment", f"{_PACKAGE}.public.rules")
    code = follow(public.parent, _PACKAGE, roots)
    private = {file for file in code.files if not file.startswith("public/")}
    if private := private | {name for name in code.outside if name.split(".")[0] == "reference"}:
        raise UserError(
            f"{public} imports {min(private)}, which students must not have. "
            "Move the code that needs it out of public/."
        )
    in_starter = _listing(starter)
    in_public = [file for file in _listing(public) if not file.startswith("starter/")]
    chosen = {TEXT, *(file.removeprefix("public/") for file in code.files)}
    chosen |= _data(in_public, code.strings)

    text = _read(public, TEXT, assignment).decode(errors="replace")
    mentioned = {FORM, *(word.rstrip(".") for word in re.findall(r"[\w./-]+", text))}
    given = {assignment.entry, *assignment.fixed, *mentioned.intersection(in_starter)}
    modules = (file.removesuffix(".py").replace("/", ".") for file in given if file.endswith(".py"))
    used = follow(starter, "", modules)
    given |= used.files | _data(in_starter, used.strings)
    for file in used.files - {assignment.entry}:
        defined = {getattr(node, "name", "") for node in parsed(starter / file).body}
        if defined >= set(assignment.defines) and assignment.defines:
            raise UserError(
                f"{starter / file} defines {', '.join(assignment.defines)}, so it may be an "
                "answer. Move it out of starter/."
            )

    files = {file: _read(starter, file, assignment) for file in sorted(given)}
    if FORM not in files and (form := _form(assignment)):
        files[FORM] = form.encode()
    return Handout(
        {file: _read(public, file, assignment) for file in sorted(chosen)},
        files,
        code.outside,
        (
            *(file for file in in_public if file not in chosen and file != "__init__.py"),
            *(f"starter/{file}" for file in in_starter if file not in given),
        ),
    )


def packages_used(path: Path) -> set[str]:
    """The top-level names that one file imports."""
    nodes = list(ast.walk(parsed(path)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}


def _listing(folder: Path) -> list[str]:
    files = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(file for file in files if not _NEVER.search(file))


def _data(files: list[str], strings: frozenset[str]) -> set[str]:
    named = (file for file in files if {file, file.rpartition("/")[2]} & strings)
    return {file for file in named if not file.endswith(".py")}


def _read(folder: Path, file: str, assignment: Assignment) -> bytes:
    path, home = folder / file, assignment.public.parent
    if path.resolve() != home.resolve() / path.relative_to(home):
        raise UserError(f"{path} is a link, and links are not followed. Put the file itself there.")
    if not path.is_file():
        raise UserError(f"{path} is missing, and students need it.")
    data, model = path.read_bytes(), home / assignment.entry
    if not model.is_file():
        raise UserError(f"{model} is missing. It is the model answer.")
    if b"".join(model.read_bytes().split()) in b"".join(data.split()):
        raise UserError(f"{path} holds the model answer. Take it out, since students get the file.")
    return data


def _form(assignment: Assignment) -> str:
    parts = [part for part in assignment.parts if isinstance(part, WrittenPart)]
    return "\n\n\n".join(f"## ({part.label})\n" for part in parts)
