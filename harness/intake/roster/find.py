"""Finds who handed in what, in a class folder, an LMS's download or one submission."""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.intake import limits, names
from harness.intake.archives import tree
from harness.intake.archives.listing import open_archive, seekable
from harness.intake.archives.tree import Entry, Unreadable
from harness.intake.code.required import starter_files
from harness.intake.roster import layout
from harness.intake.roster.downloads import from_download
from harness.intake.roster.hand_in import HandIn
from harness.model.assignment import Assignment
from harness.model.errors import UserError
from harness.model.groups import grouped
from harness.source.imports import packages_imported
from harness.source.parsing import PARSED_BYTES, parse

_ACCEPTED = "Give a class folder, an LMS download, or one student's folder, .zip, .py or .ipynb."


def find_hand_ins(path: Path, assignment: Assignment, scratch: Path) -> list[HandIn]:
    """Every student under `path`, in order of id. `scratch` must outlive the hand-ins."""
    try:
        path.stat()
        top = tree.named_by_user(path)
        if student := _in_download(path, top):
            return _unique([student])
        if top.kind == "file" and names.code_kind(top.name):
            return _unique([_lone_file(top, assignment)])
        if top.kind == "special" or not layout.is_container(top):
            raise UserError(f"{path} is not something that can be marked. {_ACCEPTED}")
        entries = _listing(top, assignment, scratch)
    except FileNotFoundError:
        raise UserError(f"{path} does not exist. {_ACCEPTED}") from None
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). {_ACCEPTED}") from None
    except Unreadable as error:
        raise UserError(f"{path} {error}. Unpack it or download it again.") from None
    if not entries:
        raise UserError(f"{path} holds no hand-ins. {_ACCEPTED}")
    if {"assignment.py", "public"} <= {entry.name for entry in entries}:
        return _unique([_model_answer(top, entries, assignment)])
    found = _class(top, entries, assignment, scratch, 0)
    if found is None:
        found = [_only_student(top, entries, assignment)]
    return _unique(found)


def _class(
    top: Entry, entries: list[Entry], assignment: Assignment, scratch: Path, depth: int
) -> list[HandIn] | None:
    """The students in `entries`, the listing of `top`, or None if it is one submission."""
    found, rest = from_download(entries)
    if found:
        return found + _plain(rest, assignment)
    containers = [entry for entry in entries if layout.is_container(entry)]
    try:
        if len(entries) == len(containers) == 1 and depth < limits.ARCHIVE_DEPTH:
            inner = _listing(entries[0], assignment, scratch)
            return _class(entries[0], inner, assignment, scratch, depth + 1)
        # A download in several parts, or both zipped and unpacked, or with other files beside it.
        merged = [entry for entry in entries if not layout.is_container(entry)]
        for container in containers:
            inner = _listing(container, assignment, scratch)
            if len(from_download(inner)[0]) < 2:
                break
            merged += inner
        else:
            found, rest = from_download(merged)
            if found:
                return found + _plain(rest, assignment)
    except Unreadable:
        pass  # it is then someone's hand-in, and waits with the cause when it is read
    if layout.is_class(entries, assignment, is_packed=top.kind == "file" or top.inside is not None):
        return _plain(entries, assignment)
    return None


def _listing(entry: Entry, assignment: Assignment, scratch: Path) -> list[Entry]:
    if entry.kind == "file":
        entry, _ = open_archive(entry.name, seekable(entry, scratch), limits.DOWNLOAD_ENTRIES)
    elif entry.kind != "folder":
        raise Unreadable("is not an ordinary file")
    return [child for child in tree.children(entry) if not _is_stray(child, assignment)]


def _is_stray(entry: Entry, assignment: Assignment) -> bool:
    if entry.kind != "folder":
        return layout.is_tutors(entry) and not _is_sent(entry)
    try:
        inside = {child.name for child in tree.children(entry)}
    except Unreadable:
        return False
    if not inside.isdisjoint(assignment.files):
        return False
    is_reports = entry.name == "reports" or inside >= {"results.json", "marks.csv", "students"}
    return is_reports or entry.name.startswith(".") or (entry.name == "venv" and not inside)


