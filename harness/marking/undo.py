"""Finds the last step that a tutor can take back, from the histories in the marks file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from harness.marking.history import Stamp, Stamped, standing
from harness.marking.tutor_file import Edit, Entry, Given
from harness.model.groups import grouped


@dataclass(frozen=True)
class Step:
    time: datetime
    before: dict[tuple[str, str], Given | None]  # each mark as it was, by id and part
    edits: list[tuple[str, Edit]]  # with the part's label


def last_step(
    tutor: str, entries: Iterable[Entry], edits: Mapping[str, Sequence[Edit]]
) -> Step | None:
    """A step cannot be undone once any of it has been changed again, or combined with another."""
    marks = grouped(((entry.id, entry.part), entry) for entry in entries)
    criteria = grouped(((label, e.criterion.id), e) for label in edits for e in edits[label])
    last: set[Stamp | None] = set()
    overtaken = {e.stamp for together in marks.values() if len(together) > 1 for e in together}
    histories: Iterable[Sequence[Stamped]] = chain(criteria.values(), map(_history, marks.values()))
    for history in histories:
        stamps = [change.stamp for change in standing(history)]
        last.update(stamps[-1:])
        overtaken.update(stamps[:-1])
    own = [stamp for stamp in last - overtaken if stamp and stamp.by == tutor]
    if not own:
        return None
    stamp = max(own, key=lambda stamp: stamp.time)
    before = {}
    for key, (entry, *_) in marks.items():
        stamps = [*(version.stamp for version in entry.history), entry.stamp]
        if stamp in stamps:
            before[key] = entry.history[at - 1] if (at := stamps.index(stamp)) else None
    made = [(label, edit) for label in edits for edit in edits[label] if edit.stamp == stamp]
    return Step(stamp.time, before, made)


def _history(entries: list[Entry]) -> list[Stamped]:
    return [change for entry in entries for change in chain[Stamped](entry.history, [entry])]
