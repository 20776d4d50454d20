"""Works out which lists are offered as examples, and which row the computer faces in each."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from harness.written.writing import Passage

from .lists import Listed, Row, find_lists, tidy

MOST_LISTS = 200  # in one passage

_HUMAN = r"\b(?:human|player(?: 1| one)?|opponent|user|person|i|you)\b"
_TAKE = (
    r"\b(?:t(?:ake|ook|aking)|pick|cho(?:o?se|osing)|eat|ate|remov|start|open|begin|grab|select)\w*"
)
_NO_COMPUTER = r"(?:(?!greedy|computer)[^.\n]){0,30}?"
_HUMAN_MOVE = re.compile(
    rf"{_HUMAN}{_NO_COMPUTER}(?:{_TAKE}|first (?:piece|move|slice)(?: is|:))(?P<what>(?:(?!greedy|computer|leav|\bthen\b|\bso\b)[^.\n;\[]){{0,60}})"
    r"|(?P<passive>(?:the |piece |index )[^.\n,\[\]]{1,25}) (?:is|was|has been|being) (?:taken|eaten|removed) (?:first|by the human)"
)
_COMPUTER_MOVE = re.compile(
    rf"\b(?:greedy|computer|ai|bot)\b(?:(?!human|player)[^.\n]|(?<=greedy )player){{0,25}}?(?:{_TAKE}|(?:goes|moves) first)"
    r"(?: (?:the|a|with|left|right|piece))*(?: (?P<piece>\d{1,9})\b(?! ?\+|\.\d))?"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_NOT_PIECES = re.compile(
    r"\b(?:ind(?:ex|ices|exes)|positions?|numbered|order(?: of play)?|sequence of \w+|moves|picks|turns?"
    r"|totals?|scores?|sums?|values? of|(?:takes?|gets?|eats?|took|got|go|goes))(?: (?:are|is|the|pieces))?\W{0,4}$"
)
_WHAT_IS_LEFT = re.compile(r"\b(?:left|leav\w+|remain\w*|after|faces?|facing|row|rest|already)\b")
_SET_ASIDE = re.compile(
    r"\b(?:tried|test(?:ed|ing)?|demo|usage|ignore|wrong example|(?:could|can|did)(?: ?no|n['’]|['’])t find"
    r"|(?:no|not an?|isn['’]t an?) (?:valid |good )?(?:counter-? ?)?example|no difference|the same (?:total|score|result)"
    r"|greedy (?:\w+ )?(?:is|was) (?:also |still |already )?(?:optimal|fine|ok|best|right|perfect)"
    r"|greedy (?:also |still )?(?:works|does (?:fine|well)))\b"
    r"(?! (?:on|for|with) (?:3|three|1|one))"
)
_TAKEN_UP = re.compile(
    r"\b(?:found|finds|gave|(?:my|the) (?:final |real )?(?:answer|example) is)\b"
)
_SENTENCE_END = re.compile(r"[.!?;]\s|\n\n|\n(?=\W*[a-z]+:)|\b(?:but|however|whereas)\b")


@dataclass(frozen=True)
class Example:
    passage: Passage
    listed: Row  # as the student wrote it
    rows: tuple[Row, ...]  # what the computer faces: one for each way to read the answer
    later: tuple[Row, ...] = ()  # stretches of it that the answer goes on to show
    set_aside: bool = False  # the student seems not to offer it as their example
    unopened: bool = False  # it may be a whole cake, but the human's first piece is not given
    doubt: str = ""  # why it cannot earn marks without a person


def _after_opening(cake: Row, index: int) -> Row:
    return cake[index + 1 :] + cake[:index]


def _openings(cake: Row, words: str) -> set[int]:
    """The indices that words such as "the first piece (5)" or "piece 2" could mean."""
    n = len(cake)
    places: set[int] = set()
    if found := re.search(
        r"\b(index|position|piece|slice|pieces?\[)(?: number| no| at)? ?#?(\d\d?)\b", words
    ):
        at = int(found[2])
        places = {at} if found[1] in ("index", "pieces[") else {at, at - 1}
        if found[1] in ("piece", "slice"):
            places |= {index for index in range(n) if cake[index] == at}
        words = words[: found.start()] + words[found.end() :]
    elif found := re.search(
        rf"\b(?:({'|'.join(_ORDINALS)}|leftmost|last|final|rightmost)|(\d\d?)(?:st|nd|rd|th))\b(?= \(?(?:piece|slice|one|\d))",
        words,
    ):
        ends = {"leftmost": 0, "last": n - 1, "final": n - 1, "rightmost": n - 1}
        word = found[1]
        at = (
            int(found[2]) - 1 if found[2] else ends[word] if word in ends else _ORDINALS.index(word)
        )
        if counted := re.match(r" (\d{1,9})\b", words[found.end() :]):  # "the second 5"
            same = [index for index in range(n) if cake[index] == int(counted[1])]
            return set(same[-1:] if at == n - 1 else same[at : at + 1])
        places = {at}
    places &= set(range(n))
    if found := re.search(r"(?<![\w.])\d{1,30}(?:\.\d{1,30})?\b", words):
        same = [index for index in range(n) if cake[index] == Fraction(found[0])]
        return places.intersection(same) or set(same)
    return places


def _is_stretch(part: Row, whole: Row) -> bool:
    """Whether `part` is a run of neighbouring pieces of `whole`, either way round."""
    ring = "".join(f" {piece} " for piece in whole) * 2
    return len(part) <= len(whole) and any(
        "".join(f" {piece} " for piece in run) in ring for run in (part, part[::-1])
    )


def _is_numbering(numbers: Row) -> bool:
    return numbers[0] in (0, 1) and all(n == numbers[0] + at for at, n in enumerate(numbers))


def _set_aside(text: str, listed: Listed) -> bool:
    before = _SENTENCE_END.split(text[max(0, listed.start - 150) : listed.start])[-1]
    after = _SENTENCE_END.split(text[listed.end : listed.end + 100])[0]
    return bool(_SET_ASIDE.search(_TAKEN_UP.split(before)[-1] + " # " + after))


def _example(passage: Passage, text: str, listed: Listed, later: Sequence[Listed]) -> Example:
    """`text` is the stretch of the answer that is about this list."""
    cake = listed.numbers
    example = Example(
        passage, cake, (cake,), tuple(row.numbers for row in later), _set_aside(text, listed)
    )
    computer = _COMPUTER_MOVE.search(text, listed.end)
    moves = _HUMAN_MOVE.finditer(text, 0, computer.start() if computer else len(text))
    named = [(m, _openings(cake, m["what"] or m["passive"] or "")) for m in islice(moves, 9)]
    human, openings = next(((m, found) for m, found in reversed(named) if found), (None, set()))
    if len(cake) % 2:
        lead = text[max(0, listed.start - 80) : human.start()] if human else ""
        if (
            human
            and human.start() > listed.end
            and not listed.has_gap
            and not _WHAT_IS_LEFT.search(lead)
        ):
            return replace(example, doubt="The answer seems to have the human move first on it.")
        return example
    if listed.has_gap:
        return example
    shown = [row for row in later if len(row.numbers) == len(cake) - 1]
    if shown and (named or not computer or shown[0].start < computer.start()):
        return replace(example, rows=(shown[0].numbers,))
    if not openings:
        return replace(example, unopened=bool(named) or not computer or "cake" in text)
    rows = list(dict.fromkeys(_after_opening(cake, index) for index in sorted(openings)))
    if computer and computer["piece"] and "greedy" in computer[0]:
        rows = [row for row in rows if max(row[0], row[-1]) == int(computer["piece"])] or rows
    return replace(example, rows=tuple(rows))


def find_examples(passage: Passage) -> list[Example]:
    """Lists that only number the pieces, or walk through a game on an earlier list, are left out."""
    text = tidy(passage.text)
    lists = list(islice(find_lists(text), MOST_LISTS))
    offered: list[tuple[Listed, list[Listed]]] = []
    for listed in lists:
        numbers = listed.numbers
        main, later = offered[-1] if offered else (None, [])
        describes = _NOT_PIECES.search(text[max(0, listed.start - 40) : listed.start])
        if (
            main
            and _is_stretch(numbers, main.numbers)
            and (len(numbers) < len(main.numbers) or numbers in (main.numbers, main.numbers[::-1]))
        ):
            later.append(listed)
        elif main and (
            describes
            or (
                len(numbers) < len(main.numbers)
                and len(numbers) <= len(main.numbers) // 2 + 1
                and not Counter(numbers) - Counter(main.numbers)
            )
        ):
            continue
        elif len(lists) == 1 or not (
            _is_numbering(numbers) or (describes and re.match("ind|pos", describes[0]))
        ):
            offered.append((listed, []))
    examples = []
    for at, (listed, later) in enumerate(offered):
        start = offered[at - 1][0].end if at else 0
        end = offered[at + 1][0].start if at + 1 < len(offered) else len(text)
        examples.append(_example(passage, " " * start + text[start:end], listed, later))
    if len(lists) == MOST_LISTS:
        return [
            replace(example, doubt="The answer has too many lists to read.") for example in examples
        ]
    return examples
