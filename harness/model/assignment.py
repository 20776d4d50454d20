"""An assignment and its parts, as a lecturer writes them."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import FrameType
from typing import Any

from harness.model.errors import AuthorError
from harness.model.records import Answer, Cause, Findings
from harness.model.task import STAFF, Task

# The power of n in each bound. Measurements cannot tell a logarithm from a constant.
BOUNDS = {"1": 0, "log n": 0, "n": 1, "n log n": 1, "n^2": 2, "n^3": 3, "polynomial": None}
NOT_WRITTEN = "not-written"  # the cause for an untouched starter, which earns nothing

# Is given a Writing, and the findings of the code part that the answer is about.
WrittenJudge = Callable[[Any, Findings], Answer]


def _line() -> int:
    """Where in assignment.py the part that is being made was written."""
    frame: FrameType | None = sys._getframe()
    while frame and not frame.f_globals.get("__name__", "").endswith(".assignment"):
        frame = frame.f_back
    while frame and frame.f_globals.get("__name__") == __name__:
        frame = frame.f_back
    return frame.f_lineno if frame else 0


@dataclass(frozen=True)
class CodePart:
    label: str
    title: str
    task: Task
    correct: float  # points for right moves or answers
    efficient: float = 0  # further points for a cost that grows no faster than `within`
    within: str = "polynomial"
    forbid: Sequence[str] = ()  # names, ".methods" and modules
    # Faulty code earns a share of `correct`: by its cause where that is listed, or by the size of
    # its mend, and otherwise up to `partial`, by how often it was right.
    partial: float = 0.75
    causes: Mapping[str, float] = field(default_factory=dict)
    mends: tuple[float, float] = (0.75, 0.5)  # for one edit, and for several
    final_causes: Sequence[str] = ()  # whose shares stand even where a mend would earn more
    criteria: Mapping[str, float] = field(default_factory=dict, metadata=STAFF)  # for tutors
    line: int = field(default_factory=_line, compare=False, metadata=STAFF)

    def __post_init__(self) -> None:
        if not isinstance(self.task, Task):
            raise AuthorError(
                f"a CodePart's third argument is its task, not {self.task!r:.60}. "
                "Give Calls, Functions, Methods, Program, Tests or Game."
            )
        _check_part(self.label, self.title, correct=self.correct, efficient=self.efficient)
        _check_criteria(self.criteria, self.points)
        if self.within not in BOUNDS:
            choices = ", ".join(f'"{bound}"' for bound in BOUNDS)
            raise AuthorError(f"`within` is {self.within!r:.60}. Give one of {choices}.")
        _check_names("forbid", self.forbid, r"\.?\w+(\.\w+)*", '["sorted", ".sort", "heapq"]')
        for share in (self.partial, *self.causes.values(), *self.mends):
            if not isinstance(share, int | float) or not 0 <= share < 1:
                raise AuthorError(
                    f"a share of `correct` is {share!r:.60}. Give a number from 0 to below 1, such "
                    "as 0.5."
                )

    @property
    def points(self) -> float:
        return self.correct + self.efficient

    def share_for(self, cause: Cause | None) -> float | None:
        """None unless the cause has a share of its own."""
        if cause is None:
            return None
        usual = 0 if cause.label == NOT_WRITTEN else cause.share
        return self.causes.get(self.label_for(cause), usual)

    def label_for(self, cause: Cause) -> str:
        """The one that the rubric knows it by."""
        return cause.label if cause.label in self.causes else cause.broader or cause.label


@dataclass(frozen=True)
class WrittenPart:
    label: str
    title: str
    points: float
    judge: WrittenJudge | None = None  # without one, a tutor reads the text with no suggestion
    kit_judge: WrittenJudge | None = None  # from public/, where `judge` is for staff only
    about: str | None = None  # the label of the code part that the answer is about
    # Sentences that a tutor ticks, with their points. They may give the answer away.
    criteria: Mapping[str, float] = field(default_factory=dict, metadata=STAFF)
    line: int = field(default_factory=_line, compare=False, metadata=STAFF)

    def __post_init__(self) -> None:
        _check_part(self.label, self.title, points=self.points)
        _check_criteria(self.criteria, self.points)


Part = CodePart | WrittenPart


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    parts: Sequence[Part]
    fixed: Sequence[str] = ()  # starter files that are always ours when marking
    folder: Path = field(default=Path(), metadata=STAFF)  # set when it is loaded

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise AuthorError('an Assignment starts with its name, as in Assignment("week3", …).')
        _check_title(self.title)
        listed = isinstance(self.parts, list | tuple)
        if not listed or not all(isinstance(part, Part) for part in self.parts):
            raise AuthorError("`parts` takes a list of CodePart(…) and WrittenPart(…).")
        if not self.code_parts:
            raise AuthorError("the assignment has no code to mark. Add a CodePart(…).")
        labels = [part.label.casefold() for part in self.parts]
        if twice := [label for label in labels if labels.count(label) > 1]:
            raise AuthorError(f"two parts are labelled {twice[0]!r}. Give each its own label.")
        code = [part.label for part in self.code_parts]
        for part in self.parts:
            if isinstance(part, WrittenPart) and part.about not in (None, *code):
                raise AuthorError(
                    f"`about` is {part.about!r:.60}. Give the label of a code part: "
                    f"{', '.join(map(repr, code))}.",
                    ("assignment.py", part.line),
                )
        _check_names("fixed", self.fixed, r".+", '["board.py"]')

    @property
    def public(self) -> Path:
        """All that may reach students."""
        return self.folder / "public"

    @property
    def starter(self) -> Path:
        return self.public / "starter"

    @property
    def code_parts(self) -> list[CodePart]:
        return [part for part in self.parts if isinstance(part, CodePart)]

    def subject_of(self, written: WrittenPart) -> CodePart:
        """The code part that a written answer is about: the first, unless it names another."""
        return next(part for part in self.code_parts if written.about in (None, part.label))

    @property
    def files(self) -> list[str]:
        """Those that students hand in. The folder holds the model answer under the same names."""
        return list(dict.fromkeys(part.task.file for part in self.code_parts))

    @cached_property
    def starter_files(self) -> dict[str, bytes]:
        return files_in(self.starter)


def files_in(folder: Path) -> dict[str, bytes]:
    """By relative POSIX path, without hidden files and Python's caches."""
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not re.search(r"(^|/)(\.|__pycache__/)|\.py[co]$", name)
    }


