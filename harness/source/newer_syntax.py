"""Finds syntax that came after Python 3.11, whichever Python is running.

An older Python cannot parse it, and a newer one's `feature_version` lets any f-string through. So
the text is scanned, by the rules for f-strings of Python 3.12 (PEP 701).
"""

import re
from typing import NamedTuple

from harness.source.parsing import parse
from harness.source.tokens import COMMENT, STRING


class Newer(NamedTuple):
    line: int
    since: int  # the x of the Python 3.x that brought it
    what: str
    instead: str


_TOKEN = re.compile(
    rf"(?P<comment>{COMMENT}) | (?P<prefix>(?i:[ft]r?|r[ft]))?(?P<string>{STRING}) | \w+ | != | .",
    re.VERBOSE | re.DOTALL,
)
_CONVERSION = re.compile(r"(?:![rsa](\s*))?")
_ESCAPE = re.compile(r"(\\N\{[^{}]*\})|\\[^{}]")
_BRACKETS = r"\[(?:[^][]|\[(?:[^][]|\[[^][]*+\])*+\])*+\]"
_GENERIC = rf"\b(?:def\s+\w+\s*(?={_BRACKETS}\s*\()|class\s+\w+\s*(?={_BRACKETS}\s*[(:]))"
_ALIAS = rf"(?:^|[:;])[ \t]*+type[ \t]+\w+[ \t]*(?=(?:{_BRACKETS}[ \t]*)?=(?!=))"
_NO_TYPE_PARAMETERS = "Leave out the square brackets, and the annotations that use them."
# Each pattern is for code whose strings and comments are blank.
_STATEMENTS = {
    _GENERIC: (12, "type parameters, as in `def f[T]`", _NO_TYPE_PARAMETERS),
    _ALIAS: (12, "a `type` statement", "Leave out the word `type`."),
    rf"(?:{_GENERIC}|{_ALIAS})\[(?:[^][=]|{_BRACKETS})*+=": (
        13,
        "a default for a type parameter",
        "Leave out the default.",
    ),
    r"^[ \t]*+except\b[ \t*]*+[\w.]++(?:[ \t]*,[ \t]*[\w.]*+)++[ \t]*:": (
        14,
        "several exceptions with no brackets round them",
        "Write them as in `except (KeyError, ValueError):`.",
    ),
}
_WORK_IT_OUT = "Work the value out on an earlier line, and put only its name between the braces."
_REQUOTE = """Use the other kind of quote inside, as in `f"{row['name']}"`."""


def newer_syntax(text: str) -> list[Newer]:
    scanner = _Scanner(text)
    try:
        scanner.code()
    except (SyntaxError, RecursionError):  # an f-string that no Python would get past
        scanner.found = dict([*scanner.found.items()][: scanner.sound])
    blanked = "".join(scanner.blanked)
    for pattern, newer in _STATEMENTS.items():
        if match := re.search(pattern, blanked, re.MULTILINE):
            scanner.note(match.end(), *newer)
    return sorted(scanner.found.values())


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.blanked: list[str] = []  # the code so far, with each character in its place
        self.found: dict[str, Newer] = {}  # the first of each kind
        self.sound = 0  # how many of those come before the f-string that is being read

    def note(self, place: int, since: int, what: str, instead: str = _WORK_IT_OUT) -> None:
        if what not in self.found:
            self.found[what] = Newer(self.text.count("\n", 0, place) + 1, since, what, instead)

    def code(self, in_braces: bool = False) -> str:
        """Reads to the end, or to the end of an expression in an f-string."""
        blanked, depth = [] if in_braces else self.blanked, 0
        while token := _TOKEN.match(self.text, self.at):
            start, word = self.at, token[0]
            if in_braces and not depth and word in ("}", ":", "!"):
                break
            depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
            self.at = token.end()
            if token["prefix"]:
                self._f_string(token)
            if not in_braces:
                self.sound = len(self.found)
            if token["comment"] and in_braces:
                self.note(start, 12, "a comment between an f-string's braces", "Move it out.")
            if token["comment"] or token["prefix"] or (token["string"] and not in_braces):
                word = ('""' if token["string"] else "").ljust(self.at - start)
            blanked.append(word)
        return "".join(blanked)

    def _f_string(self, token: re.Match[str]) -> None:
        """`token` is the string as Python 3.11 would read it."""
        string, prefix = token["string"], token["prefix"].lower()
        quote = string[:3] if string[:3] in ('"""', "'''") else string[0]
        self.at = token.start("string") + len(quote)
        self._text(quote, "r" in prefix, 0)
        if "t" in prefix and self.text.endswith(quote, 0, token.start()):
            raise SyntaxError  # an apostrophe, as in 'can't and won't'
        if "t" in prefix:
            self.note(token.start(), 14, "a t-string", "Use an f-string.")
        elif self.at != token.end() and self.text.startswith("\n", token.end()):
            self.note(token.start(), 12, "a line break between an f-string's braces")
        elif self.at != token.end():
            self.note(token.start(), 12, "an f-string with its own kind of quote inside", _REQUOTE)

    def _text(self, quote: str, is_raw: bool, level: int) -> None:
        """Reads to the end of the string, or above level 0 to the end of a format."""
        while not self._skip("}" if level else quote):
            if (escape := _ESCAPE.match(self.text, self.at)) and not (is_raw and escape[1]):
                self.at = escape.end()
            elif not level and (self._skip("{{") or self._skip("}}")):
                continue
            elif self._skip("{"):
                self._field(quote, is_raw, level)
            elif self.text[self.at : self.at + 1] in (
                "",
                "}",
                "\n" * (len(quote) == 1),
            ) or self._skip(quote):
                raise SyntaxError
            else:
                self.at += 1

    def _field(self, quote: str, is_raw: bool, level: int) -> None:
        start = self.at
        expression = re.sub(r"=\s*$", "", self.code(in_braces=True))
        if not expression.strip() or parse(f"({expression})") is None:
            raise SyntaxError
        if "\\" in self.text[start : self.at]:
            self.note(start, 12, "a backslash between an f-string's braces")
        if level > 1:
            self.note(start, 12, "formats nested three deep in an f-string")
        if conversion := _CONVERSION.match(self.text, self.at):
            self.at = conversion.end()
            if conversion[1]:
                self.note(start, 12, "a space after an f-string's conversion", "Take it out.")
        if self._skip(":"):
            self._text(quote, is_raw, level + 1)
        elif not self._skip("}"):
            raise SyntaxError

    def _skip(self, text: str) -> bool:
        is_next = self.text.startswith(text, self.at)
        self.at += len(text) * is_next
        return is_next
