"""Reads public/, all of which students get, and refuses it if it gives an answer away."""

import ast
from dataclasses import dataclass

from harness.kit.leaks import Secrets
from harness.model.assignment import Assignment, WrittenPart, files_in
from harness.model.errors import UserError
from harness.model.folder import blaming_author
from harness.source.imports import files_for, imported, modules_run
from harness.source.parsing import ANY_SIZE

TEXT, FORM = "assignment.md", "answers.md"
_PACKAGE = "<assignment>"  # no absolute import can spell it


@dataclass(frozen=True)
class Handout:
    public: dict[str, bytes]  # by path from public/, starter/ aside
    starter: dict[str, bytes]
    imports: frozenset[str]  # what the public modules import


def read_handout(assignment: Assignment) -> Handout:
    public, files = assignment.public, files_in(assignment.public)
    if TEXT not in files:
        raise UserError(f"{public / TEXT} is missing. Write what students are asked to do in it.")
    _check_files(assignment, files)
    own = {name: data for name, data in files.items() if not name.startswith("starter/")}
    imports = _imports(assignment, files, [name for name in own if name.endswith(".py")])
    paths = (file.partition("/") for file in files_for(imports))
    beside = {file for top, _, file in paths if top == _PACKAGE and not file.startswith("public/")}
    private = {file for file in beside - {"__init__.py"} if (assignment.folder / file).is_file()}
    if private := private | {name for name in imports if name.split(".")[0] == "reference"}:
        raise UserError(
            f"{public} imports {min(private)}, which students must not have. "
            "Move the code that needs it out of public/."
        )
    starter = dict(assignment.starter_files)
    written = [part for part in assignment.parts if isinstance(part, WrittenPart)]
    if written and FORM not in starter:
        starter[FORM] = "\n\n\n".join(f"## ({part.label})\n" for part in written).encode()
    return Handout(own, starter, frozenset(imports))


def _imports(assignment: Assignment, files: dict[str, bytes], modules: list[str]) -> set[str]:
    """All that those modules of public/ import, by themselves or through the starter."""
    top = f"{_PACKAGE}/public/"
    code = {top + name: data for name, data in files.items()}
    run = modules_run(code, *(top + name for name in modules), most=ANY_SIZE)
    for path in (path for path in run if run[path] is None):
        with blaming_author(assignment.folder):  # to say which line is wrong
            ast.parse(code[path], assignment.public / path.removeprefix(top))
    return {name for path, module in run.items() for name in imported(module, path)}


def _check_files(assignment: Assignment, files: dict[str, bytes]) -> None:
    folder, secrets = assignment.folder, Secrets(assignment)
    showing_code = {TEXT, *(f"starter/{file}" for file in assignment.files)}
    for name, data in files.items():
        path = assignment.public / name
        if path.resolve() != folder.resolve() / path.relative_to(folder):
            raise UserError(
                f"{path} is a link, and links are not followed. Put the file itself there."
            )
        secrets.check(path, data, may_show_code=name in showing_code)
