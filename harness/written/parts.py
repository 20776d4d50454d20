"""Splits a text into parts by the labels that students use: "a)", "Part A", "Q1(a)", "3."."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_WORD = r"(?:part|task|question|section|exercise|problem|answer|ans|solution|qn|q)"
_DECORATION = r"[ #*_>=|•~-]{0,80}+"
_POINTS = r"(?: ?[(\[]\d{1,3}(?:\.\d)? ?(?:marks?|points?|pts?)[)\]])?"
_CLOSING = _POINTS + r"[*_]{0,3}[ ]?[.,:)–—-]{0,2}(?:[ =#-]{2,80}$)?[*_ |]{0,9}"
_NUMBERED = re.compile(
    rf"[#*_| ]{{0,9}}(?:{_WORD} ?#?\(?([1-9]|iv|i{{1,3}})\b|\(?([1-9]|iv|i{{1,3}})[.):](?!\d))"
    + _CLOSING,
    re.I | re.A,
)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_BACK_MATTER = re.compile(
    r"[#*_ ]{0,9}(?:appendix\b.{0,40}|references|bibliography|acknowledge?ments?|how to run"
    r"|(?:source )?code(?: listing)?|tests|testing|test (?:results|cases|output))[*_: ]{0,5}",
    re.I,
)
_REFERS = re.compile(r"\b(?:parts?|in|see|from|for|of|as|to|and)$", re.I)


@dataclass(frozen=True)
class Section:
    labels: tuple[str, ...]  # empty where there is no label
    text: str


@dataclass(frozen=True)
class _Label:
    line: int
    end: int
    labels: tuple[str, ...]
    style: str  # how it is written, without its letter
    in_sentence: bool  # "Part (b) runs in ..."


def _label_pattern(labels: Sequence[str]) -> re.Pattern[str]:
    name = "|".join(re.escape(label) for label in sorted(labels, key=len, reverse=True))
    number = r"(?:\d{1,2}[ .,:-]{0,3})"
    return re.compile(
        rf"{_DECORATION}(?P<label>"
        rf"(?:(?:for|my|assignment ?\d{{0,2}}[,: -]{{0,2}}) )?"
        rf"(?:{_WORD}s?(?: to| for)?[ ._:-]{{0,3}}{number}?){{1,3}}"
        rf"(?:[(\[](?P<a>{name})[)\]]|(?P<b>{name})(?:\)|(?![\w'’=])))"
        rf"|{number}?(?:[(\[] ?(?P<c>{name}) ?[)\]]"
        rf"|(?P<d>{name})[*_]{{0,2}}(?: ?\)|\.\)|\.(?![\w.])| ?:| [–—-] | \||[ *_#=-]{{0,80}}$))"
        rf"|\d(?P<e>{name})(?= ))"
        rf"(?: ?(?:and|&|\+|/) ?(?:part )?\(?(?P<also>{name})\b\)?)?{_CLOSING}",
        re.I | re.A,
    )


def label_in_name(stem: str, labels: Sequence[str]) -> tuple[str, ...]:
    """The part that a file such as part_a.txt is named after."""
    name = "|".join(map(re.escape, labels))
    found = re.fullmatch(rf"(?:(?:.*[ _-])?{_WORD}[ _-]?)?\d?[ _-]?\(?({name})\)?", stem, re.I)
    return tuple(label for label in labels if found and label.lower() == found[1].lower())


def _candidates(lines: Sequence[str], labels: Sequence[str]) -> Iterator[_Label]:
    pattern = _label_pattern(labels)
    for number, line in enumerate(lines):
        if not (found := pattern.match(line)):
            continue
        group = next(key for key in "abcde" if found[key])
        in_sentence = line[found.end() :][:1].islower() and not re.search(
            r"[.:–—*-]", line[found.end(group) : found.end()]
        )
        if in_sentence and number and _REFERS.search(lines[number - 1][-9:]):
            continue  # a wrapped "as in part / (b) we ..."
        if (
            group == "b"
            and found["b"] == "a"
            and re.match(r" (?!is\b)[a-z]", line[found.end(group) :])
        ):
            continue  # the article, as in "Answer: a row of ..."
        named = {found[group].lower(), (found["also"] or "").lower()}
        letter = "X" if found[group].isupper() else "x"
        style = line[found.start("label") : found.start(group)].lower() + letter
        style += line[found.end(group) : found.end("label")].strip("*_ ")
        own = tuple(label for label in labels if label.lower() in named)
        yield _Label(number, found.end(), own, style, in_sentence)


def _real(found: list[_Label], labels: Sequence[str]) -> Iterator[_Label]:
    """Leave out players' initials, lists inside an answer, and mentions of other parts."""
    uses = Counter((label.style, label.labels) for label in found)
    players = {style for (style, _), n in uses.items() if n > 1 and style in ("X:", "X-", "X|")}
    found = [label for label in found if label.style not in players]
    if not found:
        return
    main = found[0].style
    in_main = {label.labels for label in found if label.style == main}
    inner: set[str] = set()
    current = -1
    for label in found:
        place = labels.index(label.labels[0])
        worded = len(label.style) > 3
        if worded and label.in_sentence and place < current:
            continue
        if label.style != main and not worded and (label.labels in in_main or place <= current):
            inner.add(label.style)
        if label.style not in inner:
            current = place
            yield label


def _unfolded(text: str, labels: Sequence[str]) -> str:
    """Start a new line at each label of a text such as "(a) 1 2 3. (c) O(n)"."""
    name = "|".join(map(re.escape, labels))
    return re.sub(
        rf"(?<=[.;\]\d)]) (?=(?:\(?(?:{name})\)|(?i:part \(?(?:{name})\)?:)) \S)", "\n", text
    )


def _level(line: str) -> int:
    return len(line) - len(line.lstrip("#")) if re.match(r"#{1,6} ", line) else 0


def split_parts(text: str, labels: Sequence[str]) -> list[Section]:
    lines = _unfolded(text, labels).split("\n")
    starts = {label.line: label for label in _real(list(_candidates(lines, labels)), labels)}
    sections: list[tuple[tuple[str, ...], list[str]]] = [((), [])]
    level, fenced = 0, False
    for number, line in enumerate(lines):
        fenced ^= line.lstrip().startswith("```")
        if label := starts.get(number):
            sections.append((label.labels, [line[label.end :]]))
            level = _level(line)
        elif (
            not fenced
            and (0 < _level(line) <= level or _BACK_MATTER.fullmatch(line))
            and any(sections[-1][1])
        ):
            sections.append(((), [line]))
        else:
            sections[-1][1].append(line)
    return [Section(names, "\n".join(body)) for names, body in sections]


def split_numbers(text: str, labels: Sequence[str], written: Sequence[str]) -> list[Section]:
    """The parts that "1.", "Q3" or "iv)" would mean. Only a hint, since steps are numbered too."""
    lines = text.split("\n")
    starts: dict[int, tuple[int, int]] = {}  # the last use of each number
    for at, line in enumerate(lines):
        if found := _NUMBERED.match(line):
            number = (found[1] or found[2]).lower()
            starts[_ROMAN.get(number) or int(number)] = at, found.end()
    names = written if sorted(starts) == list(range(1, len(written) + 1)) else labels
    if len(starts) < 2 or max(starts) > len(names):
        return []
    sections = []
    for place, (at, end) in starts.items():
        stop = min((other for other, _ in starts.values() if other > at), default=len(lines))
        body = "\n".join([lines[at][end:], *lines[at + 1 : stop]])
        sections.append(Section((names[place - 1],), body))
    return sections
