"""Decides whether a class in the marks file is the class that is being marked.

Ids prove little (s1 and participant 1001 come back every year), and so does the path. What does
not come back is most of a class's names, or its students' own work.
"""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness.marking.tutor_file import Class, Student
from harness.model.records import Record

TERM = timedelta(days=120)  # after this long, only unchanged work identifies a class


@dataclass(frozen=True)
class Present:
    """The class that is being marked."""

    assignment: str
    cohort: str | None
    source: Path
    home: Path  # the folder of the marks file
    records: tuple[Record, ...]
    own: frozenset[str]  # digests of hand-ins that another cohort would not also produce

    @property
    def place(self) -> str:
        return Path(os.path.relpath(self.source, self.home)).as_posix()

    @property
    def roll(self) -> str:
        """Equal for equal lists of ids."""
        return hashlib.sha256(ascii(sorted(r.id for r in self.records)).encode()).hexdigest()[:12]


def own_work(records: Sequence[Record], starter: Path | None) -> frozenset[str]:
    """The digests of all but empty hand-ins and untouched starters."""
    files = starter.glob("*.py") if starter else ()
    given = {tuple(file.read_text("utf-8-sig", "replace").split()) for file in files}

    def is_own(record: Record) -> bool:
        written = (a for a in record.answers.values() if a.status != "absent")
        if record.headline.passed or any(a.text or a.status == "unreadable" for a in written):
            return True
        return starter is not None and any(
            text.strip() and tuple(text.split()) not in given for text in record.code.values()
        )

    return frozenset(record.digest for record in records if is_own(record))


def pair(stored: Class, present: Present) -> dict[str, Student]:
    """Who would be who, by present id, if these were the same class."""
    exact = {(student.id, student.name): student for student in stored.students}
    pairs = {r.id: exact.pop((r.id, r.name)) for r in present.records if (r.id, r.name) in exact}
    # A new name or a new id, but not both, is the same person if the work is theirs alone.
    by_work = {digest: student for student in exact.values() for digest in student.digests}
    owners = Counter(digest for student in stored.students for digest in student.digests)
    for record in present.records:
        student = by_work.get(record.digest)
        if student is None or record.id in pairs:
            continue
        theirs = record.digest in present.own and owners[record.digest] == 1
        alike = student.id == record.id or student.name == record.name
        if theirs and alike and (student.id, student.name) in exact:
            pairs[record.id] = exact.pop((student.id, student.name))
    return pairs


def recognise(classes: Sequence[Class], present: Present) -> list[Class]:
    """The stored classes that are this one, or separate shares of it, the likeliest first."""
    rivals = [c for c in classes if comparable(c, present) and is_same(c, present)]
    rivals.sort(key=lambda c: (_likeness(c, present), c.seen), reverse=True)
    chosen: list[Class] = []
    taken: set[str] = set()
    for stored in rivals:
        ids = pair(stored, present).keys()
        if taken.isdisjoint(ids):
            chosen.append(stored)
            taken.update(ids)
    return chosen


def comparable(stored: Class, present: Present) -> bool:
    cohorts = {stored.cohort, present.cohort} - {None}
    return stored.assignment == present.assignment and len(cohorts) < 2


def is_same(stored: Class, present: Present) -> bool:
    pairs = pair(stored, present)
    shared = [r for r in present.records if r.id in pairs and pairs[r.id].name == r.name]
    if shared and present.cohort is not None and stored.cohort == present.cohort:
        return True
    # Most of the smaller list must be in the larger: a few students repeat the course.
    if not shared or 2 * len(shared) < min(len(stored.students), len(present.records)):
        return False

    unchanged = [r for r in shared if r.digest in pairs[r.id].digests]
    changed = len(shared) - len(unchanged)
    proof = len({r.digest for r in unchanged} & present.own)
    recent = datetime.now(UTC) - stored.seen < TERM and stored.cohort == present.cohort
    here = present.place in stored.sources
    named = all(r.name != r.id for r in shared)
    strangers = len({s.id for s in stored.students} & {r.id for r in present.records} - {*pairs})

    if proof:
        allowed = len(shared) if named and recent else 2 * proof if here and recent else proof
        return changed + strangers <= allowed
    # No one's own work is unchanged: a very small class, or one student marked alone.
    if not recent or strangers or changed > 1:
        return False
    everyone = len(shared) == len(stored.students)
    if named:
        return len(shared) == min(len(stored.students), len(present.records))
    if stored.sources.get(present.place) == present.roll or (here and everyone and not changed):
        return True
    if len(present.records) == 1 and _among_classmates(stored, present):
        return True
    moved = not any((present.home / source).exists() for source in stored.sources)
    return moved and not changed and everyone and len(shared) == len(present.records)


def _likeness(stored: Class, present: Present) -> tuple[int, bool]:
    pairs = pair(stored, present)
    unchanged = sum(r.id in pairs and r.digest in pairs[r.id].digests for r in present.records)
    return unchanged, present.place in stored.sources


def _among_classmates(stored: Class, present: Present) -> bool:
    """Whether one hand-in lies in the class's folder, and that has not been filled afresh."""
    folders = {(present.home / source).resolve() for source in stored.sources}
    folder = next((parent for parent in present.source.parents if parent in folders), None)
    if folder is None or not folder.is_dir():
        return False
    others = [e for e in folder.iterdir() if not present.source.is_relative_to(e)]
    times = [_last_changed(entry) for entry in others if not entry.name.startswith(".")]
    return 2 * sum(time <= stored.seen.timestamp() for time in times) >= len(times)


def _last_changed(entry: Path) -> float:
    inside = entry.glob("*") if entry.is_dir() else ()
    return max(path.lstat().st_mtime for path in (entry, *inside))
