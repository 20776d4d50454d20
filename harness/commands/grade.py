"""Mark a class or one submission, and write the reports."""

import argparse
import textwrap
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from harness.marking.notices import notices
from harness.model.words import about_the_code, counted, first_few
from harness.reports.words import verdict_words
from harness.system.terminal import show

if TYPE_CHECKING:
    from harness.model.marks import Result
    from harness.model.records import Findings
    from harness.workspace.gradebook import Gradebook

MOST_NAMED = 10  # students whose mark for one part waits; the class page has them all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a folder with one entry for each student, an LMS download, or one submission"
    parser.add_argument("path", type=Path, metavar="PATH", help=what)


def run(args: argparse.Namespace) -> int:
    from harness.workspace.course import seed_notice
    from harness.workspace.marker import marking

    began = time.monotonic()
    with marking(args) as done:
        update = done.book.publish(args.jobs, remarked=True)
    course, seconds = done.book.course, time.monotonic() - began
    heading = f"Marked {counted(done.marked, 'submission')} for {course.assignment.title}"
    heading += f" in {seconds:.1f} s"
    if done.reused:
        heading += f", {done.reused:,} of them unchanged"
    if args.trusted:
        heading += ", with no sandbox"
    lines = [f"{heading}."]
    if others := len(done.book.records) - done.marked:
        lines.append(f"Kept the rest of the class ({counted(others, 'student')}) as it was.")
    if done.last and done.last.key != done.book.manifest.key:
        before = f"{counted(len(done.last.ids), 'student')} from {Path(done.last.source).name}"
        lines.append(
            f"This replaces the last reports in this folder ({before}). Any tutors' marks for "
            "them are kept."
        )
    elif done.last and (gone := sorted(set(done.last.ids) - set(done.book.manifest.ids))):
        who = first_few(gone, MOST_NAMED)
        lines.append(
            f"No longer among the hand-ins, so left out of the reports: "
            f"{counted(len(gone), 'student')} ({who}). Any tutors' marks for them are kept."
        )
    lines += [*_summary(done.book), *update.lines(), *done.notices]
    for lms in done.last.exports if done.last else ():
        if lms not in done.book.manifest.exports and lms not in update.notices:
            lines.append(f"Removed the {lms} export, which was for other work.")
    findings = (found for each in done.book.records for found in each.findings.values())
    if not args.assignment and all(map(_never_ran, findings)):
        lines.append(
            f"No hand-in has code for {course.assignment.title} that runs. If they are for "
            "another assignment, name it with --assignment."
        )
    lines.append(f"Reports: {args.reports / 'index.html'}")
    show(*lines, *([] if done.last else seed_notice(course)))
    return 0


def _never_ran(found: "Findings") -> bool:
    label = found.cause and found.cause.label
    return found.verdict in ("no-submission", "load-error") or label == "missing-name"


def _summary(book: "Gradebook") -> list[str]:
    from harness.marking.late import late_notices

    results, assignment = book.results(), book.course.assignment
    lines = []
    for part in assignment.code_parts:
        if len(assignment.code_parts) > 1:
            lines.append(f"({part.label}) {part.title}")
        outcomes = Counter(verdict_words(record.findings[part.label]) for record in book.records)
        lines += [f"{count:>6}  {outcome.lower()}" for outcome, count in outcomes.most_common()]
        waiting = [result for result in results if result.parts[part.label].mark is None]
        lines += [_why_it_waits(result, part.label) for result in waiting[:MOST_NAMED]]
        if len(waiting) > MOST_NAMED:
            lines.append(f"({part.label}) waits for {len(waiting) - MOST_NAMED:,} more.")
    marks = [(label, mark) for result in results for label, mark in result.parts.items()]
    if flagged := sum(bool(mark.flag) for _, mark in marks):
        lines.append(f"Tutors' marks that need another look: {flagged:,}.")
    if counts := Counter(label for label, mark in marks if mark.mark is None):
        labels = [part.label for part in assignment.parts if part.label in counts]
        parts = ", ".join(f"{counts[label]:,} of ({label})" for label in labels)
        review = f"grade review {book.options}".strip()
        lines.append(f"Waiting for a tutor: {parts}. Run `{review}`.")
    return [*lines, *notices(book.tutor), *late_notices(book.course.config.late, results)]


def _why_it_waits(result: "Result", label: str) -> str:
    record, findings = result.record, result.record.findings[label]
    who = record.id if record.name == record.id else f"{record.id} ({record.name:.60})"
    why = result.parts[label].flag or " ".join(findings.doubts) or findings.summary
    why = textwrap.shorten(why, 200, placeholder=" …")
    if findings.repaired:
        why += f" After a small repair: {verdict_words(findings.repaired.findings).lower()}."
    return f"({label}) waits for {who}: {about_the_code(why)}"
