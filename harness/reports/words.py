"""How the reports word verdicts, numbers and text that came from a student."""

import re

from harness.model.records import NOT_CHECKED, Findings
from harness.model.runs import LARGER

_VERDICTS = {
    "optimal": "Optimal",
    "correct": "Correct",
    "suboptimal": "Not optimal",
    "wrong-answer": "Wrong answer",
    "illegal-move": "Illegal move",
    "crash": "Crashes",
    "load-error": "Does not load",
    "timeout": "Out of time",
    "memory": "Out of memory",
    "no-submission": "No code found",
    "marker-error": "Not checked",
    "not-checked": "Not checked",
    "forbidden": "Uses something forbidden",
}
HIDDEN_TEST = (
    "This test is hidden, so its input and its right answer are not shown. To find the fault, "
    "check your code against each sentence of the assignment, and try the edge cases: nothing, "
    "one item, repeats, zero, negative numbers, and the largest that is allowed."
)
# Control characters, those that reverse the text after them, and halves of surrogate pairs.
_ILLEGIBLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def verdict_words(findings: Findings) -> str:
    words = _VERDICTS.get(findings.verdict, findings.verdict)
    if findings.passed and findings.failure:
        return "Wrong when used again" if findings.cause else f"Wrong {LARGER}"
    if tone(findings) != "slow":
        return words
    if findings.growth and findings.growth.only_moves:
        return f"{words}, but moves many items"
    return f"{words}, but {'exponential' if findings.growth_kind == 'exponential' else 'too slow'}"


def tone(findings: Findings) -> str:
    """The verdict's look on a page: good, slow, bad or open."""
    if findings.passed and not findings.failure:
        growth = findings.growth
        return "slow" if growth and growth.kind and not growth.efficient else "good"
    return "open" if findings.verdict in ("marker-error", "no-submission", NOT_CHECKED) else "bad"


def number(value: float) -> float:
    """A whole number as an integer, so that it is written 6 and not 6.0."""
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def indentation(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())


def legible(text: str) -> str:
    return _ILLEGIBLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def clipped(text: str, most: int = 2_000) -> str:
    """At most about `most` characters. Both ends are kept: a traceback's point is its last line."""
    if len(text) > most:
        half = most // 2
        text = f"{text[:half]} [… {len(text) - 2 * half:,} characters left out …] {text[-half:]}"
    return legible(text)
