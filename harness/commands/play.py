"""Play or demonstrate the assignment, as in a lecture."""

import argparse
from types import ModuleType

from harness.model.errors import UserError
from harness.model.folder import load_module
from harness.workspace.course import Course, open_course


def _player(course: Course) -> ModuleType:
    if not (course.folder / "play.py").is_file():
        raise UserError(
            f"{course.assignment.title} has nothing to play. To give it a game, write "
            f"{course.folder / 'play.py'} with add_arguments(parser) and run(args, course)."
        )
    return load_module(course.folder, "play")


def add_late_arguments(parser: argparse.ArgumentParser, known_args: argparse.Namespace) -> None:
    """The options are the assignment's own, so they depend on --assignment."""
    _player(open_course(known_args)).add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    course = open_course(args)
    return int(_player(course).run(args, course))
