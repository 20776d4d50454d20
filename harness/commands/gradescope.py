"""Build a Gradescope autograder, or list the marks that it left waiting for staff."""

import argparse
import sys
from pathlib import Path

from harness.gradescope.bundle import bundle_files
from harness.gradescope.waiting import list_waiting
from harness.kit.archive import check_target, write_zip
from harness.system.terminal import show
from harness.workspace.course import open_course, seed_notice

KIND = "Gradescope autograder"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("file", nargs="?", type=Path, metavar="FILE.zip", help="the zip to write")
    add(
        "--waiting",
        type=Path,
        metavar="EXPORT",
        help="list the waiting marks in this zip, from Gradescope's Export Submissions",
    )


def run(args: argparse.Namespace) -> int:
    show(*(list_waiting(args.waiting) if args.waiting else _build(args)))
    return 0


def _build(args: argparse.Namespace) -> list[str]:
    check_target(args.file, KIND)
    course = open_course(args)
    write_zip(args.file, KIND, bundle_files(course))
    code = course.assignment.code_parts
    titles = "; ".join(f"({part.label}) {part.title}" for part in code)
    return [
        f"Wrote {args.file}. It holds the right answers, so it is for staff only.",
        *seed_notice(course),
        f"It installs Python 3.{sys.version_info.minor}, the version that it was built with.",
        "It passes the model answer and fails the starter. On Gradescope, set:",
        f"  Autograder points: {sum(part.points for part in code):g}, for {titles}",
        *(
            f"  A manually graded question of {part.points:g}: ({part.label}) {part.title}"
            for part in course.assignment.parts
            if part not in code
        ),
        "Before publishing grades, run `grade gradescope --waiting EXPORT.zip`.",
    ]
