"""What every staff command works with: an assignment, its settings and the reports folder."""

import argparse
import secrets
from dataclasses import dataclass, replace
from pathlib import Path

from harness.marking.tutor_file import changing, read_marks
from harness.model.assignment import Assignment
from harness.model.folder import find_folder, load_assignment
from harness.source.drivers import with_drivers
from harness.workspace.config import Config, apply_rubric, read_config

PUBLISHED_SEED = 804613  # version 0.1's default, which configs copied from it still name


@dataclass(frozen=True)
class Course:
    folder: Path  # the assignment's
    assignment: Assignment  # with the points that the config gives
    config: Config
    reports: Path


def open_course(args: argparse.Namespace, home: Path = Path()) -> Course:
    """`home` is where to look for a config file, if none is named."""
    config = read_config(args.config, home)
    if args.assignment:
        folder = find_folder(args.assignment, Path.cwd())
    else:
        folder = find_folder(config.assignment, config.home)
    assignment = with_drivers(load_assignment(folder))
    parts = apply_rubric(assignment, config)
    return Course(folder, replace(assignment, parts=parts), config, args.reports)


def course_seed(course: Course) -> int:
    """The config's seed, or else a secret one that is made once and kept in the marks file."""
    config, path = course.config, course.config.marks_file.resolve()
    if config.seed == PUBLISHED_SEED:
        print(
            "The config's `seed` has been published, so students could work out the cases. Remove "
            "that line to get a secret one."
        )
    if config.seed is not None:
        return config.seed
    if (seed := read_marks(path).seed) is not None:
        return seed
    with changing(path) as marks:
        if marks.seed is None:  # or else another command has just made it
            marks.seed = secrets.randbits(63)
        return marks.seed


def seed_notice(course: Course) -> list[str]:
    """For someone who is new to the course's folder. Empty if the config names the seed."""
    if course.config.seed is not None:
        return []
    return [
        f"Back up {course.config.marks_file.name}, and keep it private: it holds tutors' marks "
        "and the secret seed for the cases."
    ]
