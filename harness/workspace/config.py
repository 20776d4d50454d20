"""Reads config.yaml. Every setting has a default, and a wrong one is named with its remedy."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta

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


def _whole(low: int, high: int) -> object:
    remedy = f"Give a whole number from {low:,} to {high:,}."
    return Annotated[int, Meta(ge=low, le=high, description=remedy), whole]


def _decimal(low: float, high: float) -> object:
    remedy = f"Give a number from {low:g} to {high:g}, with two decimals at most."
    return Annotated[float, Meta(ge=low, le=high, description=remedy), decimal]


Text = Annotated[str, Meta(description="Give one value, on the same line."), str]
Seed = Annotated[int, Meta(description="Give a whole number of up to 30 digits."), whole]
Names = Annotated[list[str], Meta(description="Give a list of names, as in `[scipy]`."), names]
Points = _decimal(0, 1000)
Share = Annotated[
    float,
    Meta(le=0.99, description="Give a percentage of `correct` from 0% to 99%, such as 50%."),
    percentage,
]

KEYS = {
    "assignment": Text,
    "seed": Seed,
    "moves": _whole(1000, 40_000),
    "packages": Names,
    "limits": {"memory_mb": _whole(64, 65_536), "seconds": _decimal(0.5, 600)},
    "rubric": None,  # its keys depend on the assignment
    # Dates and lengths of time are for `read_policy` to read.
    "late": dict.fromkeys(("due", "per_day", "maximum", "grace", "extensions", "submitted")),
    "cohort": Text,
    "marks_file": Text,
}
CODE_PART_KEYS = {
    **dict.fromkeys(("correct", "efficient"), Points),
    **dict.fromkeys(("partial", "one_edit", "few_edits"), Share),
}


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
    given = section(load(path), KEYS, where)
    packages, listed = Limits.packages, names(" ".join(given.pop("packages", ())))
    if extra := [name for name in listed if name not in packages]:
        packages += with_requirements(extra, f"{where}: packages")
    given["limits"] = Limits(**given.get("limits", {}), packages=packages)
    given["late"] = read_policy(given.get("late", {}), f"{where}: late")
    named = given.pop("marks_file", "")
    marks_file = home / Path(named or MARKS_FILE).expanduser()
    return Config(path.resolve(), home, marks_file, names_marks_file=bool(named), **given)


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
            parts.append(_code_part(part, typed, here))
        else:
            points = value(typed, Points, here)
            parts.append(replace(part, points=points, criteria=_scaled_criteria(part, points)))
    return tuple(parts)


def _code_part(part: CodePart, typed: object, where: str) -> CodePart:
    causes = dict.fromkeys([*part.causes, *part.task.cause_labels, *LABELS], Share)
    given = section(typed, CODE_PART_KEYS | {"causes": causes}, where)
    shares = given.pop("causes", {})
    given["causes"] = {**part.causes, **shares}
    given["mends"] = given.pop("one_edit", part.mends[0]), given.pop("few_edits", part.mends[1])
    final = tuple(label for label in shares if shares[label] != part.causes.get(label))
    points = given.get("correct", part.correct) + given.get("efficient", part.efficient)
    return replace(part, final_causes=final, criteria=_scaled_criteria(part, points), **given)


def _scaled_criteria(part: Part, points: float) -> dict[str, float]:
    """Each keeps its share of the part, so that those which gave full marks still do."""
    scale = points / part.points if part.points else 0
    return {text: round(worth * scale, 6) for text, worth in part.criteria.items()}
