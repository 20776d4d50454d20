"""Tells a student's own words from the assignment text, the form and the starter's comments."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness.written.comments import comment_blocks
from harness.written.parts import split_parts

_QUOTE = 6  # words in a row that make a line a quotation
# Any sign but those that lay out a page or leave a blank. An answer such as [] or ∞ has no words.
_SIGN = re.compile(r"[^\s.?…_*=#>|~`:–—-]")
_NO_ANSWER = re.compile(
    r"|todo|tbd|tba|n a|na|skip(?:ped)?|not (?:done|attempted|answered)|(?:your )?answer(?: here)?"
)


@dataclass(frozen=True)
class CourseText:
    lines: frozenset[str]
    running: str  # the same words with no line breaks, to match text that was wrapped again
    sections: frozenset[str]  # the words of each: whole, its title, and all but its title


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()) or _SIGN.findall(text))


@cache
def course_text(public: Path, labels: tuple[str, ...]) -> CourseText:
    texts: list[str] = []
    for path in sorted([*public.glob("*.md"), *public.glob("starter/*")]):
        if path.suffix in (".md", ".txt", ".py"):
            text = path.read_text(encoding="utf-8", errors="replace")
            texts += comment_blocks(text) if path.suffix == ".py" else [text]
    bodies = [section.text for text in texts for section in split_parts(text, labels)]
    lines = [words for body in bodies for line in body.split("\n") if (words := _words(line))]
    running = f" {' '.join(lines)} {_words(' '.join(texts))} "
    sections = (_words(piece) for body in bodies for piece in (body, *body.partition("\n")))
    return CourseText(frozenset(lines), running, frozenset(sections))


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
    return "" if _says_nothing(own) else own


def may_be_a_choice(text: str, course: CourseText) -> bool:
    """For a text with no own words: whether it picks from the course's, as from a list of options.

    A question that is handed back whole does not, with or without a "TODO".
    """
    words = _words(" ".join(line for line in text.split("\n") if not _says_nothing(line)))
    return bool(words) and words not in course.sections


def _says_nothing(text: str) -> bool:
    return len(text) < 400 and bool(_NO_ANSWER.fullmatch(_words(text)))
