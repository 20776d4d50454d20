"""Reads who moves first on a list of pieces, and so which row the computer faces."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from .lists import Listed, Row

_HUMAN = r"\b(?:human|(?<!greedy )(?<!computer )player(?: 1| one)?|opponent|user|person|i|you)\b"
_TAKE = (
    r"\b(?:t(?:ake|ook|aking)|pick(?!er)|cho(?:o?se|osing)|eat|ate|remov|start|open|begin|grab"
    r"|select|(?:go|goes|went|moves|plays) first)\w*"
)
_HUMAN_MOVE = re.compile(
    rf"{_HUMAN}(?: ?:|(?:(?!greedy|computer)[^.\n]){{0,30}}?"
    rf"(?:{_TAKE}|first (?:piece|move|slice)(?: is|:)))"
    r"(?P<what>(?:(?!greedy|computer|leav|\bthen\b|\bso\b|\.\s|[;\n]|\d\W{1,2}\d\W{1,2}\d).){0,60})"
    r"|(?P<passive>(?:the |piece |index )[^.\n,\[\]]{1,25}) (?:is|was|has been|being) "
    r"(?:taken|eaten|removed) (?:first|by the human)"
    r"|take_piece\((?P<index>\d\d?)\)"
)
_COMPUTER_MOVE = re.compile(
    rf"\b(?:greedy|computer|ai|bot)\b(?: ?:|(?:(?!{_HUMAN})[^.\n]){{0,25}}?{_TAKE})"
    r"(?: (?:the|a|with|left|right|piece))*(?: (?P<piece>\d{1,9})\b(?!\.\d))?"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_BY_NUMBER = re.compile(r"\b(index|position|piece|slice)(?: number| no| at)? ?#?(\d\d?)\b")
_BY_ORDER = re.compile(
    rf"\b(?:({'|'.join(_ORDINALS)})|(\d\d?)(?:st|nd|rd|th)|(last|final|rightmost)|leftmost)"
    r"(?= (?:piece|slice|one|(\d{1,9})\b))"
)
_WHAT_IS_LEFT = re.compile(r"\b(?:left|leav\w+|remain\w*|after|faces?|facing|row|rest|already)\b")


@dataclass(frozen=True)
class Faced:
    rows: tuple[Row, ...]  # one for each way to read the answer
    unopened: bool = False  # it may be a whole cake, but the human's first piece is not given
    doubt: str = ""  # why it cannot earn marks without a person


def after_opening(cake: Row, index: int) -> Row:
    return cake[index + 1 :] + cake[:index]


def _openings(cake: Row, move: re.Match[str]) -> set[int]:
    """The indices that words such as "the first piece (5)" or "piece 2" could mean."""

    def of_thickness(number: str) -> list[int]:
        return [index for index, piece in enumerate(cake) if piece == Fraction(number)]

    words = move["what"] or move["passive"] or ""
    places = {int(move["index"])} if move["index"] else set()
    if found := _BY_NUMBER.search(words):
        at = int(found[2])
        places = {at} if found[1] == "index" else {at, at - 1}
        if found[1] in ("piece", "slice"):
            places.update(of_thickness(found[2]))
        words = words[: found.start()] + words[found.end() :]
    elif found := _BY_ORDER.search(words):
        among = of_thickness(found[4]) if found[4] else range(len(cake))  # "the second 5"
        at = _ORDINALS.index(found[1]) if found[1] else int(found[2] or 1) - 1
        places = set(among[-1:] if found[3] else among[at : at + 1])
    places &= set(range(len(cake)))
    if found := re.search(r"(?<![\w.])\d{1,30}(?:\.\d{1,30})?\b", words):
        same = of_thickness(found[0])
        return places.intersection(same) or set(same)
    return places


def _human_moves_first(text: str, listed: Listed) -> bool:
    """On an odd list, which would leave the computer an even one."""
    before, after = text[max(0, listed.start - 100) : listed.start], text[listed.end :]
    if re.search(rf"\bhuman\b.{{0,30}}{_TAKE}.{{0,20}}\b(?:from|of)(?: the cake)?\W+$", before):
        return True
    move = _HUMAN_MOVE.search(after, 0, 200)
    if not move or listed.has_gap or re.match(r"i\b|you\b", move[0]):
        return False
    lead = after[: move.start()]
    if re.search(rf"greedy|computer|optimal|best|{_TAKE}", lead):
        return False
    return not _WHAT_IS_LEFT.search(f"{before} {lead} {move[0]}".removesuffix("left"))


def faced(text: str, listed: Listed, later: list[Listed]) -> Faced:
    """`text` is the part of the answer about this list; `later` has its stretches shown there."""
    cake = listed.numbers
    if listed.partial:
        return Faced((cake,), doubt="It may be only part of a longer list.")
    if len(cake) % 2 and _human_moves_first(text, listed):
        return Faced((cake,), doubt="The answer seems to have the human move first on it.")
    if len(cake) % 2 or listed.has_gap:
        return Faced((cake,))
    computer = _COMPUTER_MOVE.search(text, listed.end)
    piece = int(computer["piece"]) if computer and computer["piece"] else None
    moves = list(
        islice(_HUMAN_MOVE.finditer(text, 0, computer.start() if computer else len(text)), 9)
    )
    for row in later:
        if len(row.numbers) == len(cake) - 1 and (not computer or row.start < computer.start()):
            return Faced((row.numbers,))
    moves.sort(
        key=lambda move: move.start() < listed.start
    )  # earlier ones may only state the rules
    openings = next(filter(None, (_openings(cake, move) for move in moves)), None)
    if not openings:
        computer_first = computer and not moves and piece in (None, cake[0], cake[-1])
        return Faced((cake,), unopened=not computer_first)
    rows = list(dict.fromkeys(after_opening(cake, index) for index in sorted(openings)))
    if computer and "greedy" in computer[0]:
        rows = [row for row in rows if max(row[0], row[-1]) == piece] or rows
    return Faced(tuple(rows))
