"""Reads format 1 of the marks file, which kept marks under a class and a student."""

from datetime import datetime
from typing import Annotated

import msgspec


class _Mark(msgspec.Struct, forbid_unknown_fields=True):
    value: float
    out_of: float
    digest: str
    comment: str = ""
    rivals: "list[_Mark]" = []


class _Student(msgspec.Struct, forbid_unknown_fields=True):
    id: str
    name: str
    digests: list[str]
    marks: dict[str, _Mark] = {}


class _Class(msgspec.Struct, forbid_unknown_fields=True):
    key: str
    assignment: str
    cohort: str | None
    seen: Annotated[datetime, msgspec.Meta(tz=True)]
    sources: dict[str, str]
    students: list[_Student]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    classes: list[_Class]


def entries(text: str) -> list[dict[str, object]]:
    """Every mark and every rival, with the fields of today's entries.

    Reports folders had no keys then. A class's paths stand in for them, and a folder of that
    time takes its class's path as its key.
    """
    classes = msgspec.json.decode(text, type=_File).classes
    return [
        {
            "assignment": stored.assignment,
            "cohort": stored.cohort,
            "reports": list(stored.sources),
            "id": student.id,
            "name": student.name,
            "part": part,
            "value": mark.value,
            "out_of": mark.out_of,
            "digest": mark.digest,
            "comment": mark.comment,
        }
        for stored in sorted(classes, key=lambda stored: stored.seen)
        for student in stored.students
        for part, first in student.marks.items()
        for mark in (*first.rivals, first)
    ]
