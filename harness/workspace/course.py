"""What every staff command works with: an assignment, its settings and the reports folder."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from harness.model.assignment import Assignment
from harness.model.folder import find_folder, load_assignment
from harness.workspace.config import Config, apply_rubric, read_config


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
    assignment = load_assignment(folder)
    parts = apply_rubric(assignment, config)
    return Course(folder, replace(assignment, parts=parts), config, args.reports)
