"""Finds who handed in what."""

from dataclasses import dataclass
from pathlib import Path

from harness.assignment import Assignment
from harness.errors import UserError


@dataclass(frozen=True)
class HandIn:
    id: str
    name: str
    path: Path


def find_hand_ins(path: Path, assignment: Assignment, scratch: Path) -> list[HandIn]:
    if not path.is_dir():
        raise UserError(f"{path} is not a folder.")
    if (path / assignment.entry).is_file():
        return [HandIn(path.resolve().name, path.resolve().name, path)]
    folders = sorted(p for p in path.iterdir() if p.is_dir() and not p.name.startswith("."))
    return [HandIn(p.name, p.name, p) for p in folders]
