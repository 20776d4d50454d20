"""Finds the lists of numbers in a text, whatever separates them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from .layout import NUMBER

Row = tuple[Fraction, ...]
_Items = Sequence[re.Match[str]]

MOST_NUMBERS = 200  # in one list

_GAP = re.compile(r"x|_{1,3}|none|gap|taken|eaten")
_ITEM = re.compile(
    rf"(?<![\w.^/])(?:(?<![\w)\]-])-)?{NUMBER}(?![\w^/%]|\.\d| ?[+×] ?\d)"
    rf"|(?<!\w)(?:{_GAP.pattern})(?!\w)"
)
_BETWEEN = r"(?: ?(?:,\n? ?(?:and )?|[;|&→/-]|and ) ?| )"
_STRETCH = re.compile(rf"(?:{_ITEM.pattern})(?:{_BETWEEN}(?:{_ITEM.pattern}))++")
_LOOSEST_FIRST = ("→", ";", "-", "/", "|", "&", ",", " ")


@dataclass(frozen=True)
class Listed:
    numbers: Row  # read round from the gap, if one is marked
    start: int
    end: int
    has_gap: bool
    partial: bool  # it seems to go on, in a way that could not be read


def number(text: str) -> Fraction:
    base, raised, power = text.partition("^")
    return Fraction(int(base) ** int(power)) if raised else Fraction(text)


def _without_inner_commas(stretch: str) -> str:
    """Replace the commas inside "1,000, 2,000" and "1,5; 2; 3", keeping every offset."""
    numbers = [word for word in re.split(r",? |[;|]", stretch) if word]
    if len(numbers) < 3:
        return stretch
    if all(re.fullmatch(r"[^,]+|\d{1,3}(?:,\d{3})+", word) for word in numbers):
        return re.sub(r"(?<=\d),(?=\d)", "_", stretch)
    if ", " not in stretch and all(word.count(",") < 2 for word in numbers):
        return stretch.replace(",", ".")
    return stretch


def _separator(before: re.Match[str], after: re.Match[str]) -> str:
    mark = before.string[before.end() : after.start()].replace("and", ",").strip()[:1]
    return mark if mark in _LOOSEST_FIRST else " "


def _runs(items: _Items, partial: bool = False) -> Iterator[tuple[_Items, bool]]:
    """Split "1 2 3, 10 - 11" into runs that each keep to one separator."""
    marks = [_separator(*pair) for pair in pairwise(items)]
    if len(set(marks)) < 2:
        yield items, partial
        return
    loosest = next(mark for mark in _LOOSEST_FIRST if mark in marks)
    if loosest == "," and marks.count(",") > marks.count(" "):
        loosest = " "
    cuts = [0, *(at + 1 for at, mark in enumerate(marks) if mark == loosest), len(items)]
    for start, end in pairwise(cuts):
        if end - start > 2:
            # A total beside the list is larger than any piece. Anything else may be a piece.
            beside = _values([*items[max(0, start - 1) : start], *items[end : end + 1]])
            most = max(_values(items[start:end]), default=0)
            slip = loosest in ", " and any(number <= most for number in beside)
            yield from _runs(items[start:end], partial or slip)


def _values(items: _Items) -> Row:
    return tuple(number(item[0]) for item in items if not _GAP.fullmatch(item[0]))


def _goes_on(before: str, after: str) -> bool:
    """For "[1, 2, 3, n]", "1, 2, 3, ..." and "[1, 2, 3] * 2"."""
    if before.endswith("[") != bool(re.match(r",? ?\]", after)) and not re.search(r"\[ $", before):
        return True
    return bool(
        re.match(r",? ?\.\.\.|\] ?[×+]|, ?\d", after) or re.search(r"\.\.\.,? ?$|\d, ?$", before)
    )


def find_lists(text: str) -> Iterator[Listed]:
    """Each list of three or more numbers in text that has been through `tidy`."""
    for stretch in _STRETCH.finditer(text):
        items = list(_ITEM.finditer(_without_inner_commas(stretch[0])))
        before, after = (
            text[max(0, stretch.start() - 6) : stretch.start()],
            text[stretch.end() : stretch.end() + 6],
        )
        if _GAP.fullmatch(items[0][0]) and _GAP.fullmatch(items[-1][0]):
            before, after = before.replace("...", ""), after.replace("...", "")  # the rest is eaten
        goes_on = _goes_on(before, after) or len(items) > MOST_NUMBERS
        items = items[:MOST_NUMBERS]
        whole = before[-1:] + after[:1] in ("[]", "()", "{}") and not re.search("[;|→]", stretch[0])
        for run, partial in [(items, False)] if whole else _runs(items):
            gap = next((at for at, item in enumerate(run) if _GAP.fullmatch(item[0])), None)
            numbers = _values([*run[gap:], *run[: gap or 0]])
            if len(numbers) > 2:
                start, end = stretch.start() + run[0].start(), stretch.start() + run[-1].end()
                yield Listed(numbers, start, end, gap is not None, partial or goes_on)
