"""Fill in the grade sheet that you downloaded from your LMS, ready to upload."""

import argparse
from pathlib import Path

from harness.lms import blackboard, brightspace, canvas, moodle
from harness.lms.cells import filled_csv
from harness.lms.columns import Wanted, number
from harness.lms.plan import plan_export
from harness.marking.late import extension_faults
from harness.model.words import counted
from harness.reports.student import student_page
from harness.system.files import write_whole
from harness.system.terminal import plain
from harness.workspace.gradebook import open_gradebook

READERS = {
    "moodle": moodle.read_sheet,
    "canvas": canvas.read_sheet,
    "blackboard": blackboard.read_sheet,
    "brightspace": brightspace.read_sheet,
}
SHOWN = 12  # students under each heading; the notes file has them all
WIDEST = 200  # characters of a line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lms", type=str.lower, choices=READERS)
    parser.add_argument("sheet", type=Path, metavar="SHEET", help="as CSV, tab-separated or .xlsx")
    parser.add_argument(
        "--column", metavar="TITLE", help="the column to fill, if there are several"
    )
    parser.add_argument(
        "--out-of", type=_points, metavar="N", help="the maximum, if the sheet gives none"
    )
    parser.add_argument(
        "--pair",
        type=_pair,
        action="append",
        default=[],
        metavar="ID=SHEET_ID",
        help="give this submission's mark to that row; may be repeated",
    )


def _points(text: str) -> float:
    if points := number(text):
        return points
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0, such as 100")


def _pair(text: str) -> tuple[str, str]:
    ours, _, theirs = (side.strip() for side in text.rpartition("="))
    if ours and theirs:
        return ours, theirs
    raise argparse.ArgumentTypeError(f"{text!r} is not two ids with = between them")


def run(args: argparse.Namespace) -> int:
    gradebook = open_gradebook(args)
    assignment, policy = gradebook.course.assignment, gradebook.course.config.late
    sheet = READERS[args.lms](args.sheet, Wanted(assignment, args.column, args.out_of))
    plan = plan_export(sheet, gradebook.results(), policy, args.pair)

    folder = gradebook.course.reports / "export"
    target, notes = folder / f"{args.lms}.csv", folder / f"{args.lms}-notes.txt"
    lines = [
        f"Filled {len(plan.filled)} of {counted(len(sheet.students), 'row')} "
        f"under '{sheet.table.header[sheet.grade]}': {target}"
    ]
    if args.lms == "moodle":
        archive = folder / "moodle-feedback.zip"
        pages = ((who, student_page(result, assignment)) for who, result in plan.filled.items())
        write_whole(archive, moodle.feedback_zip(pages))
        lines.append(f"{counted(len(plan.filled), 'feedback page')}: {archive}")
    write_whole(target, filled_csv(sheet, plan.filled))
    if policy:
        lines += extension_faults(policy, gradebook.records)

    everything = lines + _listed(plan.lists, None, notes)
    write_whole(notes, "".join(f"{plain(line)}\n" for line in everything))
    for line in lines + _listed(plan.lists, SHOWN, notes):
        print(plain(line))
    return 0


def _listed(lists: dict[str, list[str]], most: int | None, notes: Path) -> list[str]:
    lines = []
    for heading, students in lists.items():
        shown = students[:most]
        lines += ["", f"{heading}: {len(students)}", *(f"  {who[:WIDEST]}" for who in shown)]
        if len(shown) < len(students):
            lines.append(f"  and {len(students) - len(shown)} more in {notes}")
    return lines
