"""What a tutor is told of marks that disagree, or that no longer count."""

from harness.marking.counting import Counting
from harness.marking.tutor_words import say
from harness.model.groups import grouped
from harness.model.words import counted, first_few

MOST_NAMED = 5  # earlier marks, and reasons for them, in a notice


def disagreements(marks: Counting) -> tuple[str, ...]:
    on_criteria = (f"({p}) {why}" for p, each in marks.disputes.items() for why in each.values())
    return tuple(on_criteria) + tuple(
        f"Tutors disagree on {id} ({part}): {say(given)} counts for now, against "
        f"{' and '.join(map(say, given.rivals))}. Settle it with grade review or grade mark."
        for id in marks.marked.by_id
        for part, given in marks.given(id).items()
        if given.rivals
    )


def notices(marks: Counting) -> tuple[str, ...]:
    return (*disagreements(marks), *_earlier_notice(marks), *_gone_notice(marks))


def _earlier_notice(marks: Counting) -> list[str]:
    reasons = {
        f"{record.id} ({label})": marks.marked.difference(entry, record)
        for record in marks.marked.records
        for label, entry in marks.earlier(record.id).items()
    }
    if not reasons:
        return []
    by_reason = grouped((why, mark) for mark, why in reasons.items())
    named = first_few([*reasons], MOST_NAMED)
    lines = [f"  {first_few(marks, MOST_NAMED)}: {why}" for why, marks in by_reason.items()]
    return [
        f"Not counted: {counted(len(reasons), 'earlier mark')}, for {named}. Restore any in "
        "grade review, or with grade mark --restore ID PART or --restore-unchanged.",
        *lines[:MOST_NAMED],
    ]


def _gone_notice(marks: Counting) -> list[str]:
    gone = grouped((f"({e.part}) {e.question or ''}".rstrip(), e.id) for e in marks.partless())
    return [
        f"Not counted, as the part has gone: {part}, for {first_few(ids, MOST_NAMED)}. These "
        "marks are kept. If it is now another part, use grade mark --move OLD_PART NEW_PART."
        for part, ids in gone.items()
    ]
