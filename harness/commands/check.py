"""Check one submission as a student's check.py would, but in the sandbox.

Exits with 0 if the code passes every check, and otherwise with 1.
"""

import argparse
from pathlib import Path

from harness.intake.kit_files import PAGE
from harness.kit.packed import PRACTICE_SEED, without_staff
from harness.kit.selfcheck import read_work, self_check
from harness.workspace.course import open_course
from harness.workspace.judging import open_judge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "one submission's folder, zip or file; default: this folder"
    parser.add_argument("path", nargs="?", type=Path, default=Path(), metavar="PATH", help=what)
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def run(args: argparse.Namespace) -> int:
    course = open_course(args)
    with open_judge(course, PRACTICE_SEED, args.trusted) as (judge, launcher, scratch):
        work = read_work(args.path, course.assignment, scratch)
        page, limits = course.reports / PAGE, course.config.limits
        return self_check(without_staff(judge), launcher, limits, work, page, args.json)
