"""Reads public/, all of which students get, and refuses it if it gives an answer away."""

from dataclasses import dataclass

from harness.kit.imports import follow
from harness.kit.leaks import secrets_of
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
    _check_files(assignment, files)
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


def _check_files(assignment: Assignment, files: dict[str, bytes]) -> None:
    folder, secrets = assignment.folder, secrets_of(assignment)
    showing_code = {TEXT, *(f"starter/{file}" for file in assignment.files)}
    for name, data in files.items():
        path = assignment.public / name
        if path.resolve() != folder.resolve() / path.relative_to(folder):
            raise UserError(
                f"{path} is a link, and links are not followed. Put the file itself there."
            )
        secrets.check(path, data, may_show_code=name in showing_code)
