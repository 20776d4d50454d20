"""Finds the student's own file behind a task whose file is the course's, such as a driver."""

from dataclasses import replace

from harness.model.assignment import Assignment, CodePart, Part
from harness.model.errors import AuthorError
from harness.model.folder import blaming_author
from harness.source.imports import files_wanted, modules_run
from harness.source.parsing import ANY_SIZE


def with_drivers(assignment: Assignment) -> Assignment:
    """A task whose file is `fixed` keeps it as its driver, and asks for a file that it imports."""

    def resolved(part: Part) -> Part:
        if not isinstance(part, CodePart) or part.task.file not in assignment.fixed:
            return part
        with blaming_author(assignment.folder, part.line):
            own = _students_file(assignment, part.task.file)
        return replace(part, task=replace(part.task, file=own, driver=part.task.file))

    return replace(assignment, parts=tuple(map(resolved, assignment.parts)))


def imported_by_fixed(assignment: Assignment, name: str) -> set[str]:
    """The paths that a fixed file could import, itself or through other fixed files."""
    fixed = {
        file: data for file, data in assignment.starter_files.items() if file in assignment.fixed
    }
    return files_wanted(modules_run(fixed, name, most=ANY_SIZE)) - fixed.keys()


def _students_file(assignment: Assignment, driver: str) -> str:
    """The first that the driver imports, of those with a model answer that is not the starter."""
    if driver not in assignment.starter_files:
        raise AuthorError(f"`fixed` names {driver}, which is not in public/starter/. Add it.")
    for name in sorted(imported_by_fixed(assignment, driver)):
        model = assignment.folder / name
        if model.is_file() and model.read_bytes() != assignment.starter_files.get(name):
            return name
    raise AuthorError(
        f"{driver} is `fixed` and imports no file that has a model answer, so no student's code "
        "would be run. Import the student's file in it, or take it out of `fixed`."
    )
