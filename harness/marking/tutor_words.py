"""Says a tutor's mark in words, and tells its history."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from harness.marking.criteria import following, say_criterion
from harness.marking.history import Stamp, age
from harness.marking.tutor_file import Edit, Given


@dataclass(frozen=True)
class Event:
    when: str  # and by whom
    what: str


def say(given: Given | None, quoted: Callable[[str], str] = repr) -> str:
    if given is None:
        return "no tutor's mark"
    mark = say(None) if given.value is None else f"{given.value:g}/{given.out_of:g}"
    ticked = f", ticked {', '.join(map(say_criterion, given.ticked))}" if given.ticked else ""
    return mark + (f" {quoted(given.comment)}" if given.comment else "") + ticked


def _quoted(comment: str) -> str:
    return f"“{comment}”"


def say_edit(edit: Edit) -> str:
    verb = "adding" if edit.was is None else "removing" if edit.now is None else "changing"
    return f"{verb} the criterion {say_criterion(edit.criterion)}"


def when(stamp: Stamp | None) -> str:
    return str(stamp) if stamp else "Before times and names were kept"


def events(versions: Sequence[Given], edits: Sequence[Edit]) -> Iterator[Event]:
    """Each version of one mark, with the edits made to a criterion while the mark had it."""
    given = None
    changes: list[Given | Edit] = [*versions, *edits]
    for change in sorted(changes, key=age):
        undo = "Undo: " if change.stamp and change.stamp.undoes else ""
        if isinstance(change, Given):
            given = change
            yield Event(when(change.stamp), undo + say(given, _quoted))
        elif given and change.now and change.now.id in (each.id for each in given.ticked):
            given = following(given, {change.now.id: change.now})
            yield Event(when(change.stamp), f"{undo}A criterion changed: {say(given, _quoted)}")
