"""Fill in a copy of the grade sheet from your LMS, in reports/export/, ready to upload."""

import argparse
import gc
from pathlib import Path

from harness.lms.columns import number
from harness.lms.upload import READERS
from harness.marking.changes import say_changes
from harness.marking.notices import notices
from harness.model.errors import UserError
from harness.system.terminal import show
from harness.workspace.exports import fill, with_export
from harness.workspace.gradebook import locked_gradebook
from harness.workspace.store import Export

SHOWN = 12  # students under each heading; the notes file has them all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("lms", type=str.lower, choices=READERS, help="where the sheet came from")
    add("sheet", type=Path, metavar="SHEET", help="the grade sheet, as CSV or .xlsx")
    add("--column", metavar="TITLE", help="the column to fill, if that is in doubt")
    add("--out-of", type=_points, metavar="N", help="the maximum, if the sheet gives none")
    what = "give submission ID's mark to the row with SHEET_ID; may be repeated"
    add("--pair", type=_pair, action="append", default=[], metavar="ID=SHEET_ID", help=what)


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
    gc.disable()  # a class is many small objects, which all live until the end
    with locked_gradebook(args) as book:
        if why := book.out_of_date():
            raise UserError(f"Nothing was exported. {why}")
        course, export = book.course, Export("", args.column, args.out_of, args.pair)
        book.save_manifest(
            with_export(course, book.manifest, book.records, args.lms, args.sheet, export)
        )
        update = book.publish(args.jobs)
        upload = fill(course, book.manifest, update.results, args.lms)
    lines = upload.notes(course.reports / "export", SHOWN)
    others = [notice for lms, notice in update.notices.items() if lms != args.lms]
    if news := [*notices(book.tutor), *say_changes(update.changes), *others]:
        lines += ["", *news]
    show(*lines)
    return 0
