"""Where one student's files are, without their bytes."""

from dataclasses import dataclass
from pathlib import Path

from harness.intake.archives.tree import Entry

Items = tuple[tuple[str, Entry], ...]  # each with its path in the hand-in; "" for the whole of it


@dataclass(frozen=True)
class Attempt:
    items: Items
    receipt: Entry | None = None


@dataclass(frozen=True)
class HandIn:
    id: str
    name: str
    items: Items
    earlier: tuple[Attempt, ...] = ()  # those before the one that counts, latest first
    receipt: Entry | None = None  # Blackboard's, which holds what the student typed
    notes: tuple[str, ...] = ()
    doubt: str | None = None
    submitted: str | None = None
    late: bool = False
    lms: str = ""  # whose download it is from, such as "moodle"

    def is_at(self, path: Path) -> bool:
        """Whether `path` is one of this student's files or folders on disk, or is inside one."""
        attempts = (Attempt(self.items, self.receipt), *self.earlier)
        entries = [entry for attempt in attempts for _, entry in attempt.items]
        places = [e.source for e in entries if e.place is None and e.inside is None]
        real = path.resolve()
        return any(isinstance(place, str) and real.is_relative_to(place) for place in places)
