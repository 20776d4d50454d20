"""The review's one link to the workspace: it saves and undoes marks, and the reports follow."""

import argparse
import math
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from harness.marking import criteria
from harness.marking.tutor import Change, Overtaken
from harness.marking.tutor_file import Given
from harness.model.assignment import Assignment, Part
from harness.model.errors import UserError
from harness.model.folder import MAIN
from harness.model.marks import Criterion, Result
from harness.model.records import Record
from harness.model.submission import short_hash
from harness.system.files import file_state
from harness.workspace.gradebook import Gradebook, open_gradebook
from harness.workspace.mark_requests import find_part, giving, restoring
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
    ticked: frozenset[str] = frozenset()  # the ids of criteria
    follows: bool = False  # `value` is their total, and was not typed


@dataclass(frozen=True)
class CriterionRequest:
    part: str
    points: float | None  # None removes it
    text: str | None = None  # None leaves the words as they are
    seen: str = ""  # the version that the tutor saw; empty for a new criterion
    moves: int = 0  # how many marks the tutor was told would move


def fingerprint(*things: object) -> str:
    return short_hash(ascii(things).encode())


def version(result: Result, label: str) -> str:
    """Changes with the work and with its mark."""
    return fingerprint(result.record.digest, result.parts.get(label))


class Marks:
    def __init__(self, args: argparse.Namespace, tutor: str) -> None:
        self._args = args
        self._lock = threading.RLock()
        self.tutor = tutor
        self.book = open_gradebook(args)
        self._assignment_state = file_state(self.assignment.folder / MAIN)
        self._unpublished = threading.Event()
        self.trouble = ""  # why the reports are behind, if they are

    @property
    def assignment(self) -> Assignment:
        return self.book.course.assignment

    @property
    def records(self) -> dict[str, Record]:
        """By a key that is the same on every run, and says nothing of who it is."""
        book = self.book
        home = book.manifest.folder_key
        return {fingerprint(home, record.id, record.name): record for record in book.records}

    def original(self, record: Record, name: str) -> Path | None:
        folder = (self.book.course.reports / "originals" / record.id).resolve()
        path = (folder / name).resolve()
        return path if path.is_relative_to(folder) and path.is_file() else None

    @contextmanager
    def current(self) -> Iterator[None]:
        """Within it the class is as it now stands, whatever other tabs and commands have done."""
        with self._lock:
            if not self.book.is_current():
                with suppress(Busy):  # a mark is safe meanwhile, as it names the work it is for
                    self.book = self._reopen(PAUSE)
            self.book.tutor.name = self.tutor
            self.book.tutor.refresh()
            yield

    def students(self) -> dict[str, Result]:
        return {key: self.book.result(record) for key, record in self.records.items()}

    def save(self, request: Request) -> dict[str, Result]:
        """Changes every student's mark or none."""
        records = self.records
        self.book.tutor.save([self._change(request, key, records.get(key)) for key in request.seen])
        self._unpublished.set()
        return {key: self.book.result(records[key]) for key in request.seen}

    def edit(self, request: CriterionRequest) -> None:
        part, tutor = self._part(request.part), self.book.tutor
        others = {fingerprint(each): each for each in tutor.criteria[part.label].values()}
        was, now = others.pop(request.seen, None), None
        if request.seen and not was:
            raise Overtaken("That criterion was changed elsewhere. Look at it again.")
        if request.points is not None:
            text = was.text if was and request.text is None else request.text or ""
            now = criteria.written(part, text, request.points, [*others.values()])
        elif not was or tutor.having(part.label, was.id):
            raise Overtaken("Only a criterion that is ticked for no one can be removed.")
        if was and now:
            now = Criterion(was.id, now.text, now.points)
            if tutor.moves(part.label, now) != request.moves:
                raise Overtaken("Marks have been given elsewhere. Check how many will now move.")
        tutor.edit(part.label, was, now)
        self._unpublished.set()

    def undo(self, step: datetime) -> None:
        self.book.tutor.undo(step)
        self._unpublished.set()

    def _reopen(self, wait: float) -> Gradebook:
        """An assignment is loaded once, and its old parts must not get back into the reports."""
        if file_state(self.assignment.folder / MAIN) != self._assignment_state:
            raise UserError(f"{MAIN} has changed. Stop this review, and run grade review again.")
        return open_gradebook(self._args, wait=wait)

    def _part(self, label: str) -> Part:
        return find_part(self.assignment.parts, label)

    def _change(self, request: Request, key: str, record: Record | None) -> Change:
        book, part = self.book, self._part(request.part)
        if not record or version(book.result(record), part.label) != request.seen[key]:
            raise Overtaken("This work or its mark was changed elsewhere. Look at it again.")
        if request.action == "remove":  # first the mark, and only then its comment
            held = book.tutor.held(record.id, part.label)
            comment = held.comment if held and held.value is not None else ""
            after = Given(None, part.points, record.digest, comment)
            return Change(record.id, part.label, held, after)
        if request.action == "restore":
            change = restoring(book, record, part, request.comment)
        elif 0 <= request.value <= part.points:
            value = None if request.follows else request.value
            change = giving(book, record, part, value, request.comment, request.ticked)
        else:
            raise UserError(f"A mark for this part must be from 0 to {part.points:g}.")
        assert change.after
        if change.after.out_of != part.points:
            raise UserError(f"There is no earlier mark out of {part.points:g} to restore.")
        if not math.isclose(change.after.value or 0, request.value, abs_tol=0.001):
            raise Overtaken("A criterion was changed elsewhere. Look at the mark again.")
        return change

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
