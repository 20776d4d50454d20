"""Recognises a program whose answers are all right, and only presented in another way."""

import re
from collections.abc import Iterator, Sequence, Set

from harness.model.records import Cause
from harness.tasks.program.output import Style, same_text

Texts = Sequence[str]  # one for each case

SHARE = 0.75  # as for one small change
WORD = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|[^\W\d_]+|[<>+*/%#&|^~@$\\]")
NEGATIONS = {"not", "no"}  # which are never just a label
PROMPT = re.compile(r"(?m)^.*[^\W\d_].*[:?>] *$")
HINT = "The output is compared with the model answer's, so print just what the task shows."
# By label: the title, and what is wrong.
CAUSES = {
    "output-layout": ("Only the layout differs", "line breaks or spaces"),
    "output-capitals": ("Only the capitals differ", "capital letters"),
    "output-punctuation": ("Only punctuation or spacing differs", "punctuation or spacing"),
    "output-spelling": (
        "Only capitals, and punctuation or spacing, differ",
        "capital letters, and punctuation or spacing",
    ),
    "output-prompt": ("It prints a prompt", "printing a prompt, which belongs inside input()"),
    "output-label": ("Only a label differs", "the words around the answer"),
}


def near_miss(given: Texts, got: Texts, expected: Texts, in_full: bool) -> Cause | None:
    """It has a share only if what differs is no part of the work, as a staircase's layout is."""
    style, variety = Style(has_layout=False, in_full=in_full), _variety(expected)

    def fits(due: Texts, printed: Texts) -> bool:
        return all(same_text(a, b, style) for a, b in zip(printed, due, strict=True))

    for label, due, printed in _readings(got, expected):
        # A reading that makes different answers alike has left out part of the answer.
        if _variety(due) == variety and any(due) and fits(due, printed):
            share = SHARE if _is_only_presentation(label, given, got, expected) else None
            title, wrong = CAUSES[label]
            evidence = f"On every case, the output is right except for {wrong}."
            return Cause(label, title, evidence, HINT, share=share)
    return None


def _is_only_presentation(label: str, given: Texts, got: Texts, expected: Texts) -> bool:
    """Beside a word, one label for another may say the opposite: "Ann loses" for "Ann wins"."""
    due = [*map(_plain, expected)]
    is_echo = all(
        _plain(text).replace(" ", "").replace("\n", "") == answer.replace(" ", "")
        for text, answer in zip(given, _unlabelled(due), strict=True)
    )
    ours, theirs = _labels(due), _labels([*map(_plain, got)])
    is_worded = any(re.search(r"[^\W\d_]{2}", answer) for answer in _unlabelled(due))
    is_reworded = label == "output-label" and is_worded and ours - theirs and theirs - ours
    is_greeting = bool(theirs) and label not in ("output-capitals", "output-spelling")
    return not ((is_echo and not is_greeting) or is_reworded or label == "output-layout")


def _readings(got: Texts, expected: Texts) -> Iterator[tuple[str, Texts, Texts]]:
    """The model's outputs and the student's, with more and more of their presentation left out."""
    yield "output-layout", expected, got
    yield "output-capitals", [*map(str.casefold, expected)], [*map(str.casefold, got)]
    yield "output-punctuation", [*map(_words, expected)], [*map(_words, got)]
    due, printed = [*map(_plain, expected)], [*map(_plain, got)]
    yield "output-spelling", due, printed
    unprompted = [_plain(PROMPT.sub("", text)) for text in got]
    yield "output-prompt", due, unprompted
    for texts in (printed, unprompted):
        shared = _labels(due) & _labels(texts)  # these must stay with their own answers
        yield "output-label", _unlabelled(due, shared), _unlabelled(texts, shared)
    yield "output-label", _unlabelled(due), _endings(unprompted, _unlabelled(due))


def _variety(texts: Texts) -> int:
    return len({tuple(text.split()) for text in texts})


def _words(text: str) -> str:
    return "\n".join(" ".join(WORD.findall(line)) for line in text.splitlines()).strip()


def _plain(text: str) -> str:
    return _words(text).casefold()


def _labels(texts: Texts) -> set[str]:
    """The words that stand in every output, or in every one that has a number."""
    numbered = [text for text in texts if re.search(r"\d", text)] or texts
    return {
        word for word in set.intersection(*({*text.split()} for text in numbered)) if word.isalpha()
    } - NEGATIONS


def _unlabelled(texts: Texts, kept: Set[str] = frozenset()) -> Texts:
    labels = _labels(texts) - kept
    return [" ".join(word for word in text.split() if word not in labels) for text in texts]


def _endings(texts: Texts, answers: Texts) -> Texts:
    """Of outputs that are one sentence which ends in the answer, as "The sum of 3 and 4 is 7"."""
    is_one_answer = all(len(answer.split()) == 1 for answer in answers)
    is_plain = all("\n" not in text and NEGATIONS.isdisjoint(text.split()) for text in texts)
    if not (_labels(texts) and is_one_answer and is_plain):
        return texts
    return [text.rpartition(" ")[2] for text in _unlabelled(texts)]
