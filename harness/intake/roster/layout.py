"""Tells a class from one submission that has subfolders."""

import re
from collections.abc import Sequence

from harness.intake import limits, names
from harness.intake.archives.gather import gather
from harness.intake.archives.tree import Entry
from harness.intake.code.required import required_files, starter_files
from harness.model.assignment import Assignment
from harness.source.imports import packages_imported
from harness.source.parsing import parse

_TUTORS = re.compile(
    r"(?:readme|licen[cs]e|makefile|notes?|todo|instructions|requirements|rubric|roster|index"
    r"|assignment|grades|gradebook|marks)(?:\.(?:txt|md|rst|pdf|docx|html))?"
    r"|.*\.(?:csv|tsv|xlsx?|ods|json|ya?ml|toml|ini|cfg|log|sh)",
    re.I | re.S,
)


def is_tutors(entry: Entry) -> bool:
    """Whether this is a file that tutors keep beside a class, and so nobody's hand-in."""
    name = entry.name
    return entry.kind == "file" and not names.code_kind(name) and bool(_TUTORS.fullmatch(name))


def is_container(entry: Entry) -> bool:
    return entry.kind == "folder" or names.is_archive(entry.name)


def owner(entry: Entry) -> str:
    """Whose it would be in a class: a folder's name, or a file's without its ending."""
    is_file = entry.kind == "file" or names.is_archive(entry.name) or names.code_kind(entry.name)
    return names.stem(entry.name) if is_file and entry.kind != "folder" else entry.name


def is_class(entries: Sequence[Entry], assignment: Assignment, *, is_packed: bool) -> bool:
    """Whether `entries`, a listing less the tutor's files, are several students'.

    A student hands in each file once, so it is a class if two entries supply the same one.
    """
    loose = [entry for entry in entries if _is_code(entry)]
    named = [entry for entry in loose if names.which_of(entry.name, assignment.files)]
    # Beside the required file itself, a version of it or a helper is no second student.
    stems = [names.stem(file).casefold() for file in assignment.files] if named else []
    own = {e.name for e in loose if any(stem in e.name.casefold() for stem in stems)}
    own |= _helpers(loose) | starter_files(assignment).keys()
    owners: dict[str, set[str]] = {}
    for entry in entries:
        if is_container(entry) or (_is_code(entry) and entry.name not in own):
            for file in supplied(entry, assignment, any_code=not named):
                owners.setdefault(file, set()).add(owner(entry))
                if len(owners[file]) > 1:
                    return True
    if named or is_packed or any(supplied(entry, assignment, any_code=True) for entry in loose):
        return False
    # With none of the work at the top, folders are students, even if only one has any code.
    folders = [e for e in entries if is_container(e) or (e.kind == "link" and "." not in e.name)]
    return len({owner(entry) for entry in folders}) > 1


def supplied(entry: Entry, assignment: Assignment, *, any_code: bool = False) -> set[str]:
    """The required files that `entry` is or holds, by their names or by what they define.

    With `any_code`, any module will do for an assignment's only file if that defines nothing.
    """
    found = gather([("", entry)])
    code = {
        path: found.files.get(path, b"")
        for path in [*found.files, *found.skipped]
        if names.code_kind(names.leaf(path))
    }
    files = set()
    for file in required_files(assignment):
        # A pattern, and not the parser, so that it also sees into notebooks.
        wanted = "|".join(name for each in file.identifying_names for name in each)
        definition = re.compile(rf"(?:class|def) +(?:{wanted})\b".encode())
        for path, data in code.items():
            by_contents = definition.search(data) if wanted else any_code and not file.others
            if file.is_named_by(path) or (by_contents and not file.names_another(path)):
                files.add(file.name)
    return files


def _is_code(entry: Entry) -> bool:
    return entry.kind != "folder" and names.code_kind(entry.name) is not None


def _helpers(loose: Sequence[Entry]) -> set[str]:
    """The names of the files that the first few of `loose` import."""
    files = gather(("", entry) for entry in loose[: limits.CANDIDATES]).files.values()
    return {f"{name}.py" for data in files for name in packages_imported(parse(data))}
