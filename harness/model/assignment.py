"""The half of an assignment that students may have: its rules, parts and wording."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from harness.model.records import Answer, Cause, Findings
from harness.model.rules import Case, Move, Position, Rules

if TYPE_CHECKING:
    from harness.judge.evidence import Evidence
    from harness.written.writing import Writing


@dataclass(frozen=True)
class Task:
    file: str  # the one that students hand in
    defines: tuple[str, ...]  # the names that it must define; none for a program or for tests
    methods: tuple[str, ...] = ()  # what is called on the class in `defines`, if it is one


@dataclass(frozen=True)
class CodePart:
    label: str
    title: str
    correct: float  # points for right moves or answers
    efficient: float = 0  # further points for polynomial growth
    # Faulty code earns a share of `correct`: by its cause where that is listed, and otherwise
    # up to `partial`, by how often it chose well.
    partial: float = 0.75
    causes: Mapping[str, float] = field(default_factory=dict)
    task: Task = Task("", ())

    @property
    def points(self) -> float:
        return self.correct + self.efficient

    def lists(self, cause: Cause | None) -> bool:
        """Whether the cause has a share of its own."""
        return cause is not None and cause.label in self.causes


@dataclass(frozen=True)
class WrittenPart:
    label: str
    title: str
    points: float
    # Without a judge, the text is shown to the tutor with no suggestion.
    judge: "Callable[[Writing, Findings], Answer] | None" = None


Part = CodePart | WrittenPart
Diagnoser = Callable[["Evidence"], Cause | None]


def _position_text(case: Case, position: Position) -> str:
    return str(position)


def _move_text(case: Case, move: Move) -> str:
    return str(move)


def _worth_text(worth: int) -> str:
    return str(worth)


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    public: Path  # holds rules.py, assignment.md and starter/
    entry: str  # the file that students hand in
    defines: tuple[str, ...]  # the names that it must define
    rules: Rules
    parts: tuple[Part, ...]
    unit: str = "items"  # what a case's size counts
    fixed: tuple[str, ...] = ()  # starter files that are always ours when marking
    methods: tuple[str, ...] = ()  # what the game calls on the class in `defines`, if it is one
    diagnosers: tuple[Diagnoser, ...] = ()  # those that need no solver
    other_causes: tuple[str, ...] = ()  # labels with no share by default, which a config may give
    say_position: Callable[[Case, Position], str] = _position_text
    say_move: Callable[[Case, Move], str] = _move_text
    say_worth: Callable[[int], str] = _worth_text
    # SVG of the position after `moves`, pointing out the move played next (if any) and the best.
    draw: Callable[[Case, Sequence[Move], Move | None, Sequence[Move]], str] | None = None

    def __post_init__(self) -> None:
        task = Task(self.entry, self.defines, self.methods)
        parts = [replace(p, task=task) if isinstance(p, CodePart) else p for p in self.parts]
        object.__setattr__(self, "parts", tuple(parts))

    @property
    def folder(self) -> Path:
        return self.public.parent

    @property
    def code_parts(self) -> list[CodePart]:
        return [part for part in self.parts if isinstance(part, CodePart)]

    @property
    def files(self) -> list[str]:
        """Those that students hand in. The folder holds the model answer under the same names."""
        return list(dict.fromkeys(part.task.file for part in self.code_parts))

    @property
    def starter(self) -> Path:
        return self.public / "starter"

    @cached_property
    def modules(self) -> dict[str, bytes]:
        """The starter's modules that students have: those that the text names, and their imports.

        Any other may be a solution that was left lying there.
        """
        files = {path.name: path.read_bytes() for path in self.starter.glob("*.py")}
        text = b"".join(path.read_bytes() for path in self.public.glob("assignment.md"))
        given = [n for n in files if n in (self.entry, *self.fixed) or n.encode() in text]
        for name in given:
            lines = b" ".join(re.findall(rb"(?m)^[ \t]*(?:import|from) .*", files[name]))
            words = {f"{word.decode()}.py" for word in re.findall(rb"\w+", lines)}
            given += sorted(words.intersection(files).difference(given))
        return {name: files[name] for name in given}

    @property
    def code_part(self) -> CodePart:
        return next(part for part in self.parts if isinstance(part, CodePart))