def _plain(entries: Sequence[Entry], assignment: Assignment) -> list[HandIn]:
    """One hand-in for each name, so that jane.py and jane.pdf are the same student's."""
    ours = starter_files(assignment).keys() - assignment.files
    theirs = (
        e for e in entries if not (layout.is_tutors(e) or (e.kind == "file" and e.name in ours))
    )
    found = []
    for name, own in grouped((layout.owner(entry), entry) for entry in theirs).items():
        items = tuple(("" if e.kind == "folder" or len(own) == 1 else e.name, e) for e in own)
        doubt = None
        if own[0].kind != "folder" and names.which_of(own[0].name, assignment.files):
            doubt = (
                f"{own[0].name} lies loose in the class's folder, so it "
                "may not be a student's hand-in."
            )
        found.append(HandIn(name, name, items, doubt=doubt))
    return found


def _one(entry: Entry) -> HandIn:
    named, _ = from_download([entry])
    if named and named[0].items:
        return named[0]
    return HandIn(layout.owner(entry), layout.owner(entry), (("", entry),))


def _in_download(path: Path, entry: Entry) -> HandIn | None:
    """If an LMS named `entry`, its student's whole hand-in, from the files beside it."""
    if entry.kind == "special" or not any(each.items for each in from_download([entry])[0]):
        return None
    try:
        beside = tree.children(tree.named_by_user(Path(os.path.abspath(path)).parent))
    except Unreadable:
        beside = ()
    found, _ = from_download(
        [each for each in beside if not layout.is_tutors(each) or _is_sent(each)]
    )
    return next((each for each in found if each.is_at(path)), None) or _one(entry)


def _is_sent(entry: Entry) -> bool:
    """Whether an LMS named it. Then even a .csv file is a student's, and not the tutor's."""
    return bool(from_download([entry])[0])


def _only_student(top: Entry, entries: list[Entry], assignment: Assignment) -> HandIn:
    containers = [entry for entry in entries if layout.is_container(entry)]
    if top.kind != "folder" or not containers:
        return _one(top)
    if len(entries) == 1:  # a class of one
        return _one(entries[0])
    with_work = [entry for entry in entries if layout.supplied(entry, assignment, any_code=True)]
    if not with_work or not all(map(layout.is_container, with_work)):
        return _one(top)
    beside = next((e for e in entries if layout.owner(e) != layout.owner(with_work[0])), None)
    if beside is None:  # ada.zip and ada.pdf
        return _plain(entries, assignment)[0]
    doubt = (
        f"{with_work[0].name} and {beside.name} were marked as one student's work, "
        "but may come from two students."
    )
    return replace(_one(top), doubt=doubt)


def _model_answer(folder: Entry, entries: list[Entry], assignment: Assignment) -> HandIn:
    """An assignment's own folder, less public/ and any class or kit that is kept in it."""
    own = [
        entry
        for entry in entries
        if entry.name != "public"
        and not (layout.is_container(entry) and layout.supplied(entry, assignment))
    ]
    return replace(_one(folder), items=tuple((entry.name, entry) for entry in own))


def _lone_file(file: Entry, assignment: Assignment) -> HandIn:
    """A required file comes with the modules beside it that it imports, as when it is run."""
    hand_in = _one(file)
    if file.name not in assignment.files:
        return hand_in
    folder = tree.named_by_user(Path(str(file.source)).parent)
    beside = {e.name: e for e in tree.children(folder) if e.name != file.name}
    own = [file]
    for entry in own:
        module = parse(tree.read(entry, PARSED_BYTES)) if entry.kind == "file" else None
        for top in sorted(packages_imported(module)):
            own += [beside.pop(name) for name in (f"{top}.py", top) if name in beside]
    return replace(hand_in, items=tuple((entry.name, entry) for entry in own))


def _unique(hand_ins: list[HandIn]) -> list[HandIn]:
    """Ids become file names, on disks that may ignore letter case and how accents are encoded."""

    def key(text: str) -> str:
        return unicodedata.normalize("NFC", text).casefold()

    ordered = sorted(hand_ins, key=lambda hand_in: (hand_in.id, hand_in.name))
    wanted = [names.usable(hand_in.id) for hand_in in ordered]
    taken = set(map(key, wanted))
    numbers: dict[str, int] = {}
    found = []
    for hand_in, plain in zip(ordered, wanted, strict=True):
        number = numbers.get(key(plain), 0) + 1
        while number > 1 and key(f"{plain}~{number}") in taken:
            number += 1
        numbers[key(plain)] = number
        found.append(replace(hand_in, id=plain if number == 1 else f"{plain}~{number}"))
    return sorted(found, key=lambda hand_in: hand_in.id)
