"""The review's one link to the workspace: it saves and undoes marks, and the reports follow."""

import argparse
import hashlib
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from harness.marking.tutor import Change, Overtaken
from harness.marking.tutor_file import Given
from harness.model.assignment import Assignment
from harness.model.errors import UserError
from harness.model.folder import MAIN
from harness.model.marks import Result
from harness.model.records import Record
from harness.system.files import file_state
from harness.workspace.gradebook import Gradebook, open_gradebook
from harness.workspace.mark_requests import giving
from harness.workspace.reports_folder import Busy

PAUSE = 1  # seconds between updates of the reports, so that a run of marks costs one
LAST_WAIT = 10  # seconds for another command to finish; it updates the reports itself if not


@dataclass(frozen=True)
class Request:
    """The same change to one part for some students."""

    action: Literal["give", "restore", "remove"]
    part: str
    seen: dict[str, str]  # the version that the tutor saw, by student's key
    value: float = 0
    comment: str | None = None  # None leaves each student's comment as it is


def fingerprint(*things: object) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()[:16]


def version(result: Result, label: str) -> str:
    """Changes with the work and with its mark."""
    return fingerprint(result.record.digest, result.parts.get(label))


class Marks:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._lock = threading.RLock()
        self._book = open_gradebook(args)
        self._assignment_state = file_state(self.assignment.folder / MAIN)
        self._unpublished = threading.Event()
        self.trouble = ""  # why the reports are behind, if they are
        self._steps: dict[str, list[Change]] = {}  # those that can be undone, oldest first

    @property
    def assignment(self) -> Assignment:
        return self._book.course.assignment

    @property
    def records(self) -> dict[str, Record]:
        """By a key that is the same on every run, and says nothing of who it is."""
        book = self._book
        home = book.course.reports.resolve()
        return {fingerprint(home, record.id, record.name): record for record in book.records}

    def original(self, record: Record, name: str) -> Path | None:
        folder = (self._book.course.reports / "originals" / record.id).resolve()
        path = (folder / name).resolve()
        return path if path.is_relative_to(folder) and path.is_file() else None

    def students(self) -> dict[str, Result]:
        """As they now stand, whatever other tabs and commands have done."""
        with self._lock:
            self._refresh()
            return {key: self._book.result(record) for key, record in self.records.items()}

    def save(self, request: Request) -> tuple[str, dict[str, Result]]:
        """Changes every student's mark or none. Gives the name of the step, for `undo`."""
        with self._lock:
            self._refresh()
            records = self.records
            changes = [self._change(request, key, records.get(key)) for key in request.seen]
            self._write(changes)
            step = secrets.token_hex(8)
            self._steps[step] = [Change(c.id, c.part, self._stored(c), c.before) for c in changes]
            return step, {key: self._book.result(records[key]) for key in request.seen}

    def undo(self, step: str) -> None:
        """Refuses if a mark was given since, even an equal one: that mark is someone else's."""
        with self._lock:
            self._refresh()
            if step not in self._steps:
                raise Overtaken("That step can no longer be undone.")
            latest = {(c.id, c.part): name for name, each in self._steps.items() for c in each}
            for change in self._steps[step]:
                if latest[change.id, change.part] != step or self._stored(change) != change.before:
                    raise Overtaken("That mark has been changed elsewhere since, so it stays.")
            self._write(self._steps[step])
            del self._steps[step]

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

    def _stored(self, change: Change) -> Given | None:
        return self._book.tutor.given(change.id).get(change.part)

    def _change(self, request: Request, key: str, record: Record | None) -> Change:
        book, label = self._book, request.part
        if not record or version(book.result(record), label) != request.seen[key]:
            raise Overtaken(
                "This work or its mark was changed elsewhere. It is shown as it now is."
            )
        part = {part.label: part for part in self.assignment.parts}[label]
        if request.action == "remove":
            return Change(record.id, label, book.tutor.given(record.id).get(label), None)
        if request.action == "restore":
            given = book.tutor.restored(record, label)
            if given.out_of != part.points:
                raise UserError(f"There is no earlier mark out of {part.points:g} to restore.")
            comment = given.comment if request.comment is None else request.comment
            return Change(record.id, label, None, replace(given, comment=comment))
        if not 0 <= request.value <= part.points:
            raise UserError(f"A mark for this part must be from 0 to {part.points:g}.")
        return giving(book, record, part, request.value, request.comment)

    def _write(self, changes: list[Change]) -> None:
        self._book.tutor.save(changes)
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
