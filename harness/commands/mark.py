"""Record a tutor's marks, and bring the reports up to date."""

import argparse
import gc
from pathlib import Path

from harness.commands.review import add_tutor_argument
from harness.marking.criteria import written
from harness.marking.history import tutor_name
from harness.marking.notices import disagreements, notices
from harness.marking.tutor import Change
from harness.marking.tutor_words import say, say_edit
from harness.model.assignment import Part
from harness.model.errors import UserError
from harness.model.groups import grouped
from harness.model.records import Record
from harness.model.words import counted
from harness.system.terminal import show
from harness.workspace import mark_requests as requests
from harness.workspace.gradebook import Gradebook, locked_gradebook
from harness.workspace.same_cases import other_cases

USAGE = """grade mark ID PART VALUE [--comment TEXT]
       grade mark ID PART [VALUE] --tick CRITERION | --untick CRITERION [--comment TEXT]
       grade mark --cause LABEL PART [VALUE] [--tick CRITERION] [--comment TEXT] [--replace]
       grade mark --clear ID PART | --restore ID PART | --history ID PART
       grade mark --criteria PART | --add-criterion PART TEXT POINTS
       grade mark --accept-suggested | --restore-unchanged | --undo
       grade mark --move OLD_PART NEW_PART | --combine FILE..."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = USAGE
    parser.add_argument("words", nargs="*", metavar="ID PART VALUE", help="such as: s1024 d 0.5")
    parser.add_argument("--comment", metavar="TEXT", help="shown to the student beside the mark")
    for name, what in ("tick", "by its number or its words"), ("untick", "that was ticked"):
        what = f"{name} a criterion {what}; may be repeated"
        parser.add_argument(
            f"--{name}", action="append", default=[], metavar="CRITERION", help=what
        )
    add_tutor_argument(parser)
    parser.add_argument("--replace", action="store_true", help="let --cause replace tutors' marks")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--cause", metavar="LABEL", help="mark everyone whose code has this diagnosis")
    add("--clear", action="store_true", help="remove a tutor's mark, with its comment")
    add("--history", action="store_true", help="list each change to a mark, with who made it")
    add("--undo", action="store_true", help="take back your last change")
    add("--criteria", metavar="PART", help="list a part's criteria")
    what = "add a sentence that tutors can tick, with its points"
    add("--add-criterion", nargs=3, metavar=("PART", "TEXT", "POINTS"), help=what)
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
        book.tutor.name = tutor_name(args.tutor)
        lines = _change_marks(book, args)
        update = book.publish(args.jobs)
    lines += update.lines()
    if why := book.out_of_date():
        lines.append(why)
    waiting = sum(mark.mark is None for r in update.results for mark in r.parts.values())
    show(*lines, f"Marks still waiting: {waiting}.")
    return 1 if args.combine and disagreements(book.tutor) else 0


def _change_marks(book: Gradebook, args: argparse.Namespace) -> list[str]:
    if args.combine:
        return _combine(book, args.combine)
    if args.criteria is not None or args.add_criterion:
        return _criteria(book, *(args.add_criterion or [args.criteria]))
    if args.history:
        record, part = _student_and_part(book, args.words)
        history = [f"{e.when}: {e.what}" for e in book.tutor.history(record, part.label)]
        return history or [f"No tutor has marked {record.id} ({part.label})."]
    if args.undo:
        if (step := book.tutor.last_step()) is None:
            raise UserError(f"{book.tutor.name} has made no change that can be undone.")
        book.tutor.undo(step.time)
        undone = [f"{id} ({label}): {say(book.tutor.held(id, label))}" for id, label in step.before]
        return [f"Undone: {say_edit(edit)}." for _, edit in step.edits] or ["Undone.", *undone]
    if args.move:
        part = requests.find_part(book.course.assignment.parts, args.move[1])
        moved = book.tutor.move(args.move[0].strip(), part.label)
        return [f"Marks moved to ({part.label}): {moved}.", *notices(book.tutor)]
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
    return [*lines, *notices(book.tutor)] if not args.words else lines


def _check_usage(args: argparse.Namespace) -> None:
    ticks = args.tick or args.untick
    wordless = (args.accept_suggested, args.restore_unchanged, args.combine, args.move, args.undo)
    if any(wordless) or args.criteria is not None or args.add_criterion:
        right = not (args.words or ticks) and args.comment is None
    elif args.clear or args.restore or args.history:
        right = len(args.words) == 2 and not ticks and args.comment is None
    else:
        most = 3 if args.cause is None else 2
        right = len(args.words) == most or (ticks and len(args.words) == most - 1)
    if not right or (args.replace and args.cause is None):
        raise UserError(f"Use one of these forms:\n       {USAGE}")


def _student_and_part(book: Gradebook, words: list[str]) -> tuple[Record, Part]:
    record = requests.find_record(book.records, words[0])
    return record, requests.find_part(book.course.assignment.parts, words[1])


def _giving(
    book: Gradebook, record: Record, part: Part, typed: list[str], args: argparse.Namespace
) -> Change:
    value = requests.read_value(typed[0], part) if typed else None
    ticked = requests.ticked_ids(book.tutor.held(record.id, part.label))
    ticked |= {requests.find_criterion(book, part, each).id for each in args.tick}
    ticked -= {requests.find_criterion(book, part, each).id for each in args.untick}
    change = requests.giving(book, record, part, value, args.comment, ticked)
    mark = book.result(record).parts[part.label]
    had = 0 if mark.follows else mark.suggested if mark.mark is None else mark.mark
    if value is None and had and change.after and all(c.points <= 0 for c in change.after.ticked):
        raise UserError(
            f"These ticks earn nothing, and {record.id} ({part.label}) stands at {had:g}. "
            "Give the mark as well, to say whether it should fall."
        )
    return change


def _one(book: Gradebook, args: argparse.Namespace) -> tuple[list[Change], list[str]]:
    record, part = _student_and_part(book, args.words)
    before = book.tutor.held(record.id, part.label)
    if args.clear:
        change = Change(record.id, part.label, before, None)
    elif args.restore:
        change = requests.restoring(book, record, part)
    else:
        change = _giving(book, record, part, args.words[2:], args)
    now = say(change.after)
    was = f" (was {say(before)})" if before and say(before) != now else ""
    return [change] if before or change.after else [], [f"{record.id} ({part.label}): {now}{was}"]


def _by_cause(book: Gradebook, args: argparse.Namespace) -> tuple[list[Change], list[str]]:
    part = requests.find_part(book.course.assignment.parts, args.words[0])
    changes, lines = [], []
    for record in requests.with_cause(book.records, args.cause, part):
        change = _giving(book, record, part, args.words[1:], args)
        given = book.tutor.given(record.id).get(part.label)
        if any(findings.repaired for findings in requests.findings_for(record, part)):
            lines.append(f"Left {record.id}, who evidently meant other code: mark it by its id.")
        elif given and (given.rivals or say(given) != say(change.after)) and not args.replace:
            lines.append(f"Left {record.id} at a tutor's {say(given)} (see --replace).")
        elif requests.is_unchanged(book, record, part) and not args.replace:
            lines.append(f"Left {record.id}, who has an earlier mark to restore (see --replace).")
        else:
            changes.append(change)
    by_value = grouped((change.after.value, change.id) for change in changes if change.after)
    gave = [
        f"Gave {value:g}/{part.points:g} for ({part.label}) to {', '.join(ids)}."
        for value, ids in by_value.items()
    ]
    return changes, [*(gave or [f"Gave a mark for ({part.label}) to no one."]), *lines]


def _criteria(book: Gradebook, label: str, text: str | None = None, points: str = "") -> list[str]:
    """Lists a part's criteria, after adding the one that is given."""
    part = requests.find_part(book.course.assignment.parts, label)
    if text is not None:
        others = list(book.tutor.criteria[part.label].values())
        book.tutor.edit(part.label, None, written(part, text, requests.read_number(points), others))
    listed = book.tutor.criteria[part.label].values()
    return [
        f"{number}. {criterion.text} ({criterion.points:g}), ticked for "
        + counted(len(book.tutor.having(part.label, criterion.id)), "student")
        for number, criterion in enumerate(listed, 1)
    ] or [f"Part ({part.label}) has no criteria. Add one with --add-criterion."]


def _combine(book: Gradebook, paths: list[Path]) -> list[str]:
    def marks() -> dict[str, str]:
        given = ((record.id, book.tutor.given(record.id)) for record in book.records)
        return {f"{id} ({part})": say(each[part]) for id, each in given for part in each}

    before = marks()
    book.tutor.combine(paths)
    now = marks()
    lines = [f"Marks added to this class: {len(now.keys() - before.keys())}."]
    lines += [
        f"Changed since you had it: {where}: {now.get(where, say(None))} (was {was})"
        for where, was in before.items()
        if now.get(where) != was
    ]
    if book.tutor.elsewhere:
        lines.append(f"Marks kept for work that is not in it: {book.tutor.elsewhere}.")
    for path in paths:
        lines += other_cases(book.course, book.manifest.cases, path)
    return [*lines, *notices(book.tutor)]
