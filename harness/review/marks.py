"""The review's one link to the workspace: it saves and undoes marks, and the reports follow."""

import argparse
import hashlib
import secrets
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from harness.marking.tutor import Change, Overtaken
from harness.marking.tutor_file import Given
from harness.model.assignment import Assignment
from harness.model.errors import UserError
from harness.model.folder import MAIN
from harness.model.marks import Mark, Result
from harness.model.records import Record
from harness.system.files import file_state
from harness.workspace.gradebook import Gradebook, open_gradebook
from harness.workspace.reports_folder import Busy

PAUSE = 1  # seconds between updates of the reports, so that a run of marks costs one
LAST_WAIT = 10  # seconds for another command to finish; it updates the reports itself if not


class Conflict(UserError):
    """What the tutor saw is no longer so, and nothing was saved."""


@dataclass(frozen=True)
class Request:
    """The same change to one part for some students."""

    action: Literal["give", "restore", "remove"]
    part: str
    seen: dict[str, str]  # the version that the tutor saw, by student's key
    value: float = 0
    comment: str | None = None  # None leaves each student's comment as it is


@dataclass(frozen=True)
class Student:
    key: str  # the same on every run, and says nothing of who it is
    result: Result
    versions: dict[str, str]  # by part; each changes with the work and with its mark


def fingerprint(*things: object) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()[:16]


class Marks:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._lock = threading.RLock()
        self._book = open_gradebook(args)
        self._assignment_state = file_state(self.assignment.folder / MAIN)
        self._unpublished = threading.Event()
        self.trouble = ""  # why the reports are behind, if they are
        self._steps: dict[str, list[Change]] = {}  # those that can be undone, by name
        self._history: dict[tuple[str, str], list[str]] = defaultdict(list)  # by id and part

    @property
    def assignment(self) -> Assignment:
        return self._book.course.assignment

    @property
    def records(self) -> dict[str, Record]:
        """By key."""
        book = self._book
        home = book.course.reports.resolve()
        return {fingerprint(home, record.id, record.name): record for record in book.records}

    def original(self, record: Record, name: str) -> Path | None:
        folder = (self._book.course.reports / "originals" / record.id).resolve()
        path = (folder / name).resolve()
        return path if path.is_relative_to(folder) and path.is_file() else None

    def students(self) -> list[Student]:
        """As they now stand, whatever other tabs and commands have done."""
        with self._lock:
            self._refresh()
            return [self._student(key, record) for key, record in self.records.items()]

    def save(self, request: Request) -> tuple[str, list[Student]]:
        """Changes every student's mark or none. Gives the name of the step, for `undo`."""
        with self._lock:
            self._refresh()
            records = self.records
            changes = [self._change(request, key, records.get(key)) for key in request.seen]
            self._write(changes)
            step = secrets.token_hex(8)
            self._steps[step] = [
                Change(c.id, c.part, self._stored(c.id, c.part), c.before) for c in changes
            ]
            for change in changes:
                self._history[change.id, change.part].append(step)
            return step, [self._student(key, records[key]) for key in request.seen]

    def undo(self, step: str) -> None:
        """Refuses if a mark was given since, even an equal one: that mark is someone else's."""
        with self._lock:
            self._refresh()
            if step not in self._steps:
                raise Conflict("That step can no longer be undone.")
            changes = self._steps[step]
            for change in changes:
                latest = self._history[change.id, change.part][-1] == step
                if not latest or self._stored(change.id, change.part) != change.before:
                    raise Conflict("That mark has been changed elsewhere since, so it stays.")
            self._write(changes)
            for change in self._steps.pop(step):
                self._history[change.id, change.part].pop()

    def _refresh(self) -> None:
        if not self._book.is_current():
            with suppress(Busy):  # a mark is safe meanwhile, as it names the work that it is for
                self._book = self._reopen(PAUSE)
        self._book.tutor.refresh()

    def _reopen(self, wait: float) -> Gradebook:
        """An assignment is loaded once, and its old parts must not get back into the reports."""
        if file_state(self.assignment.folder / MAIN) != self._assignment_state:
            raise UserError(f"{MAIN} has changed. Stop this review, and run grade review again.")
        return open_gradebook(self._args, wait=wait)

    def _stored(self, id: str, label: str) -> Given | None:
        return self._book.tutor.given(id).get(label)

    def _student(self, key: str, record: Record) -> Student:
        result = self._book.result(record)
        versions = {label: fingerprint(record.digest, mark) for label, mark in result.parts.items()}
        return Student(key, result, versions)

    def _change(self, request: Request, key: str, record: Record | None) -> Change:
        student = self._student(key, record) if record else None
        if not record or not student or student.versions.get(request.part) != request.seen[key]:
            raise Conflict("This work or its mark was changed elsewhere. It is shown as it now is.")
        after = _new_mark(request, student.result.parts[request.part], record.digest)
        return Change(record.id, request.part, self._stored(record.id, request.part), after)

    def _write(self, changes: list[Change]) -> None:
        try:
            self._book.tutor.save(changes)
        except Overtaken as error:
            raise Conflict("This work or its mark was changed elsewhere.") from error
        self._unpublished.set()

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """Keeps the reports up to date in the background, and once more at the end."""
        stop = threading.Event()

        def follow() -> None:
            while not stop.wait(PAUSE):
                self._publish(wait=0)

        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            self._publish(LAST_WAIT)
        if self.trouble:
            raise UserError(self.trouble)

    def _publish(self, wait: float) -> None:
        if not self._unpublished.is_set():
            return
        self._unpublished.clear()
        try:
            self._reopen(wait)  # which repairs whatever is out of date
        except Busy:
            self._unpublished.set()
        except (UserError, OSError) as error:
            self._unpublished.set()
            if not self.trouble:
                print(f"The reports could not be updated: {error}", file=sys.stderr)
            self.trouble = f"The marks are saved, but the reports could not be updated: {error}"
        else:
            self.trouble = ""


def _new_mark(request: Request, mark: Mark, digest: str) -> Given | None:
    if request.action == "remove":
        return None
    value, comment = request.value, mark.comment
    if request.action == "restore":
        if mark.earlier is None or mark.earlier.out_of != mark.out_of:
            raise UserError(f"There is no earlier mark out of {mark.out_of:g} to restore.")
        value, comment = mark.earlier.value, mark.earlier.comment
    if not 0 <= value <= mark.out_of:
        raise UserError(f"A mark for this part must be from 0 to {mark.out_of:g}.")
    return Given(
        value, mark.out_of, digest, comment if request.comment is None else request.comment
    )
