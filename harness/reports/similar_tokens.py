"""Reduces code to fingerprints that do not depend on its names, comments or layout."""

import keyword
import re
from collections.abc import Iterator
from zlib import crc32

from harness.source.tokens import COMMENT, STRING

RUN = 8  # tokens in a fingerprint
REACH = 30  # how far back a name is recognised as the same name

# A function's whole signature is one token. Round brackets, commas and colons are not tokens,
# since layout adds and removes them.
_SIGNATURE = r"def\s[^()]{1,80}+\((?:\#[^\n]{0,200}+|[^()\#]){0,200}+\)(?:\ *+->[^:\n]{0,80}+)?"
_TOKEN = re.compile(
    rf"{COMMENT} | [rRbBfFuU]{{0,2}}{STRING} | ({_SIGNATURE} | \.?\w+ | [-+*/%<>=!&|^~@\[\]{{}}])",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = frozenset(keyword.kwlist)
_ATTRIBUTE = 100  # added to an attribute's distance, to tell it from a variable's


def fingerprints(source: str) -> set[int]:
    return {found for _, found in _runs(source)}


def lines_with(source: str, wanted: set[int]) -> set[int]:
    """The lines, counted from 1, on which any of the wanted fingerprints lies."""
    lines, line, counted_to = [], 1, 0
    for match in _TOKEN.finditer(source):
        if match[1]:
            line += source.count("\n", counted_to, match.start())
            counted_to = match.start()
            lines.append(line)
    return {line for at, found in _runs(source) if found in wanted for line in lines[at : at + RUN]}


def shape(line: str) -> tuple[str, ...]:
    """Its keywords, numbers and operators, with a blank for each name."""
    tokens = ("def" if "(" in token else token for token in _TOKEN.findall(line) if token)
    return tuple("" if t.lstrip(".").isidentifier() and t not in _KEYWORDS else t for t in tokens)


def _runs(source: str) -> Iterator[tuple[int, int]]:
    """Each run of tokens, as where it starts and its fingerprint.

    A name counts only as the distance back to its last use, so `a[i] - a[j]` matches
    `row[x] - row[y]` but not `a[i] - b[i]`. No run leaves its function, so their order is free.
    """
    last_use: dict[str, int] = {}
    bodies: list[tuple[int, list[int]]] = [(0, codes := [])]
    for at, token in enumerate(filter(None, _TOKEN.findall(source))):
        if token == "class" or "(" in token:
            last_use = {}
            bodies.append((at, codes := [-1]))
        elif token[0] == "." or (token.isidentifier() and token not in _KEYWORDS):
            distance = at - last_use.get(token, at)
            last_use[token] = at
            codes.append((distance if distance <= REACH else 0) + _ATTRIBUTE * (token[0] == "."))
        else:
            codes.append(crc32(token.encode()))
    for start, body in bodies:
        runs = zip(*(body[skip:] for skip in range(RUN)), strict=False)
        yield from enumerate(map(hash, runs), start)
