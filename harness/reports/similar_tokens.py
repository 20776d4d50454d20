"""Reduces code to fingerprints that do not depend on its names, comments or layout."""

import keyword
import re
from collections.abc import Iterator
from zlib import crc32

RUN = 10  # tokens in a fingerprint
REACH = 12  # how far back a name is recognised as the same name

# Code that does not parse is compared too, and an unclosed string simply ends, so no alternative
# can fail after reading far. Round brackets, commas and colons are left out, as layout moves them.
_TOKEN = re.compile(
    r"""\#[^\n]*
    | [rRbBfFuU]{0,2} (?: '{3} (?:[^'\\]++|\\.|'(?!''))*+ (?:'{3})?
                        | "{3} (?:[^"\\]++|\\.|"(?!""))*+ (?:"{3})?
                        | ' (?:[^'\\\n]++|\\.)*+ '?
                        | " (?:[^"\\\n]++|\\.)*+ "? )
    | (\w+ | [-+*/%<>=!&|^~@.\[\]{}])""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = frozenset(keyword.kwlist)


def fingerprints(source: str) -> list[int]:
    """One for each run of tokens, in order.

    A name counts only as the distance back to its last use. So `a[i] - a[j]` matches
    `row[x] - row[y]`, but not `a[i] - b[i]`.
    """
    last_use: dict[str, int] = {}
    codes = []
    for at, token in enumerate(filter(None, _TOKEN.findall(source))):
        if token.isidentifier() and token not in _KEYWORDS:
            distance = at - last_use.get(token, at)
            last_use[token] = at
            codes.append(distance if distance <= REACH else 0)
        else:
            codes.append(crc32(token.encode()))
    return list(map(hash, zip(*(codes[skip:] for skip in range(RUN)), strict=False)))


def lines_with(source: str, wanted: set[int]) -> set[int]:
    """The lines, counted from 1, on which any of the wanted fingerprints lies."""
    lines = list(_token_lines(source))
    return {
        line
        for at, found in enumerate(fingerprints(source))
        if found in wanted
        for line in lines[at : at + RUN]
    }


def _token_lines(source: str) -> Iterator[int]:
    line, counted_to = 1, 0
    for match in _TOKEN.finditer(source):
        if match[1]:
            line += source.count("\n", counted_to, match.start())
            counted_to = match.start()
            yield line
