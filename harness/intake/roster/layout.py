"""Tells a class from one submission that has subfolders."""

import re
from collections.abc import Sequence
from itertools import islice

from harness.intake import names
from harness.intake.archives.gather import gather
from harness.intake.archives.tree import Entry
from harness.intake.code.starter import starter_files
from harness.model.assignment import Assignment

_TUTORS = re.compile(
    r"(?:readme|licen[cs]e|makefile|notes?|todo|instructions|requirements|rubric|roster|index"
    r"|assignment|grades|gradebook|marks)(?:\.(?:txt|md|rst|pdf|docx|html))?"
    r"|.*\.(?:csv|tsv|xlsx?|ods|json|ya?ml|toml|ini|cfg|log|sh)",
    re.I | re.S,
)
# What students call the parts and versions of their own work.
_PART_WORDS = re.compile(
    r"src|source|code|python|py|lib|app|main|run|game|project|package|helpers?|utils?|tests?|data"
    r"|docs?|documents?|images?|img|figures?|assets|screenshots?|build|dist|out|output|venv|env"
    r"|answers?|report|written|write|up|writeup|text|theory|solutions?|submission|hand|handin|in"
    r"|assignment|homework|hw|exercise|task|lab|part|question|week|files?|my|the|and|of"
    r"|old|older|new|final|backup|bak|copy|draft|archive|previous|original|template|starter"
    r"|v|version|attempt|try|first|second|experiments?|examples?|extra|bonus|untitled"
)
_MOST_PARTS = 4  # folders with code; any more are students, whatever they are called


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


def is_part(entry: Entry, whole: str, assignment: Assignment) -> bool:
    """Whether the name is that of a part of the work called `whole`, rather than of a person."""
    name = owner(entry)
    if name == whole or entry.name in starter_files(assignment):
        return True
    if re.search(r"\d{3}|submission.?\d", name, re.I):
        return False
    own = _words(f"{assignment.name} {assignment.title} {names.stem(assignment.entry)}")
    words = _words(name)
    return bool(words) and all(word in own or _PART_WORDS.fullmatch(word) for word in words)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def is_class(entries: Sequence[Entry], whole: str, assignment: Assignment) -> bool:
    """Whether `entries`, the contents of `whole` less the tutor's files, are several students'."""
    parts = [entry for entry in entries if is_part(entry, whole, assignment)]
    known = {id(entry) for entry in parts}
    others = [entry for entry in entries if id(entry) not in known]
    folders = [e for e in others if is_container(e) or (e.kind == "link" and "." not in e.name)]

    def with_work(some: Sequence[Entry], enough: int) -> list[Entry]:
        distinct = {owner(entry): entry for entry in some if is_container(entry) or _is_code(entry)}
        return list(islice((e for e in distinct.values() if _has_work(e, assignment)), enough))

    versions = with_work([entry for entry in parts if is_container(entry)], _MOST_PARTS + 1)
    if len(versions) > _MOST_PARTS:
        return True
    if not with_work([entry for entry in entries if _is_code(entry)], 1):
        if len({owner(entry) for entry in others}) > 1:
            return bool(folders)
        return bool(versions and with_work(folders, 1))
    # Code lies at the top: one student's own, a loose copy, or a class of lone files.
    strangers = with_work(others, 2)
    if len(strangers) != 1:
        return bool(strangers)
    if len(folders) > 1:
        return strangers[0] in folders or not parts
    if strangers[0].kind == "folder":  # a student's own top folder has more than the one file
        return len(parts) <= 1 and not any(map(_is_code, others))
    return not parts and any(not _has_modules(folder) for folder in folders)


def _is_code(entry: Entry) -> bool:
    return entry.kind != "folder" and names.code_kind(entry.name) is not None


def _has_modules(folder: Entry) -> bool:
    return any(path.endswith(".py") for path in gather([("", folder)]).files)


def _has_work(entry: Entry, assignment: Assignment) -> bool:
    found = gather([("", entry)])
    definition = re.compile(rf"(?:class|def) +(?:{'|'.join(assignment.defines)})\b".encode())
    return any(
        names.is_named(name, assignment.entry) or definition.search(found.files.get(path, b""))
        for path in [*found.files, *found.skipped]
        if names.code_kind(name := names.leaf(path))
    )
