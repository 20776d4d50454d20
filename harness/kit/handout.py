"""Reads public/, all of which students get, and refuses it if it gives an answer away."""

import ast
from dataclasses import dataclass
from pathlib import Path

from harness.kit.imports import follow, parsed
from harness.model.assignment import Assignment, WrittenPart, files_in
from harness.model.errors import UserError

TEXT, FORM = "assignment.md", "answers.md"
_PACKAGE = "<assignment>"  # no absolute import can spell it


@dataclass(frozen=True)
class Handout:
    public: dict[str, bytes]  # by path from public/, starter/ aside
    starter: dict[str, bytes]
    imports: frozenset[str]  # what the public modules import from elsewhere


def read_handout(assignment: Assignment) -> Handout:
    public, files = assignment.public, files_in(assignment.public)
    if TEXT not in files:
        raise UserError(f"{public / TEXT} is missing. Write what students are asked to do in it.")
    for name, data in files.items():
        _check_file(public / name, data, assignment)
    own = {name: data for name, data in files.items() if not name.startswith("starter/")}
    modules = (name.removesuffix(".py").replace("/", ".") for name in own if name.endswith(".py"))
    code = follow(assignment.folder, _PACKAGE, (f"{_PACKAGE}.public.{name}" for name in modules))
    private = {file for file in code.files if not file.startswith("public/")} - {"__init__.py"}
    if private := private | {name for name in code.outside if name.split(".")[0] == "reference"}:
        raise UserError(
            f"{public} imports {min(private)}, which students must not have. "
            "Move the code that needs it out of public/."
        )
    starter = dict(assignment.starter_files)
    written = [part for part in assignment.parts if isinstance(part, WrittenPart)]
    if written and FORM not in starter:
        starter[FORM] = "\n\n\n".join(f"## ({part.label})\n" for part in written).encode()
    return Handout(own, starter, code.outside)


def _check_file(path: Path, data: bytes, assignment: Assignment) -> None:
    folder = assignment.folder
    if path.resolve() != folder.resolve() / path.relative_to(folder):
        raise UserError(f"{path} is a link, and links are not followed. Put the file itself there.")
    for file in assignment.files:
        model = folder / file
        if model.is_file() and b"".join(model.read_bytes().split()) in b"".join(data.split()):
            raise UserError(f"{path} holds the model answer. Take it out: students get the file.")
    if path.suffix != ".py" or path in (assignment.starter / file for file in assignment.files):
        return
    defined = {getattr(node, "name", "") for node in parsed(path).body}
    for names in (part.task.defines for part in assignment.code_parts):
        if names and defined >= set(names):
            raise UserError(
                f"{path} defines {', '.join(names)}, so it may be an answer. Take it out."
            )


def packages_used(path: Path) -> set[str]:
    """The top-level names that one file imports."""
    nodes = list(ast.walk(parsed(path)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name.partition(".")[0] for name in names}