def _check_title(title: object) -> None:
    if not isinstance(title, str):
        raise AuthorError(f"a title is {title!r:.60}. Give it in quotes, as the second argument.")


def _check_part(label: object, title: object, **points: object) -> None:
    _check_title(title)
    if not isinstance(label, str) or not re.fullmatch(r"\w[\w.-]{0,39}", label):
        raise AuthorError(f'a part\'s label is {label!r:.60}. Give one short word, such as "a".')
    for name, value in points.items():
        if not isinstance(value, int | float) or not 0 <= value <= 1000:
            raise AuthorError(f"`{name}` is {value!r:.60}. Give its points, from 0 to 1,000.")


def _check_criteria(criteria: object, out_of: float) -> None:
    if not isinstance(criteria, Mapping):
        raise AuthorError(
            f"`criteria` is {criteria!r:.60}. Give sentences with their points, such as "
            '{"States the bound": 0.5}.'
        )
    for text, points in criteria.items():
        is_number = isinstance(points, int | float)
        if not (isinstance(text, str) and text.strip() and is_number and abs(points) <= out_of):
            raise AuthorError(
                f"a criterion is {text!r:.60}: {points!r:.20}. Give a sentence in quotes, and "
                f"points from -{out_of:g} to {out_of:g}."
            )


def _check_names(option: str, names: object, pattern: str, example: str) -> None:
    listed = isinstance(names, list | tuple | set) and all(
        isinstance(name, str) and re.fullmatch(pattern, name) for name in names
    )
    if not listed:
        raise AuthorError(f"`{option}` is {names!r:.60}. Give a list of names, such as {example}.")
