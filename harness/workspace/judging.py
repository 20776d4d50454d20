"""Starts the sandbox and sets the suites, for a command that needs no class."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.judge.submission import Judge
from harness.judge.validation import make_judge
from harness.sandbox.launch import open_launcher
from harness.sandbox.process import Launcher
from harness.sandbox.setting import confinement_for
from harness.system.scratch import scratch_folder
from harness.workspace.course import Course


@contextmanager
def open_judge(
    course: Course, seed: int | str, trusted: bool
) -> Iterator[tuple[Judge, Launcher, Path]]:
    """With a scratch folder."""
    assignment, config = course.assignment, course.config
    with (
        scratch_folder() as scratch,
        open_launcher(assignment, config.limits, confinement_for(trusted), scratch) as launcher,
    ):
        yield make_judge(assignment, launcher, seed, config.moves), launcher, scratch
