"""What every staff command works with: an assignment, its settings and the reports folder."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from harness.assignment import Assignment
from harness.config import Config, read_config
from harness.folder import find_folder, load_assignment
from harness.marking.rubric import apply_rubric


@dataclass(frozen=True)
class Course:
    folder: Path  # the assignment's
    assignment: Assignment  # with the points that the config gives
    config: Config
    reports: Path


def open_course(args: argparse.Namespace) -> Course:
    config = read_config(args.config)
    if args.assignment:
        folder = find_folder(args.assignment, Path.cwd())
    else:
        folder = find_folder(config.assignment, config.home)
    assignment = load_assignment(folder)
    parts = apply_rubric(assignment, config.rubric, config.label)
    return Course(folder, replace(assignment, parts=parts), config, args.reports)
