"""The file of human marks: its format, and reading and changing it without loss."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec

from harness.model.errors import UserError
from harness.model.marks import TutorMark
from harness.system.files import write_whole

FORMAT = 1
LOCK_SECONDS = 20


# Unknown fields are refused, because saving would silently drop them.
class Given(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    value: Annotated[float, msgspec.Meta(ge=0)]
    out_of: float
    digest: str
    comment: str = ""
    rivals: "tuple[Given, ...]" = ()  # other tutors' marks that disagree, until one is chosen

    def __post_init__(self) -> None:
        if self.value > self.out_of:
            raise ValueError(f"the mark {self.value:g} is more than its {self.out_of:g} points")

    @property
    def mark(self) -> TutorMark:
        rivals = tuple(f"{rival.value:g} {rival.comment}".strip() for rival in self.rivals)
        return TutorMark(self.value, self.comment, self.out_of, self.digest, rivals)


class Student(msgspec.Struct, forbid_unknown_fields=True):
    id: str
    name: str
    digests: list[str]  # of every version of the hand-in that has been seen
    marks: dict[str, Given] = {}


class Class(msgspec.Struct, forbid_unknown_fields=True):
    """Lists unmarked students too, since the whole class is what identifies a cohort."""

    key: str
    assignment: str
    cohort: str | None
    seen: Annotated[datetime, msgspec.Meta(tz=True)]  # when its hand-ins or marks last changed
    sources: dict[str, str]  # paths from the file's folder, with a hash of the ids last seen there
    students: list[Student]


class Version(msgspec.Struct):
    format: int


class MarksFile(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    classes: list[Class]


def read_marks(path: Path) -> MarksFile:
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=Version).format
        if version != FORMAT:
            raise UserError(
                f"{path} has format {version}, but this version of grade reads format {FORMAT}. "
                "Upgrade grade. The file has not been changed."
            )
        return msgspec.json.decode(text, type=MarksFile)
    except FileNotFoundError:
        return MarksFile(FORMAT, [])
    except OSError as error:
        raise UserError(f"Cannot read the tutor's marks in {path}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(
            f"{path} is damaged or is not a file of tutor's marks ({error}). It has not been "
            "changed: mend it as UTF-8 JSON, restore a copy, or move it away to start afresh."
        ) from error


@contextmanager
def changing(path: Path) -> Iterator[MarksFile]:
    """The file as it now is, locked against other writers, and saved if the block changes it."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_SECONDS):
            marks = read_marks(path)
            before = msgspec.json.encode(marks)
            yield marks
            after = msgspec.json.encode(marks)
            if after != before:
                write_whole(path, msgspec.json.format(after, indent=1) + b"\n", durable=True)
                _flush_folder(path.parent)
    except Timeout as error:
        raise UserError(f"Another program is still writing {path}. Try again.") from error
    except OSError as error:
        raise UserError(f"Cannot save the tutor's marks in {path}: {error.strerror}.") from error


def _flush_folder(folder: Path) -> None:
    """A power cut can undo a rename until its folder has reached the disk."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
