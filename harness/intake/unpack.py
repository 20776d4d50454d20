"""Turns one hand-in into a Submission, in memory. Whatever is wrong with it becomes its hold."""

from pathlib import Path

from harness.intake import names
from harness.intake.archives.gather import Gathered, gather
from harness.intake.archives.tree import named_by_user
from harness.intake.code.candidates import Choice, choose
from harness.intake.code.runnable import is_mentioned
from harness.intake.code.starter import changes
from harness.intake.kit_files import without_kit
from harness.intake.roster import receipts
from harness.intake.roster.hand_in import HandIn
from harness.model.assignment import Assignment
from harness.model.submission import Code, Submission

_MOST_LISTED = 5


def read_folder(path: Path, assignment: Assignment) -> Submission:
    """Read a folder or file that is known to be one submission."""
    entry = named_by_user(path)
    name = entry.name if entry.kind == "folder" else names.stem(entry.name)
    return read_hand_in(HandIn(name, name, (("", entry),)), assignment)


def read_hand_in(hand_in: HandIn, assignment: Assignment) -> Submission:
    found = gather(hand_in.items)
    found.files = without_kit(found.files)
    if hand_in.receipt:
        found.files = receipts.typed(hand_in.receipt) | found.files
    try:
        choice, notes, holds = _examine(hand_in, found, assignment)
    except Exception as error:  # a fault of ours costs one student a wait, not the class its run
        choice, notes = Choice(), []
        holds = [f"The marker could not make sense of the files ({type(error).__name__})."]
    doubts = _few([hand_in.hold, *holds] if hand_in.hold else holds)
    return Submission(
        hand_in.id,
        hand_in.name,
        found.files,
        {assignment.entry: Code(choice.code, choice.origins, tuple(doubts))},
        (*hand_in.notes, *choice.notes, *_few(notes)),
        hand_in.submitted,
        hand_in.late,
        bool(found.unread or found.skipped),
    )


def _examine(
    hand_in: HandIn, found: Gathered, assignment: Assignment
) -> tuple[Choice, list[str], list[str]]:
    choice = choose(found.files, assignment)
    holds = [f"{path} {why}." for path, why in found.unread.items()]
    for items in hand_in.earlier[:_MOST_LISTED] if not choice.code else ():
        if (earlier := choose(gather(items).files, assignment)).code:
            holds += [*choice.holds, "The latest attempt has no code, so an earlier one's was run."]
            choice = earlier
            break
    holds += choice.holds
    notes, changed = changes(choice.code, assignment)
    holds += changed
    for path, why in found.skipped.items():
        name = names.leaf(path)
        could_be_code = names.code_kind(name) or names.is_archive(name)
        matters = could_be_code or not choice.code or is_mentioned(name, choice.code)
        (holds if matters and name not in assignment.fixed else notes).append(f"{path} {why}.")
    if not choice.code and not holds:
        listed = ", ".join(_few(list(found.files), "and {} more"))
        holds = [f"The hand-in holds only {listed}." if listed else "The hand-in is empty."]
    return choice, notes, holds


def _few(texts: list[str], more: str = "There are {} more like these.") -> list[str]:
    over = len(texts) - _MOST_LISTED
    return [*texts[:_MOST_LISTED], more.format(over)] if over > 0 else texts
