"""Tells tutors who share a course when they have not marked on the same cases.

One seed can give other cases under another Python, Hypothesis or grade, so the cases themselves
are compared, by a hash that travels in the marks file.
"""

import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from harness.marking.tutor_file import Cases, changing, read_marks
from harness.model.errors import UserError
from harness.model.runs import Suite
from harness.model.submission import short_hash
from harness.workspace.course import Course
from harness.workspace.inputs import SETTINGS, input_hashes, settings


def versions() -> str:
    return (
        f"Python 3.{sys.version_info.minor}, Hypothesis {version('hypothesis')} and "
        f"grade {version('piece-of-cake-marker')}"
    )


def describe_cases(course: Course, source: Path, seed: int, suites: Mapping[str, Suite]) -> Cases:
    orders = (case.order for suite in suites.values() for case in (*suite.cases, *suite.large))
    # It makes no difference whether the seed came from the config or from the marks file.
    inputs = input_hashes(course, source) | {SETTINGS: ascii((seed, settings(course)))}
    digest = short_hash(b"\n".join(orders))
    return Cases(digest, short_hash(ascii(sorted(inputs.items())).encode()), versions())


def keep_cases(course: Course, ours: Cases | None) -> None:
    """Notes them in the marks file, if there is one and it can be written."""
    path, name = course.config.marks_file.resolve(), course.assignment.name
    with suppress(UserError):
        if ours and path.exists() and read_marks(path).cases.get(name) != ours:
            with changing(path) as marks:
                marks.cases[name] = ours


def cases_changed(course: Course, ours: Cases) -> list[str]:
    """A notice if the marks file, perhaps another tutor's, had other cases from the same inputs."""
    path = course.config.marks_file
    last = read_marks(path).cases.get(course.assignment.name)
    if last is None or last.inputs != ours.inputs or last.digest == ours.digest:
        return []
    return [f"These cases differ from those last used with {path.name}. {_why(ours, last)}"]


def other_cases(course: Course, ours: Cases | None, path: Path) -> list[str]:
    """A notice if the tutor whose marks file is at `path` marked on other cases."""
    marks = read_marks(path)
    if ours and (theirs := marks.cases.get(course.assignment.name)):
        if theirs.digest == ours.digest:
            return []
        return [f"The tutor of {path} marked on other cases than yours. {_why(ours, theirs)}"]
    seed = read_marks(course.config.marks_file).seed
    if course.config.seed is None and marks.seed not in (None, seed):
        return [f"{path} has another secret seed, so its tutor may have seen other cases."]
    return []


def _why(ours: Cases, theirs: Cases) -> str:
    if theirs.inputs != ours.inputs:
        reason = "Those came from another seed, config or version of the assignment."
    elif theirs.made_with != ours.made_with:
        reason = f"Those were made with {theirs.made_with}, and yours with {ours.made_with}."
    else:
        reason = (
            "The seed and the assignment are the same. Its generator may not draw only from "
            "`rng`, or may be so slow that the search for cases is cut short."
        )
    return f"{reason} Faulty code may get a different mark on them, so let one tutor mark all code."
