"""Record a tutor's marks, and bring the reports up to date."""

import argparse
import gc
from pathlib import Path

from harness.marking.tutor import Change, say
from harness.model.errors import UserError
from harness.system.terminal import show
from harness.workspace import mark_requests as requests
from harness.workspace.gradebook import Gradebook, locked_gradebook
from harness.workspace.same_cases import other_cases

USAGE = """grade mark ID PART VALUE [--comment TEXT]
       grade mark --cause LABEL PART VALUE [--comment TEXT] [--replace]
       grade mark --clear ID PART | --restore ID PART | --move OLD_PART NEW_PART
       grade mark --accept-suggested | --restore-unchanged | --combine FILE..."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = USAGE
    parser.add_argument("words", nargs="*", metavar="ID PART VALUE", help="such as: s1024 d 0.5")
    parser.add_argument("--comment", metavar="TEXT", help="shown to the student beside the mark")
    parser.add_argument("--replace", action="store_true", help="let --cause replace tutors' marks")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--cause", metavar="LABEL", help="mark everyone whose code has this diagnosis")
    add("--clear", action="store_true", help="remove a tutor's mark")
    add("--restore", action="store_true", help="count an earlier mark again")
    what = "restore each earlier mark given for the same id and files, as after renaming a part"
    add("--restore-unchanged", action="store_true", help=what)
    add("--move", nargs=2, metavar="PART", help="give the marks of a part that has gone to another")
    add("--accept-suggested", action="store_true", help="accept each suggestion that waits")
    add("--combine", nargs="+", type=Path, metavar="FILE", help="add other tutors' marks files")


def run(args: argparse.Namespace) -> int:
    _check_usage(args)
    gc.disable()  # a class is many small objects, which all live until the end
    with locked_gradebook(args) as book:
        lines = _change_marks(book, args)
        update = book.publish(args.jobs)
    lines += update.lines()
    if why := book.out_of_date():
        lines.append(why)
    waiting = sum(mark.mark is None for r in update.results for mark in r.parts.values())
    show(*lines, f"Marks still waiting: {waiting}.")
    return 1 if args.combine and book.tutor.disagreements else 0


def _change_marks(book: Gradebook, args: argparse.Namespace) -> list[str]:
    if args.combine:
        return _combine(book, args.combine)
    if args.move:
        part = requests.find_part(book.course.assignment.parts, args.move[1])
        moved = book.tutor.move(args.move[0].strip(), part.label)
        return [f"Marks moved to ({part.label}): {moved}.", *book.tutor.notices]
    if args.accept_suggested:
        changes = requests.accepting_suggestions(book)
        lines = [f"Suggestions accepted: {len(changes)}."]
    elif args.restore_unchanged:
        changes = requests.restoring_unchanged(book)
        lines = [f"Earlier marks restored: {len(changes)}."]
    elif args.cause is not None:
        changes, lines = _by_cause(book, args)
    else:
        changes, lines = _one(book, args)
    book.tutor.save(changes)
    # After many marks at once, it must be plain which were left.
    return [*lines, *book.tutor.notices] if not args.words else lines


def _check_usage(args: argparse.Namespace) -> None:
    bare = args.accept_suggested or args.restore_unchanged or args.combine or args.move
    wanted = 0 if bare else 2 if args.clear or args.restore or args.cause is not None else 3
    stray_comment = args.comment is not None and (bare or args.clear or args.restore)
    if len(args.words) != wanted or stray_comment or (args.replace and args.cause is None):
        raise UserError(f"Use one of these forms:\n       {USAGE}")


def _one(book: Gradebook, args: argparse.Namespace) -> tuple[list[Change], list[str]]:
    record = requests.find_record(book.records, args.words[0])
    part = requests.find_part(book.course.assignment.parts, args.words[1])
    before = book.tutor.given(record.id).get(part.label)
    if args.clear:
        change = Change(record.id, part.label, before, None)
    elif args.restore:
        change = requests.restoring(book, record, part)
    else:
        change = requests.giving(
            book, record, part, requests.read_value(args.words[2], part), args.comment
        )
    now = say(change.after) if change.after else "no tutor's mark"
    was = f" (was {say(before)})" if before and before != change.after else ""
    return [change] if before or change.after else [], [f"{record.id} ({part.label}): {now}{was}"]


def _by_cause(book: Gradebook, args: argparse.Namespace) -> tuple[list[Change], list[str]]:
    part = requests.find_part(book.course.assignment.parts, args.words[0])
    value = requests.read_value(args.words[1], part)
    changes, lines = [], []
    for record in requests.with_cause(book.records, args.cause, part):
        change = requests.giving(book, record, part, value, args.comment)
        if any(findings.repaired for findings in requests.findings_for(record, part)):
            lines.append(f"Left {record.id}, who evidently meant other code: mark it by its id.")
        elif change.before and change.before != change.after and not args.replace:
            lines.append(f"Left {record.id} at a tutor's {say(change.before)} (see --replace).")
        elif requests.is_unchanged(book, record, part) and not args.replace:
            lines.append(f"Left {record.id}, who has an earlier mark to restore (see --replace).")
        else:
            changes.append(change)
    ids = ", ".join(change.id for change in changes) or "no one"
    return changes, [f"Gave {value:g}/{part.points:g} for ({part.label}) to {ids}.", *lines]


def _combine(book: Gradebook, paths: list[Path]) -> list[str]:
    def count() -> int:
        return sum(len(book.tutor.given(record.id)) for record in book.records)

    before = count()
    book.tutor.combine(paths)
    lines = [f"Marks added to this class: {count() - before}."]
    if book.tutor.elsewhere:
        lines.append(f"Marks kept for work that is not in it: {book.tutor.elsewhere}.")
    for path in paths:
        lines += other_cases(book.course, book.manifest.cases, path)
    return [*lines, *book.tutor.notices]
