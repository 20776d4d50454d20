"""Judges part (a). It is settled only by one valid example with both of its true totals."""

import re
from collections.abc import Sequence
from dataclasses import replace

from harness import Answer, Passage, Writing, missing, quoted, unread_note

from .candidates import Example, find_examples
from .lists import Row
from .verify import Measure, verify, waits

MOST_EXAMPLES = 12

_HAS_LIST = re.compile(r"\d(?:\D{1,30}+\d++){2}")
_ON_TOPIC = re.compile(r"greedy|counter-? ?example|part_?a", re.I)


def _examples(passages: Sequence[Passage]) -> list[Example]:
    found: list[Example] = []
    for passage in passages:
        if len(found) <= MOST_EXAMPLES and _HAS_LIST.search(passage.text):
            found += find_examples(passage)
    return found


def _distinct(examples: list[Example]) -> list[Example]:
    # "The row 1 2 3, from the cake 9 1 2 3" is one example.
    rows = {e.listed for e in examples}
    distinct: dict[tuple[Row, ...], Example] = {}
    for e in examples:
        if not (e.faced.unopened and rows & {e.listed[1:], e.listed[:-1]}):
            distinct.setdefault(e.faced.rows, e)
    return list(distinct.values())


def _judge(examples: list[Example], measure: Measure) -> Answer:
    answers = [verify(example, measure) for example in _distinct(examples)[:MOST_EXAMPLES]]
    answer = max(answers, key=lambda each: (each.settled, each.status == "valid"))
    if len(examples) > MOST_EXAMPLES:
        return waits(answer, "The answer has too many lists to tell which is the example.")
    if len(answers) == 1:
        return answer
    # A mark is suggested only if it is the same whichever list is the example.
    shares = {each.share for each in answers}
    why = f"The answer has {len(answers)} lists, so a tutor decides which is the example."
    return waits(answer, why, answer.share if len(shares) == 1 else None)


def _unlabelled(writing: Writing, measure: Measure) -> Answer:
    """Only its true totals show that a list outside the labelled answer is meant as the example."""
    loose = [
        p for p in writing.unlabelled if _ON_TOPIC.search(p.text) or not (p.in_code or p.aside)
    ]
    misplaced = [p for p in writing.elsewhere if _ON_TOPIC.search(p.text)]
    examples = _examples(writing.numbered) or _examples(loose) or _examples(misplaced)
    if not examples:
        return missing(writing)
    answer = _judge(examples, measure)
    if answer.settled and examples[0].passage not in misplaced:
        return answer
    if writing.unread:
        return missing(writing)
    return waits(answer, "This list is not labelled as the answer.")


def judge_with(measure: Measure, writing: Writing) -> Answer:
    if examples := _examples(writing.passages):
        # The totals, true or false, may stand in another passage than the list.
        text = "\n\n".join(dict.fromkeys(passage.text for passage in writing.passages))
        examples = [replace(e, passage=replace(e.passage, text=text)) for e in examples]
        return _judge(examples, measure)
    answer = _unlabelled(writing, measure)
    if not writing.passages:
        return answer
    if answer.example:
        return waits(answer, "The text that is labelled as this part holds no list.")
    evidence = f"No row of thicknesses could be read in this answer. {unread_note(writing)}"
    return quoted(writing.passages, "unreadable" if writing.unread else "unclear", evidence.strip())
