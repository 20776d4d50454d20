"""Reads config.yaml. Every setting has a default, and a wrong one is named with its remedy."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, structs

from harness.judge.causes import LABELS
from harness.marking.late import LatePolicy, read_policy
from harness.model.assignment import Assignment, CodePart, Part
from harness.model.errors import UserError
from harness.model.folder import built_in_folders
from harness.sandbox.packages import with_requirements
from harness.sandbox.setting import Limits
from harness.workspace.config_file import (
    decimal,
    keyed,
    load,
    names,
    percentage,
    section,
    value,
    whole,
)

MARKS_FILE = "tutor-marks.json"


def _whole(low: int, high: int) -> Meta:
    return Meta(ge=low, le=high, description=f"Give a whole number from {low:,} to {high:,}.")


def _decimal(low: float, high: float) -> Meta:
    remedy = f"Give a number from {low:g} to {high:g}, with two decimals at most."
    return Meta(ge=low, le=high, description=remedy)


Text = Annotated[str, Meta(description="Give one value, on the same line."), str]
Seed = Annotated[int, Meta(description="Give a whole number of up to 30 digits."), whole]
Names = Annotated[list[str], Meta(description="Give a list of names, as in `[scipy]`."), names]
Points = Annotated[float, _decimal(0, 1000), decimal]
Share = Annotated[
    float,
    Meta(le=0.99, description="Give a percentage of `correct` from 0% to 99%, such as 50%."),
    percentage,
]


class _Limits(Struct):
    memory_mb: Annotated[int, _whole(64, 65_536), whole] = Limits.memory_mb
    seconds: Annotated[float, _decimal(0.5, 600), decimal] = Limits.seconds


class _Late(Struct):
    """Dates and lengths of time are for `read_policy` to read."""

    due: Any = None
    per_day: Any = None
    maximum: Any = None
    grace: Any = None
    extensions: Any = None
    submitted: Any = None


class _CodeRubric(Struct):
    correct: Points | None = None
    efficient: Points | None = None
    partial: Share | None = None
    one_edit: Share | None = None
    few_edits: Share | None = None
    causes: Any = None  # its keys depend on the part


class _File(Struct):
    assignment: Text | None = None
    seed: Seed | None = None
    moves: Annotated[int, _whole(1000, 40_000), whole] | None = None
    packages: Names = []
    limits: _Limits = msgspec.field(default_factory=_Limits)
    rubric: Any = None  # its keys depend on the assignment
    late: _Late = msgspec.field(default_factory=_Late)
    cohort: Text | None = None
    marks_file: Text | None = None


@dataclass(frozen=True)
class Config:
    path: Path | None
    home: Path  # what its paths are relative to
    marks_file: Path
    assignment: str | None = None
    seed: int | None = None  # see `course_seed`
    moves: int = 4000
    limits: Limits = field(default_factory=Limits)
    rubric: object = None  # checked against the assignment, by `apply_rubric`
    late: LatePolicy | None = None
    cohort: str | None = None
    names_marks_file: bool = False  # if not, a reports folder's own marks file comes first


def read_config(path: Path | None, home: Path) -> Config:
    """With no path: config.yaml in `home`, if there is one."""
    if path is None:
        path = home / "config.yaml"
        if not path.exists():
            return Config(None, home.resolve(), home.resolve() / MARKS_FILE)
    where, home = str(path), path.resolve().parent
    file = section(load(path), _File, where)
    packages = Limits.packages
    if extra := [name for name in names(" ".join(file.packages)) if name not in packages]:
        packages += with_requirements(extra, f"{where}: packages")
    late = {key: given for key, given in structs.asdict(file.late).items() if given is not None}
    return Config(
        path.resolve(),
        home,
        home / Path(file.marks_file or MARKS_FILE).expanduser(),
        assignment=file.assignment,
        seed=file.seed,
        moves=file.moves or Config.moves,
        limits=Limits(file.limits.memory_mb, file.limits.seconds, packages),
        rubric=file.rubric,
        late=read_policy(late, f"{where}: late"),
        cohort=file.cohort,
        names_marks_file=bool(file.marks_file),
    )


def apply_rubric(assignment: Assignment, config: Config) -> tuple[Part, ...]:
    """The assignment's parts, with whatever the config changes in them."""
    where = f"{config.path.name if config.path else 'config'}: rubric"
    known, labels = {*built_in_folders(), assignment.name}, [p.label for p in assignment.parts]
    if isinstance(config.rubric, dict) and (config.rubric.keys() - known) & {*labels}:
        raise UserError(f"{where}: indent the parts under a line `{assignment.name}:`.")
    own = keyed(config.rubric, sorted(known), where).get(assignment.name)
    where += f": {assignment.name}"
    given = keyed(own, labels, where)
    parts: list[Part] = []
    for part in assignment.parts:
        typed, here = given.get(part.label), f"{where}: {part.label}"
        if typed is None:
            parts.append(part)
        elif isinstance(part, CodePart):
            labels = [*part.task.cause_labels, *LABELS]
            parts.append(_code_part(part, labels, typed, here))
        else:
            parts.append(replace(part, points=value(typed, Points, here)))
    return tuple(parts)


def _code_part(part: CodePart, labels: list[str], typed: object, where: str) -> CodePart:
    """`labels` are the causes that have no share unless the config gives them one."""
    rubric = section(typed, _CodeRubric, where)
    causes = keyed(rubric.causes, [*part.causes, *labels], f"{where}: causes")
    shares = {key: value(text, Share, f"{where}: causes: `{key}`") for key, text in causes.items()}
    return replace(
        part,
        correct=part.correct if rubric.correct is None else rubric.correct,
        efficient=part.efficient if rubric.efficient is None else rubric.efficient,
        partial=part.partial if rubric.partial is None else rubric.partial,
        causes={**part.causes, **shares},
        final_causes=tuple(label for label in shares if shares[label] != part.causes.get(label)),
        mends=(
            part.mends[0] if rubric.one_edit is None else rubric.one_edit,
            part.mends[1] if rubric.few_edits is None else rubric.few_edits,
        ),
    )
