"""Check one submission on the practice cases, as the kit's check.py does, in the sandbox.

Exits 0 if every automatic check of the code passes, and otherwise 1.
"""

import argparse
import tempfile
from pathlib import Path

from harness.sandbox.setting import Confinement


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "one submission's folder, zip or file; default: this folder"
    parser.add_argument("path", nargs="?", type=Path, default=Path(), metavar="PATH", help=what)
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def run(args: argparse.Namespace) -> int:
    from harness.intake.kit_files import PAGE
    from harness.judge.examine import Examiner
    from harness.judge.examiner import staff_examiner
    from harness.kit.packed import PRACTICE_SEED
    from harness.kit.selfcheck import read_work, self_check
    from harness.sandbox.launch import open_launcher
    from harness.workspace.course import open_course

    course = open_course(args)
    assignment, limits = course.assignment, course.config.limits
    confinement: Confinement = "trusted" if args.trusted else "kernel"
    page = course.reports / PAGE
    with tempfile.TemporaryDirectory(prefix="grade-") as scratch:
        work = read_work(args.path, assignment, Path(scratch))
        paper = staff_examiner(assignment, PRACTICE_SEED, course.config.moves).paper
        examiner = Examiner(assignment, paper, assignment.diagnosers)
        with open_launcher(assignment, limits, confinement, Path(scratch)) as launcher:
            return self_check(examiner, launcher, limits, work, page, args.json)
