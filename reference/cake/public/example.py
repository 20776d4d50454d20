"""Judges part (a). It earns marks unaided only where the example that was meant is verified."""

import re
from collections.abc import Sequence
from dataclasses import replace

from harness import Answer, Passage, Writing, missing, quoted, unread_note

from .lists import Row
from .meaning import Example, find_examples
from .verify import Measure, states_totals, verify, waits

MOST_EXAMPLES = 12

_HAS_LIST = re.compile(r"\d(?:\D{1,30}+\d++){2}")
_ON_TOPIC = re.compile(r"greedy|counter-? ?example|part_?a", re.I)
_COMPARES = re.compile(
    r"counter-? ?example|part_?a|optimal|best|better|fail|worse|los[est]|beat|only|but|instead",
    re.I,
)


def _examples(passages: Sequence[Passage]) -> list[Example]:
    found: list[Example] = []
    for passage in passages:
        if len(found) <= MOST_EXAMPLES and _HAS_LIST.search(passage.text):
            found += find_examples(passage)
    return found


def _meant(examples: list[Example]) -> list[Example]:
    """Each example once, without the short asides and false starts that lead up to it."""
    examples = [e for e in examples if len(e.listed) > 3] or examples
    examples = [e for e in examples if not e.denied] or examples
    examples = [e for e in examples if not e.trial] or examples
    # "The row 1 2 3, from the cake 9 1 2 3" is one example.
    rows = {e.listed for e in examples}
    distinct: dict[tuple[Row, ...], Example] = {}
    for e in examples:
        if not (e.faced.unopened and rows & {e.listed[1:], e.listed[:-1]}):
            distinct.setdefault(e.faced.rows, e)
    return list(distinct.values())


def _unlabelled(writing: Writing, measure: Measure) -> tuple[list[Example], bool]:
    """The examples in unlabelled text, and whether they are evidently answers to this part."""
    on_topic = [p for p in writing.unlabelled if _ON_TOPIC.search(p.text)]
    plain = [
        p for p in writing.unlabelled if not (p.in_code or p.aside or _ON_TOPIC.search(p.text))
    ]
    likely = [p for p in on_topic if not p.in_code or _COMPARES.search(p.text)]
    likely += [p for p in plain if re.search("answer|onlinetext", p.source, re.I)]
    if examples := _examples(likely):
        first = _meant(examples)[0]
        sure = not first.trial or states_totals(first, first.faced.rows[0], measure)
        return examples, sure and not writing.passages
    misplaced = [p for p in writing.elsewhere if _ON_TOPIC.search(p.text)]
    return _examples([*writing.numbered, *on_topic, *plain, *misplaced]), False


def _judge(examples: list[Example], sure: bool, measure: Measure) -> Answer:
    meant = _meant(examples)
    answer = verify(meant[0], measure)
    if len(examples) > MOST_EXAMPLES:
        return waits(answer, "The answer has too many lists to tell which is the example.")
    # Before suggesting 0, look also at the lists that seemed to be set aside.
    rivals = [e for e in (meant if answer.settled else examples) if e is not meant[0]]
    if answer.settled and states_totals(meant[0], meant[0].faced.rows[0], measure):
        rivals = [e for e in rivals if e.passage is not meant[0].passage]  # the rest is working
    for rival in (verify(example, measure) for example in rivals):
        if rival.status != answer.status:
            why = f"{rival.evidence} It is not clear which list is meant as the example."
            return waits(answer, why, 1 if answer.settled and len(meant) == 2 else None)
    if answer.settled and meant[0].denied:
        return waits(answer, "The answer seems not to offer it as the example.")
    if not sure:
        likely = answer.settled and not meant[0].trial
        return waits(answer, "This list is not labelled as the answer.", 1 if likely else None)
    return answer


def judge_with(measure: Measure, writing: Writing) -> Answer:
    examples, sure = _examples(writing.passages), True
    if not examples:
        examples, sure = _unlabelled(writing, measure)
    if writing.passages and not examples:
        evidence = f"No row of thicknesses could be read in this answer. {unread_note(writing)}"
        status = "unreadable" if writing.unread else "unclear"
        return quoted(writing.passages, status, evidence.strip())
    if not examples or (writing.unread and not sure):
        return missing(writing)
    answer = _judge(examples, sure, measure)
    if writing.unread and not answer.settled:
        # The list that was read may only accompany a drawing of the example.
        evidence = f"{answer.evidence} {unread_note(writing)}"
        return replace(answer, evidence=evidence, share=answer.share or None, group="")
    return answer
