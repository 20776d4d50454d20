"""Turns one hand-in into a Submission."""

from pathlib import Path

from harness.assignment import Assignment
from harness.intake.roster import HandIn
from harness.submission import Submission


def read_hand_in(hand_in: HandIn, assignment: Assignment) -> Submission:
    files = {
        p.relative_to(hand_in.path).as_posix(): p.read_bytes()
        for p in sorted(hand_in.path.rglob("*"))
        if p.is_file() and not p.is_symlink() and "__pycache__" not in p.parts
    }
    code = {name: data for name, data in files.items() if name.endswith(".py")}
    return Submission(hand_in.id, hand_in.name, files, code if assignment.entry in code else {})


def read_folder(path: Path, assignment: Assignment) -> Submission:
    name = path.resolve().name
    return read_hand_in(HandIn(name, name, path), assignment)
