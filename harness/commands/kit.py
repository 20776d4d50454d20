"""Build the students' kit: the text, the starter and a self-check with a practice key."""

import argparse
import re
from pathlib import Path

from harness.system.terminal import plain

KIND = "students' kit"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.zip", help="the zip to write")


def run(args: argparse.Namespace) -> int:
    from harness.kit.archive import check_target, write_zip
    from harness.kit.build import lay_out, verify
    from harness.kit.handout import choose_handout
    from harness.kit.library import pack_library
    from harness.kit.packed import PRACTICE_SEED
    from harness.workspace.course import open_course

    check_target(args.file, KIND)
    course = open_course(args)
    handout = choose_handout(course.assignment)
    kit = lay_out(handout, pack_library(course, handout, PRACTICE_SEED))
    verify(course, kit)
    top = re.sub(r"[^\w-]+", "-", course.assignment.name) + "-kit"
    write_zip(args.file, KIND, {f"{top}/{name}": data for name, data in kit.items()})
    visible = sorted(name for name in kit if not name.startswith("."))
    print(plain(f"Wrote {args.file} ({args.file.stat().st_size / 1e6:.1f} MB)."))
    print(plain(f"Its folder {top} holds {', '.join(visible)}."))
    print("Its check.py passes the model answer and fails the starter.")
    if handout.left_out:
        print(plain(f"Left out of it, from public/: {', '.join(handout.left_out)}."))
        print("To give students a file in starter/, name it in assignment.md.")
    return 0
