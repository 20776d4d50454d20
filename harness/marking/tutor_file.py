"""The file of tutors' marks: its format, and reading and changing it without loss."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec

from harness.marking import tutor_file_1
from harness.marking.history import Stamp
from harness.model.errors import UserError
from harness.model.marks import Criterion
from harness.system.files import write_whole

FORMAT = 3  # format 2 lacks only fields that have defaults
LOCK_SECONDS = 20  # a change takes well under one


# Unknown fields are refused, because saving would silently drop them. A class has thousands
# of these, which form no cycles, so the garbage collector need not look at them.
class _Stored(
    msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False
):
    pass


class Given(_Stored, frozen=True):
    """What a tutor gave at one time."""

    value: float | None  # None once the mark has been removed, which can leave its comment
    out_of: float
    digest: str
    comment: str = ""
    rivals: "tuple[Given, ...]" = ()  # other tutors' marks that disagree, until one is chosen
    verdict: str = ""
    ticked: tuple[Criterion, ...] = ()
    follows: bool = False  # the value is the total of `ticked`, and moves when their points do
    stamp: Stamp | None = None  # None in a mark from an older format


class Entry(_Stored, frozen=True):
    """A mark in the file, with all that says which work and question it was given for."""

    assignment: str
    id: str
    name: str
    part: str
    value: Annotated[float, msgspec.Meta(ge=0)] | None
    out_of: float  # the part's points when the mark was given
    digest: str  # of the hand-in
    comment: str = ""
    verdict: str = ""  # the marker's on a code part, when the mark was given
    cohort: str | None = None
    reports: tuple[str, ...] = ()  # the class's key in each reports folder that it was given in
    question: str | None = None  # None in a mark from an older format, until it is seen to count
    files: dict[str, str] = {}  # as in the record
    ticked: tuple[Criterion, ...] = ()  # as they were when the mark was given
    follows: bool = False
    stamp: Stamp | None = None
    history: tuple[Given, ...] = ()  # what it replaced, oldest first

    def __post_init__(self) -> None:
        if (self.value or 0) > self.out_of:
            raise ValueError(f"the mark {self.value:g} is more than its {self.out_of:g} points")

    @property
    def given(self) -> Given:
        mark = self.value, self.out_of, self.digest, self.comment
        return Given(*mark, (), self.verdict, self.ticked, self.follows, self.stamp)

    @property
    def place(self) -> "Place":
        return Place(self.assignment, self.cohort, self.question)


class Place(_Stored, frozen=True):
    """What one list of criteria is for."""

    assignment: str
    cohort: str | None
    question: str | None


class Edit(_Stored, frozen=True):
    """A tutor's change to a criterion."""

    place: Place
    was: Criterion | None  # None when it is added
    now: Criterion | None  # None when it is removed
    stamp: Stamp
    rival: Criterion | None = None  # another tutor's version, until one is chosen

    def __post_init__(self) -> None:
        if not (self.was or self.now):
            raise ValueError("an edit names no criterion")

    @property
    def criterion(self) -> Criterion:
        criterion = self.now or self.was
        assert criterion
        return criterion


class Cases(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Which cases an assignment was marked on, so that tutors can tell if theirs differ."""

    digest: str  # of the cases themselves
    inputs: str  # a hash of the seed, the settings and the assignment's files
    made_with: str  # the versions of Python, Hypothesis and grade


class MarksFile(msgspec.Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    seed: int | None = None  # the course's secret one, for a config that names none
    cases: dict[str, Cases] = {}  # the latest, by assignment
    marks: list[Entry] = []  # oldest first
    criteria: list[Edit] = []  # likewise

    def copy(self) -> "MarksFile":
        return MarksFile(self.format, self.seed, {**self.cases}, [*self.marks], [*self.criteria])


class _Version(msgspec.Struct):
    format: int


def read_marks(path: Path) -> MarksFile:
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=_Version).format
        if version == 1:
            return MarksFile(marks=msgspec.convert(tutor_file_1.entries(text), list[Entry]))
        if version not in (2, FORMAT):
            raise UserError(
                f"{path} has format {version}, but this version of grade reads format {FORMAT}. "
                "Upgrade grade. The file has not been changed."
            )
        return msgspec.structs.replace(msgspec.json.decode(text, type=MarksFile), format=FORMAT)
    except FileNotFoundError:
        return MarksFile()
    except OSError as error:
        raise UserError(f"Cannot read the tutor's marks in {path}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(
            f"{path} is damaged or is not a file of tutor's marks ({error}). It has not been "
            "changed: mend it as UTF-8 JSON, or restore a copy."
        ) from error


def missing_from(ours: Iterable[Entry], theirs: Iterable[Entry]) -> list[Entry]:
    """Those of `theirs` that `ours` lacks, once each."""
    known = set(map(msgspec.json.encode, ours))
    by_text = {msgspec.json.encode(entry): entry for entry in theirs}
    return [entry for text, entry in by_text.items() if text not in known]


@contextmanager
def changing(path: Path) -> Iterator[MarksFile]:
    """The file as it now is, locked against other writers, and saved if the block changes it."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_SECONDS):
            marks = read_marks(path)
            before = marks.copy()
            yield marks
            if marks != before:
                text = msgspec.json.format(msgspec.json.encode(marks), indent=1)
                write_whole(path, text + b"\n", durable=True)
                _flush_folder(path.parent)
    except Timeout as error:
        raise UserError(f"Another program is still writing {path}. Try again.") from error
    except OSError as error:
        raise UserError(
            f"Cannot write {path}, which keeps the tutors' marks and the course's seed: "
            f"{error.strerror}. `marks_file` in the config can name another place."
        ) from error


def _flush_folder(folder: Path) -> None:
    """A power cut can undo a rename until its folder has reached the disk."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
