"""Builds each LMS's download, and the archives and notebooks that students put in them."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from harness import Assignment, Calls, CodePart, Functions, Program
from harness.model.folder import find_folder, load_assignment

CAKE, NIM = (load_assignment(find_folder(name, Path())) for name in ("cake", "nim"))


@dataclass(frozen=True)
class Student:
    """One attempt. List a student twice, with different times, for two."""

    name: str
    number: int  # Moodle's participant number, or Canvas's or Brightspace's user id
    files: dict = field(default_factory=dict)
    username: str = ""  # for Blackboard; by default made from the name
    text: str = ""  # HTML typed into the LMS
    time: datetime = datetime(2025, 10, 10, 10, 22)
    late: bool = False

    @property
    def login(self):
        return self.username or self.name.lower().replace(" ", "_")


def moodle(students, layout="folders"):
    """`layout` is "folders" (4.1 and later), "old" (3.1 to 4.0), "flat" or "blind"."""
    joint = {"folders": "/", "old": "_/", "flat": "_", "blind": "/"}[layout]
    entries = {}
    for student in students:
        name = "Participant" if layout == "blind" else student.name.replace("_", " ")
        start = f"{name}_{student.number}_assignsubmission"
        for path, data in student.files.items():
            path = path.rpartition("/")[2] if layout == "flat" else path
            entries[f"{start}_file{joint}{path}"] = data
        if student.text:
            page = f"<!DOCTYPE html><html><body>{student.text}</body></html>"
            entries[f"{start}_onlinetext{joint}onlinetext.html"] = page
    return entries


def canvas(students):
    entries = {}
    for student in students:
        *given, family = student.name.lower().split()
        name = "".join(char for char in family + "".join(given) if char.isalnum() or char == "_")
        start = f"{name}{'_LATE' if student.late else ''}_{student.number}"
        for path, data in student.files.items():
            entries[f"{start}_{9001 + len(entries)}_{path}"] = data
        if student.text:
            entries[f"{start}_text.html"] = f"<html><body>{student.text}</body></html>"
    return entries


def blackboard(students, title="Assignment_2 Cake"):
    entries = {}
    for student in students:
        start = f"{title}_{student.login}_attempt_{student.time:%Y-%m-%d-%H-%M-%S}"
        text = student.text or "There is no student submission text data for this assignment."
        listed = "".join(
            f"\tOriginal filename: {path}\n\tFilename: {start}_{path}\n\n" for path in student.files
        )
        entries[f"{start}.txt"] = (
            f"Name: {student.name} ({student.login})\nAssignment: {title}\n"
            f"Date Submitted: {student.time:%A, %d %B %Y %H:%M:%S} o'clock BST\n"
            f"Current Mark: Needs Marking\n\nSubmission Field:\n{text}\n\n"
            "Comments:\nThere are no student comments for this assignment.\n\n"
            f"Files:\n{listed or 'No files were attached to this submission.'}"
        )
        entries |= {f"{start}_{path}": data for path, data in student.files.items()}
    return entries


def brightspace(students):
    entries = {"index.html": "<html><body>Comments</body></html>"}
    for student in students:
        time = student.time
        when = f"{time:%b} {time.day}, {time.year} {int(f'{time:%I}')}{time:%M %p}"
        folder = f"{student.number}-77001 - {student.name} - {when}"
        entries |= {f"{folder}/{path}": data for path, data in student.files.items()}
    return entries


def brightspace_flat(students):
    """With the institution's id for each student, and no space after the name."""
    entries = {}
    for student in students:
        time = student.time
        when = f"{time.day} {time:%B}, {time.year} {int(f'{time:%I}')}{time:%M %p}"
        start = f"{student.number}-77001 - {student.login} - {student.name}- {when}"
        entries |= {f"{start} - {path}": data for path, data in student.files.items()}
    return entries


def zip_bytes(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in entries.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def write_zip(path, entries):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zip_bytes(entries))
    return path


def write_folder(folder, entries):
    """A path that ends in a slash is an empty folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for path, data in entries.items():
        (folder / path.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
        if not path.endswith("/"):
            (folder / path).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def notebook(*cells, counts=()):
    """A notebook of code cells, with the order in which they were run if that is given."""
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": n, "source": text}
        for text, n in zip(cells, counts or [None] * len(cells), strict=True)
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def code(submission):
    """The files that are run, where the assignment asks for one."""
    [only] = submission.code.values()
    return only.files


def doubt(submission):
    """The doubts as one text, or None, where the assignment asks for one file."""
    [only] = submission.code.values()
    return " ".join(only.doubts) or None


def small_assignment(folder, *tasks, starter=(), fixed=()):
    """Each task is a file and the functions that it defines. With none, it is a program."""
    write_folder(folder / "public/starter", dict(starter))

    def task(file, *names):
        if len(names) > 1:
            return Functions(file, names, [[(name, 1) for name in names]])
        return Calls(file, names[0], [(1,)]) if names else Program(file, ["1"])

    parts = [CodePart(f"p{n}", "Part", task(*each), correct=1) for n, each in enumerate(tasks)]
    return Assignment("week", "Week", parts, fixed=fixed, folder=folder)
