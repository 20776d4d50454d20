"""The gradebook during a review: marks are saved at once, and the reports follow."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from harness.marking.tutor import Change, Overtaken
from harness.model.errors import UserError
from harness.workspace.gradebook import Gradebook

PAUSE = 0.5  # seconds between publishings, so that a run of key presses costs one


class Desk:
    def __init__(self, open_book: Callable[[], Gradebook]) -> None:
        self._open_book = open_book
        self._lock = threading.Lock()
        self.book = open_book()
        self.trouble = ""  # why the reports are behind, if they are
        # An earlier review may have been killed between saving and publishing.
        self._behind = {record.id for record in self.book.records}

    def reopen(self) -> Gradebook:
        """The class may have been marked again, or the rubric changed, since it was opened."""
        with self._lock:
            self.book = self._open_book()
            return self.book

    def save(self, changes: Sequence[Change]) -> Gradebook:
        with self._lock:
            ids = {record.id for record in self.book.records}
            labels = {part.label for part in self.book.course.assignment.parts}
            if any(change.id not in ids or change.part not in labels for change in changes):
                raise Overtaken("The class has changed since this page was loaded.")
            self.book.tutor.save(changes)
            self._behind |= {change.id for change in changes}
            return self.book

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """Keeps the reports up to date in the background, and for certain at the end."""
        stop = threading.Event()

        def follow() -> None:
            while not stop.wait(PAUSE):
                self._publish()

        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            self._publish()
        if self.trouble:
            raise UserError(self.trouble)

    def _publish(self) -> None:
        with self._lock:
            ids, self._behind = self._behind, set()
        if not ids:
            return
        try:
            self._open_book()  # which brings the reports up to date
        except (UserError, OSError) as error:
            with self._lock:
                self._behind |= ids
            if not self.trouble:
                print(f"The reports could not be updated: {error}", file=sys.stderr)
            self.trouble = f"The marks are saved, but the reports could not be updated: {error}"
        else:
            self.trouble = ""
