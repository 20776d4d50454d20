"""What a judge is given for one written part, and the answers that every judge shares."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from harness.model.records import Answer, Findings
from harness.model.submission import short_hash
from harness.model.words import counted

SHOWN = 6000  # characters of an answer that are kept for the pages
# Only a pair of marks around some words. Any other star or underscore may be part of the answer.
_EMPHASIS = re.compile(r"(?<!\S)(\*{1,3}|_{1,3})([^\s*_][^*_]*+)(?<=\S)\1(?![^\s.,;:])")


@dataclass(frozen=True)
class Passage:
    source: str  # the file
    text: str
    in_code: bool = False  # a comment or docstring
    aside: bool = False  # unlabelled in a file that labels its answers, as a title is


@dataclass(frozen=True)
class Unread:
    source: str  # the file; empty where `reason` is a whole sentence
    reason: str  # such as "is a picture"


@dataclass(frozen=True)
class Writing:
    """The student's own words: text that the course gave out has been removed."""

    passages: tuple[Passage, ...] = ()  # labelled as this part
    unlabelled: tuple[Passage, ...] = ()
    numbered: tuple[Passage, ...] = ()  # the unlabelled text whose number, as "3.", fits this part
    elsewhere: tuple[Passage, ...] = ()  # labelled as other parts
    unread: tuple[Unread, ...] = ()
    code: Mapping[str, bytes] = field(default_factory=dict)  # the files that the findings are of
    # After this part's label, but under another heading, or all picked from the course's text.
    possible: tuple[Passage, ...] = ()


def quoted(
    passages: Sequence[Passage],
    status: str,
    evidence: str,
    share: float | None = None,
    group: str = "",
) -> Answer:
    """An answer that shows these passages and waits for a person."""
    text = "\n\n".join(dict.fromkeys(passage.text for passage in passages))
    if len(text) > SHOWN:
        text = text[:SHOWN] + "\n[The rest is in the original.]"
    return Answer(status, evidence, text, passages[0].source, share, group=group)


def unread_note(writing: Writing) -> str:
    named = [f"{file.source} {file.reason}.".lstrip() for file in writing.unread[:3]]
    more = len(writing.unread) - len(named)
    return " ".join(named) + (f" {counted(more, 'more item')} could not be read." if more else "")


def missing(writing: Writing) -> Answer:
    """Where a judge found nothing. It suggests 0 only if there is nowhere else to look."""
    if writing.unread:
        evidence = f"No answer was found in what could be read. {unread_note(writing)}"
        return Answer("unreadable", evidence, source=writing.unread[0].source)
    if writing.possible:
        return quoted(
            writing.possible, "unclear", "This text follows the label, and may be the answer."
        )
    loose = [p for p in writing.unlabelled if not p.in_code and not p.aside]
    if shown := writing.numbered or loose:
        return quoted(shown, "unclear", "Nothing is labelled as this part. This text may hold it.")
    return Answer("absent", "No answer to this part was found.", share=0, group="absent")


def same_words(passages: Sequence[Passage]) -> str:
    """Equal for texts that differ only in letter case, spacing, emphasis and a last full stop."""
    words = " ".join(dict.fromkeys(passage.text for passage in passages)).casefold()
    words = _EMPHASIS.sub(r"\2", words.replace("`", ""))
    # In "(d) **Yes**", the label has taken the first two stars.
    plain = " ".join(words.split()).removesuffix("**").rstrip(".")
    return short_hash(plain.encode("utf-8", "replace"))


def judge_text(writing: Writing, findings: Findings) -> Answer:
    """For a part with no judge of its own: show the text and suggest nothing."""
    if not writing.passages:
        return missing(writing)
    # Equal words such as "see the photo" need not deserve equal marks.
    group = "" if writing.unread else same_words(writing.passages)
    evidence = f"A tutor reads this part. {unread_note(writing)}".strip()
    return quoted(writing.passages, "written", evidence, group=group)
