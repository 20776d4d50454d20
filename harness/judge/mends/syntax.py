"""Edits to a file that Python cannot parse: a colon, a bracket, `=` for `==`, an indent."""

import keyword
import re
from collections.abc import Iterator
from functools import lru_cache

from harness.judge.mends.parsed import COMMON, LIKELY, POSSIBLE, RARE, Edit, Splice
from harness.judge.mistake import Mistake
from harness.source.parsing import parse_or_raise

SYNTAX = Mistake(
    "syntax-error",
    "Python cannot read the file",
    "Look at the place that Python names, and just before it: a slip is often noticed late.",
    {
        "if i < j\n    return i": "if i < j:\n    return i",
        "if i = j:  # =\n    return i": "if i == j:  # =\n    return i",
        "return max(i,\n    j": "return max(i,\n    j)",
        "i = min(xs[i], j\nreturn i": "i = min(xs[i], j)\nreturn i",
        "return\u00a0i\u00a0– j": "return i - j",
        "return xs[i)": "return xs[i]",
        "i += 1\n  return i": "i += 1\nreturn i",
    },
)
# What is typed, as a pattern for one line without its comment, and what was meant.
_SLIPS = (
    (r"^(\s*(?:if|elif|else|for|while|def|class|try|except|finally|with)\b.*?);?$", r"\1:"),
    (r"(?<![=!<>+\-*/%])=(?!=)", "=="),
    (r"=([<>!])", r"\1="),
    (r"<>", "!="),
    (r"===", "=="),
    (r"\belse\s*if\b", "elif"),
    (r"\belse(?=\s+[^:\s])", "elif"),
    (r"\belif(?=\s*:)", "else"),
    (r"\s*&&\s*", " and "),
    (r"\s*\|\|\s*", " or "),
    (r"!(?!=)\s*", "not "),
    (r"([+-])\1;?$", r" \1= 1"),
    (r"\bprint\s+(.+)", r"print(\1)"),
    (r"[“”](.*?)[“”]", r'"\1"'),
    (r"[‘’](.*?)[‘’]", r"'\1'"),
    *((rf"\b{word.title()}\b", word) for word in keyword.kwlist if word.islower()),
    (r":$", ""),
)
# What comes with code that is copied from a web page or a slide.
_PASTED = {"\u00a0": " ", "\u200b": "", "−": "-", "–": "-"}
_TOKEN = re.compile(r"""#.*|"[^"]*"|'[^']*'|\w+|\S""")
_LONGEST_LINE = 200  # each of a line's tokens is tried as the place, and each try is parsed


@lru_cache(maxsize=16)
def syntax_error(text: str) -> SyntaxError | None:
    try:
        parse_or_raise(text)
    except SyntaxError as error:
        return error
    return None


def syntax_edits(text: str, error: SyntaxError) -> Iterator[Edit]:
    """Edits near the error. Python often notices one a line or two after it was made."""
    lines = text.split("\n")
    noticed = min(error.lineno or 0, len(lines))
    written = [number for number in range(1, noticed) if _code(lines[number - 1])]
    opened = [int(number) for number in re.findall(r"on line (\d+)", error.msg)]
    # An open bracket is reported where it opens, which may be lines before it should close.
    later = range(noticed + 1, min(noticed + 4, len(lines))) if "never closed" in error.msg else ()
    for number in dict.fromkeys([noticed, *opened, *later, *written[:-3:-1]] if noticed else []):
        line = _code(lines[number - 1])
        if len(line) > _LONGEST_LINE:
            continue
        offset = sum(len(each) + 1 for each in lines[: number - 1])
        for oddness, (start, end, new) in (*_slips(line), *_indents(lines, number)):
            yield Edit(((offset + start, offset + end, new),), SYNTAX, oddness, number)
    if pasted := [
        (*each.span(), _PASTED[each[0]]) for each in re.finditer("|".join(_PASTED), text)
    ]:
        yield Edit(tuple(pasted), SYNTAX, COMMON, noticed)
    if isinstance(error, IndentationError) and "\t" in text:
        tabs = list(re.finditer(r"^ *\t[ \t]*", text, re.M))
        for width in (4, 8):
            spaces = tuple((*each.span(), each[0].expandtabs(width)) for each in tabs)
            yield Edit(spaces, SYNTAX, LIKELY, noticed)


def _code(line: str) -> str:
    """The line without its comment."""
    remark = next((each for each in _TOKEN.finditer(line) if each[0][0] == "#"), None)
    return line[: remark.start() if remark else None].rstrip()


def _slips(line: str) -> Iterator[tuple[int, Splice]]:
    for pattern, repaired in _SLIPS:
        for found in re.finditer(pattern, line):
            yield COMMON, (*found.span(), found.expand(repaired))
    for token in reversed(list(_TOKEN.finditer(line))):
        start, end = token.span()
        for mark in ")]}":
            yield COMMON if line[end:] in ("", ":") else LIKELY, (end, end, mark)
        if token[0] in "()[]{}":
            yield LIKELY, (start, end, "")
            for mark in ")]}" if token[0] in ")]}" else "([{":
                yield LIKELY, (start, end, mark)
        for mark in "([":
            yield POSSIBLE, (start, start, mark)
        for mark in (",", '"', "'", ":", "()"):
            yield POSSIBLE, (end, end, mark)
        if token[0] in ".,:;":
            yield RARE, (start, end, "")


def _indents(lines: list[str], number: int) -> Iterator[tuple[int, Splice]]:
    """The line, moved to each depth that the file uses, or a step deeper than that."""
    depths = [line[: len(line) - len(line.lstrip())] for line in lines]
    used = dict.fromkeys(depth for depth, line in zip(depths, lines, strict=True) if _code(line))
    step = min(filter(None, used), key=len, default="    ")
    for depth in [*used, *(depth + step for depth in used)]:
        yield LIKELY, (0, len(depths[number - 1]), depth)
