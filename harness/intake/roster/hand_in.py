"""Where one student's files are, without their bytes."""

from dataclasses import dataclass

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
