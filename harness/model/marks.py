"""A submission's marks. One result feeds the terminal, the pages and every export."""

from dataclasses import dataclass

from harness.model.records import Record


@dataclass(frozen=True)
class Criterion:
    """A sentence that a tutor ticks if it is true of the work."""

    id: str  # stays the same when the words or the points change
    text: str
    points: float  # negative for a deduction


Criteria = dict[str, dict[str, Criterion]]  # by the part's label, then by id


@dataclass(frozen=True)
class EarlierMark:
    """A tutor's mark for other work or another question. It counts once it is restored."""

    value: float
    out_of: float
    comment: str
    why: str  # what differs, such as "The hand-in has changed since."
    names_a_student: bool = False  # whether `why` does


@dataclass(frozen=True)
class Mark:
    mark: float | None  # what counts; None while it waits for a person
    suggested: float | None
    out_of: float
    reason: str  # the marker's, fit for the student to read
    by_tutor: bool = False
    comment: str = ""  # the tutor's
    flag: str = ""  # for the tutor: why their mark needs another look
    earlier: EarlierMark | None = None  # for the review alone
    ticked: tuple[Criterion, ...] = ()
    follows: bool = False  # the mark is the total of `ticked`, and not a typed number
    given: str = ""  # for staff: when, and by which tutor


@dataclass(frozen=True)
class Penalty:
    share: float  # of the available points
    reason: str


@dataclass(frozen=True)
class Result:
    record: Record
    parts: dict[str, Mark]  # by label, in the assignment's order
    penalty: Penalty | None = None
    untimed: str = ""  # for the tutor: why the late penalty is not known yet, and the remedy

    @property
    def out_of(self) -> float:
        return sum(part.out_of for part in self.parts.values())

    @property
    def total(self) -> float | None:
        """None until every part has a mark and any late penalty is known."""
        marks = [part.mark for part in self.parts.values() if part.mark is not None]
        if len(marks) < len(self.parts) or self.untimed:
            return None
        lost = self.penalty.share * self.out_of if self.penalty else 0
        return round(max(0, sum(marks) - lost), 2)


@dataclass(frozen=True)
class MarkChange:
    """A mark or total that moved without a tutor giving it, as in a re-mark."""

    id: str
    name: str
    part: str | None  # a part's label; None for the total
    before: float | None  # None if it was waiting
    after: float | None  # None if it now waits
    why: str  # a sentence or two, such as "The hand-in has changed."
    exported: bool  # the student's total had been exported, so the LMS may hold the old one

    @property
    def fell(self) -> bool:
        return self.before is not None and self.after is not None and self.after < self.before
