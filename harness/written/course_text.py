"""Tells a student's own words from the assignment text, the form and the starter's comments."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness.written.comments import comment_blocks
from harness.written.parts import split_parts

_QUOTE = 6  # words in a row that make a line a quotation
_NO_ANSWER = re.compile(
    r"|todo|tbd|tba|n a|na|skip(?:ped)?|not (?:done|attempted|answered)|(?:your )?answer(?: here)?"
)


@dataclass(frozen=True)
class CourseText:
    lines: frozenset[str]
    running: str  # the same words with no line breaks, to match text that was wrapped again


def _words(line: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", line.casefold()))


@cache
def course_text(public: Path, labels: tuple[str, ...]) -> CourseText:
    texts: list[str] = []
    for path in sorted([*public.glob("*.md"), *public.glob("starter/*")]):
        if path.suffix in (".md", ".txt", ".py"):
            text = path.read_text(encoding="utf-8", errors="replace")
            texts += comment_blocks(text) if path.suffix == ".py" else [text]
    bodies = [section.text for text in texts for section in split_parts(text, labels)]
    lines = [words for body in bodies for line in body.split("\n") if (words := _words(line))]
    return CourseText(frozenset(lines), f" {' '.join(lines)} {_words(' '.join(texts))} ")


def own_words(text: str, course: CourseText) -> str:
    """The text without the lines that the course gave out; empty if no answer is left."""
    kept = []
    quoting = ""
    for line in text.split("\n"):
        words = _words(line)
        run_on = f"{quoting} {words}".strip()
        runs = [each for each in (words, run_on) if words and len(each.split()) >= _QUOTE]
        if words in course.lines or any(f" {run} " in course.running for run in runs):
            quoting = words
        else:
            kept.append(line)
            quoting = ""
    own = re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()
    own = re.sub(r"\A[=-]{3,}\s+", "", own)  # the rule under a heading
    return "" if len(own) < 400 and _NO_ANSWER.fullmatch(_words(own)) else own
