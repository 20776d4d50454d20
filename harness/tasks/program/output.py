"""Compares what a program prints or writes with the model's, as a tutor would."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from harness.model.groups import grouped
from harness.model.values import NEAR_ZERO, same

# As Python writes a float. One that is part of a word, a date or a version is left as text.
FLOAT = re.compile(r"(?<![\w.])(-?\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]\d+))(?!\.\d)")
NUMBER = re.compile(r"(?<![\w.])(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?!\.\d)")
LONG_FLOAT = 13  # significant digits: nobody formats a number to so many
SHORT_FLOAT = 8  # with fewer, an answer was rounded on purpose
MINUS_ZERO = re.compile(r"(?<![\w.])-(?=0\.0+\b)")  # as a rounding error just below 0 is printed
ZEROS = {"0", "0.0"}
ROUNDS = re.compile(r"\bround\b|quantize|format|\.\d+[efg%}]")
# An indented line, a gap between columns, or two lines of a drawing in signs such as * or #.
ALIGNED = re.compile(r"(?m)^[ \t]+\S|\S(?:[ \t]{2,}|\t)\S|^(?:[^\w\s][^\w\n]*(?:\n|\Z)){2}")


class Style(NamedTuple):
    """How the model answer prints, over all its cases."""

    has_layout: bool  # it indents or aligns
    in_full: bool  # it prints floats with all their digits
    has_rows: bool = False  # its line breaks group the answers, as in a grid
    zeros: Sequence[str] = ()  # the places, as in `_places`, at which 0 and 0.0 are alike


def style_of(outputs: Sequence[str], source: str = "") -> Style:
    """Where every float happens to be short, only the model's source shows if they are rounded."""
    floats = [*chain.from_iterable(map(FLOAT.findall, outputs))]
    is_plain = bool(source) and not ROUNDS.search(source) and all(map(_is_unformatted, floats))
    in_full = is_plain or any(_digits(each) >= LONG_FLOAT for each in floats)
    return Style(any(map(ALIGNED.search, outputs)), in_full, _has_rows(outputs), _zeros(outputs))


def _zeros(outputs: Sequence[str]) -> list[str]:
    """Among unformatted floats, a total of nothing is 0 or 0.0 only by how it was started."""
    lines = {line for text in outputs for line in text.splitlines()}
    found = []
    for place, numbers in grouped(pair for line in lines for pair in _places(line)).items():
        others = {*numbers} - ZEROS
        decimals = {len(number.partition(".")[2]) for number in numbers}
        if others and others != {*numbers} and len(decimals) > 1:
            found += [place] * all(map(_is_unformatted, others))
    return sorted(found)


def _places(line: str) -> Iterator[tuple[str, str]]:
    """Each number, after its place: its position in the line, and the words of that line."""
    pieces = NUMBER.split(line)
    words = " ".join("#".join(pieces[::2]).split())
    return ((f"{position} {words}", number) for position, number in enumerate(pieces[1::2]))


def _with_float_zeros(line: str, zeros: Sequence[str]) -> str:
    pieces = NUMBER.split(line)
    pieces[1::2] = ["0.0" if n == "0" and place in zeros else n for place, n in _places(line)]
    return "".join(pieces)


def _has_rows(outputs: Sequence[str]) -> bool:
    """Whether one of several lines has several answers. A word in every output is only a label."""
    several = [text for text in outputs if "\n" in text.strip()]
    counts = Counter(word for text in several for word in {*text.split()})
    labels = {w for w, count in counts.items() if count == len(several) and not NUMBER.search(w)}
    lines = (line.split() for text in several for line in text.splitlines())
    return any(sum(word not in labels for word in line) > 1 for line in lines)


def same_text(got: str, expected: str, style: Style) -> bool:
    got, expected = (_laid_out(MINUS_ZERO.sub("", text), style) for text in (got, expected))
    if got == expected or not style.in_full:
        return got == expected
    ours, theirs = NUMBER.split(expected), NUMBER.split(got)
    return ours[::2] == theirs[::2] and all(map(_same_float, theirs[1::2], ours[1::2]))


def _laid_out(text: str, style: Style) -> str:
    if style.zeros:
        text = "\n".join(_with_float_zeros(line, style.zeros) for line in text.splitlines())
    if style.has_layout:
        return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
    rows = text.splitlines() if style.has_rows else [text]
    return "\n".join(filter(None, (" ".join(row.split()) for row in rows)))


def _same_float(got: str, expected: str) -> bool:
    if got == expected or not _is_unformatted(expected):
        return got == expected
    is_long = max(_digits(expected), len(got) - 1) >= SHORT_FLOAT
    is_in_full = is_long or _is_unformatted(got) or got.lstrip("-").isdecimal()
    return is_in_full and same(float(got), float(expected), lambda: NEAR_ZERO)


def _is_unformatted(number: str) -> bool:
    return repr(float(number)) == number


def _digits(number: str) -> int:
    return len(re.sub(r"\D", "", number.partition("e")[0]).strip("0"))
