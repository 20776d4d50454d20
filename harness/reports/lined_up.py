"""Sets matching code side by side, with each line opposite the one that it matches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from harness.reports.similar import Match, Side
from harness.reports.similar_tokens import fingerprints, lines_with, shape

MOST_LINES = 300  # shown of each side
CONTEXT = 3  # lines shown around a match, where there is too much code to show whole


@dataclass(frozen=True)
class Line:
    file: str
    number: int
    text: str
    matches: bool


def lined_up(match: Match) -> Iterator[Sequence[Line | None]]:
    """A row for each line. The second side's functions are put in the order of the first's."""
    shared = set.intersection(*(set(side.own) for side in match.sides))
    left, *others = (_lines(side, shared) for side in match.sides)
    if not others:
        yield from ([line] for line in left)
        return
    right = _in_order_of(left, others[0])
    shapes = [[shape(line.text) for line in lines] for lines in (left, right)]
    for _, a, b, c, d in SequenceMatcher(None, shapes[0], shapes[1], autojunk=False).get_opcodes():
        yield from zip_longest(left[a:b], right[c:d])


def _lines(side: Side, shared: set[int]) -> list[Line]:
    """Of the files that hold the match, without blank lines."""
    found = []
    for file, source in side.files.items():
        marked, texts = lines_with(source, shared), source.split("\n")
        near = {line + step for line in marked for step in range(-CONTEXT, CONTEXT + 1)}
        found += [
            Line(file, number, text, number in marked)
            for number, text in enumerate(texts, 1)
            if marked and text.strip() and (len(texts) <= MOST_LINES or number in near)
        ]
    return found[:MOST_LINES]


def _in_order_of(left: list[Line], right: list[Line]) -> list[Line]:
    """A function that matches none stays after the one that it followed."""
    theirs = [_prints(function) for function in _functions(left)]
    place, placed = -1, []
    for function in _functions(right):
        own = _prints(function)
        in_common = [len(own & each) for each in theirs]
        if 2 * max(in_common, default=0) > len(own):
            place = in_common.index(max(in_common))
        placed.append((place, function))
    return [line for _, function in sorted(placed, key=lambda each: each[0]) for line in function]


def _functions(lines: list[Line]) -> list[list[Line]]:
    found: list[list[Line]] = []
    for line in lines:
        if not found or line.text.lstrip().startswith(("def ", "class ")):
            found.append([])
        found[-1].append(line)
    return found


def _prints(lines: list[Line]) -> set[int]:
    return fingerprints("\n".join(line.text for line in lines))
