"""Build the students' kit: a zip with the assignment's text, the starter files and a self-check."""

import argparse
import re
from pathlib import Path

from harness.kit.archive import check_target, write_zip
from harness.kit.build import lay_out, verify
from harness.kit.handout import read_handout
from harness.kit.library import pack_library
from harness.kit.packed import PRACTICE_SEED
from harness.system.terminal import show
from harness.workspace.course import open_course
from harness.workspace.judging import open_judge

KIND = "students' kit"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.zip", help="the zip to write")


def run(args: argparse.Namespace) -> int:
    check_target(args.file, KIND)
    course = open_course(args)
    handout = read_handout(course.assignment)
    # Only the lecturer's own code is run, so no sandbox is needed.
    with open_judge(course, PRACTICE_SEED, trusted=True) as (judge, _, _):
        kit = lay_out(judge, handout, pack_library(judge, course.config.limits, handout))
    verify(course, kit)
    top = re.sub(r"[^\w-]+", "-", course.assignment.name) + "-kit"
    write_zip(args.file, KIND, {f"{top}/{name}": data for name, data in kit.items()})
    visible = sorted(name for name in kit if not name.startswith("."))
    show(
        f"Wrote {args.file} ({args.file.stat().st_size / 1e6:.1f} MB), to give to students.",
        f"Its folder {top} holds {', '.join(visible)}.",
        "The model answer passes its self-check, and the starter does not.",
        f"It tells students that their work is marked with Python 3.{judge.python}, so use that.",
    )
    return 0
