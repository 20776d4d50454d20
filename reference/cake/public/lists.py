"""Finds the lists of numbers in a text, however they are laid out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

Row = tuple[Fraction, ...]

MOST_DIGITS = 60

_NUMBER = rf"(?:\d{{1,{MOST_DIGITS}}}+(?:\.\d{{1,30}}+|/[1-9]\d{{0,8}}+(?!/)|\^\d\d?+)?|\.\d{{1,30}}+)(?:e[+-]?\d\d?+)?"
_GAP = r"(?:x|_{1,3}|none|gap|taken|eaten)"
_ITEM = (
    rf"(?:(?<![\w.^/])(?:(?<![\w)\]-])-)?{_NUMBER}(?![\w^/%]|\.\d| ?[+*] ?\d)|(?<!\w){_GAP}(?!\w))"
)
_BETWEEN = r"(?: ?(?:,\n? ?(?:and )?|[;|&→/-]| and ) ?| )"
_STRETCH = re.compile(rf"{_ITEM}(?:{_BETWEEN}{_ITEM})++")
_LOOSEST_FIRST = ("→", ";", "-", "/", "|", "&", ",", " ")
_TIDYING = (
    (r"(?<=\d) ?\*\* ?(?=\d)(?<![ ]\*\*)", "^"),
    (r"\^[({](\d\d?)[)}]", r"^\1"),
    (r"\\(?:q?quad|[,;: ])", " "),
    (
        r"\\(?:left|right|text\w*|math\w+|hline|begin\{\w+\}|end\{\w+\})|[`$\\\"]|(?<!\d)\*+|\*+(?!\d)",
        "",
    ),
    (r"-{1,2}>|=>", "→"),
    (r"[–—−]", "-"),
    (r"、", ","),
    (r"(?<=\d) ?(?:cm|mm)\b", ""),
    (r"(?<=\d)_(?=\d{3})", ""),
    (r" {2,}", " "),
    (r"(?<![\w.])(\d{1,9})[\])] ?[\[(](?=\d{1,9}[\])])", r"\1 "),  # [7][9][6]
    (r"(?<![\w/])\d(?:/\d){2,99}(?![\w/])", lambda found: found[0].replace("/", ",")),
    (r"[\[(][\d.,\s]{5,2000}+[\])]", lambda found: " ".join(found[0].split())),
)
_KEYED = re.compile(
    rf"(?<![\w.])(?:(?:piece|slice|index|p) ?\[?(\d\d?)\]?|(?:piece |slice )?([a-z]))"
    rf"(?: ?[=:(] ?| is | has thickness )({_NUMBER})\b\)?"
)
_ALONE = re.compile(rf"(?:^[-•| ]{{0,4}}{_NUMBER}[, |]{{0,3}}(?:\n{{1,2}}|\Z)){{4,}}+", re.M)
_THICKNESS = re.compile("thick|size|weight|value")


@dataclass(frozen=True)
class Listed:
    numbers: Row  # read round from the gap, if one is marked
    start: int
    end: int
    has_gap: bool = False


def number(text: str) -> Fraction:
    base, raised, power = text.partition("^")
    return Fraction(base) ** int(power.partition("e")[0]) if raised else Fraction(text)


def _upright_table(table: re.Match[str]) -> str:
    """A table with a line for each piece becomes a list. One with a line for each turn goes."""
    lines = [line.strip("| ") for line in table[0].splitlines() if re.search(r"\w", line)]
    cells = [[cell.strip() for cell in line.split("|")] for line in lines]
    if len(cells) < 3 or not all(re.match("[a-z#]", cell) for cell in cells[0]):
        return table[0]
    for at, heading in enumerate(cells[0]):
        column = [line[at] if at < len(line) else "" for line in cells[1:]]
        if (
            _THICKNESS.search(heading)
            and len(cells[0]) < 4
            and all(re.fullmatch(_NUMBER, c) for c in column)
        ):
            return f"[{', '.join(column)}]\n"
    turns = re.match("turn|move|step|round", cells[0][0])
    return table[0].replace("|", ":") if turns else table[0]


def _keyed_as_list(text: str) -> str:
    """Rewrite "A=7, B=9, ..." or "piece 1: 7, piece 2: 9, ..." as a plain list."""
    run: list[re.Match[str]] = []
    for found in _KEYED.finditer(text):
        if run:
            last, this = (int(m[1]) if m[1] else ord(m[2]) for m in (run[-1], found))
            if this != last + 1 or found.start() - run[-1].end() > 6:
                if len(run) >= 4:
                    break
                run = []
        run.append(found)
    if len(run) < 4:
        return text
    return f"{text[: run[0].start()]}[{', '.join(m[3] for m in run)}]{text[run[-1].end() :]}"


def tidy(text: str) -> str:
    """The text in lower case, without markup, and with each list on one line."""
    text = text.lower()
    for spelling, plain in _TIDYING:
        text = re.sub(spelling, plain, text)
    if "|" in text:
        text = re.sub(r"(?:^[^|\n]*+\|.*+\n?){3,}+", _upright_table, text, flags=re.M)
    text = _ALONE.sub(lambda found: f"[{', '.join(re.findall(_NUMBER, found[0]))}]\n", text)
    return _keyed_as_list(text)


def _without_inner_commas(stretch: str) -> str:
    """Blank out the commas of "1,000, 2,000" and "7,5; 9; 6", keeping every offset."""
    words = re.split(r"(,? |[;|])", stretch)
    numbers = [word for word in words[::2] if word]
    if len(numbers) < 3:
        return stretch
    if all(re.fullmatch(r"[^,]+|\d{1,3}(?:,\d{3})+", word) for word in numbers):
        return re.sub(r"(?<=\d),(?=\d)", "_", stretch)
    if ", " not in stretch and all(word.count(",") < 2 for word in numbers):
        return stretch.replace(",", ".")
    return stretch


def _uniform(items: Sequence[re.Match[str]]) -> Iterator[Sequence[re.Match[str]]]:
    """Split "7 9 6, 18 - 19" into runs that each keep to one separator."""
    gaps = [
        a.string[a.end() : b.start()].replace("and", ",").strip()[:1] or " "
        for a, b in pairwise(items)
    ]
    if (
        gaps[-1:] == [","]
        and " and " in items[0].string[items[-2].end() : items[-1].start()]
        and len(set(gaps[:-1])) > 1
    ):
        gaps[-1] = "→"
    if len(set(gaps)) < 2:
        yield items
        return
    loosest = next(mark for mark in _LOOSEST_FIRST if mark in gaps)
    if loosest == "," and gaps.count(",") > gaps.count(" "):
        loosest = " "
    cuts = [0, *(at + 1 for at, gap in enumerate(gaps) if gap == loosest), len(items)]
    for start, end in pairwise(cuts):
        if end - start > 2:
            yield from _uniform(items[start:end])


def find_lists(text: str) -> Iterator[Listed]:
    """Each list of three or more numbers in text that has been through `tidy`."""
    item = re.compile(rf"(?:(?<![\w-])-)?\d{{1,3}}(?:_\d{{3}})+|{_ITEM}")
    for stretch in _STRETCH.finditer(text):
        items = list(item.finditer(_without_inner_commas(stretch[0])))
        if len(items) < 3:
            continue
        bracketed = text[stretch.start() - 1 : stretch.start()] + text[stretch.end() :][:1] in (
            "[]",
            "()",
            "{}",
        )
        for run in [items] if bracketed and not re.search("[;|→]", stretch[0]) else _uniform(items):
            words = [found[0] for found in run]
            gaps = [at for at, word in enumerate(words) if re.fullmatch(_GAP, word)]
            if gaps:
                words = words[gaps[0] :] + words[: gaps[0]]
            numbers = tuple(number(word) for word in words if not re.fullmatch(_GAP, word))
            if len(numbers) > 2:
                start, end = stretch.start() + run[0].start(), stretch.start() + run[-1].end()
                yield Listed(numbers, start, end, bool(gaps))
