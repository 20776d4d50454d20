"""Reads the numbers that an answer gives beside its list, and whose totals they are said to be."""

import re
from dataclasses import dataclass
from fractions import Fraction

from .layout import NUMBER, tidy
from .lists import Row, find_lists, number

CAKE_SIZE = 32

_PLAYER = r"greed\w+|best|optimal\w*|perfect|dp|dynamic|minimax"
_TOKEN = re.compile(
    rf"\b(?P<player>{_PLAYER})\b"
    # These number a place or a line, or count something. None is a total.
    r"|\b(?:index|position|piece|slice|turn|step|move|round) ?#?\d+\b|^\d\d?[.)] (?=[a-z])"
    r"|\b\d+ (?:pieces|slices|rows|cakes|turns|moves|marks|points\))"
    rf"|(?P<denied>(?:\bnot|instead of|rather than) )?(?P<taken>\b(?:takes?|taking|picks?|the) )?"
    rf"(?<![\w.^/])(?P<number>{NUMBER})(?![\w^])"
    rf"(?: ?(?:for|with|by|under|\() ?(?:the )?(?P<whose>{_PLAYER})\b(?= ?\)|(?! (?:get|tak))))?",
    re.M,
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


@dataclass(frozen=True)
class Stated:
    numbers: set[Fraction]  # all that may be totals
    greedy: set[Fraction]  # those of them that are said of greedy
    best: set[Fraction]
    incidental: set[Fraction]  # what any answer may mention: thicknesses, indices and counts


def stated_totals(text: str, listed: Row, row: Row) -> Stated:
    """A number is said of the player named last, unless it reads like "18 for greedy"."""
    text = tidy(text)
    for found in reversed(list(find_lists(text))):
        text = f"{text[: found.start]}#{text[found.end :]}"
    incidental = {*listed, sum(listed, Fraction()), *map(Fraction, (*range(len(row)), CAKE_SIZE))}
    stated = Stated(set(), set(), set(), incidental | {Fraction(len(row)), Fraction(len(listed))})
    player = ""
    for token in _TOKEN.finditer(_THOUSANDS.sub("_", text)):
        player = token["player"] or player
        if not token["number"] or (token["taken"] and number(token["number"]) in listed):
            continue
        stated.numbers.add(value := number(token["number"]))
        if (whose := token["whose"] or player) and not token["denied"]:
            (stated.greedy if whose.startswith("greed") else stated.best).add(value)
    return stated
