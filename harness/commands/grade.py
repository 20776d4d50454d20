"""Mark a class or one submission, and write the reports."""

import argparse
import textwrap
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from harness.model.words import about_the_code, counted
from harness.sandbox.setting import Confinement
from harness.system.terminal import plain

if TYPE_CHECKING:
    from harness.model.records import Record
    from harness.workspace.gradebook import Gradebook

MOST_NAMED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a folder with one entry for each student, an LMS download, or one submission"
    parser.add_argument("path", type=Path, metavar="PATH", help=what)


def run(args: argparse.Namespace) -> int:
    from harness.workspace.course import open_course
    from harness.workspace.marker import examine_class

    began = time.monotonic()
    confinement: Confinement = "trusted" if args.trusted else "kernel"
    book, reused = examine_class(open_course(args), args.path, confinement, args.jobs)
    book.tutor.remember()
    book.publish(jobs=args.jobs)
    heading = (
        f"Marked {counted(len(book.records), 'submission')} in {time.monotonic() - began:.1f} s"
    )
    if reused:
        heading += f", {reused:,} of them unchanged"
    if args.trusted:
        heading += ", with no sandbox"
    for line in (f"{heading}.", *_summary(book)):
        print(plain(line))
    return 0


def _why_it_waits(record: "Record") -> str:
    who = record.id if record.name == record.id else f"{record.id} ({record.name:.60})"
    why = textwrap.shorten(
        " ".join(record.headline.doubts) or record.headline.summary, 200, placeholder=" …"
    )
    if record.headline.meant:
        why += f" As it seems to have been meant: {record.headline.meant.findings.verdict}."
    return f"{who}: {about_the_code(why)}"


def _summary(book: "Gradebook") -> list[str]:
    from harness.marking.late import late_notices

    results, code = book.results(), book.course.assignment.code_part.label
    outcomes = Counter(
        ", ".join(filter(None, (found.verdict, found.growth_kind)))
        for found in (record.headline for record in book.records)
    )
    lines = [f"{count:>6}  {outcome}" for outcome, count in outcomes.most_common()]
    held = [result for result in results if result.parts[code].mark is None]
    for result in held[:MOST_NAMED]:
        lines.append(f"({code}) waits for {_why_it_waits(result.record)}")
    if len(held) > MOST_NAMED:
        lines.append(f"({code}) waits for {len(held) - MOST_NAMED:,} more.")
    marks = [(label, mark) for result in results for label, mark in result.parts.items()]
    if flagged := sum(bool(mark.flag) for _, mark in marks):
        lines.append(f"Tutors' marks that need another look: {flagged:,}.")
    if waiting := Counter(label for label, mark in marks if mark.mark is None):
        parts = ", ".join(f"{count:,} of ({label})" for label, count in sorted(waiting.items()))
        review = f"grade review {book.options}".strip()
        lines.append(f"Waiting for a tutor: {parts}. Run `{review}`.")
    lines += [*book.tutor.notices, *late_notices(book.course.config.late, book.records)]
    return [*lines, f"Reports: {book.course.reports / 'index.html'}"]
