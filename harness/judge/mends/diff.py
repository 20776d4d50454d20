"""Compares a file with its mend, and writes the diff that `patch` applies to it as handed in."""

import difflib
import math
import re
from collections import Counter
from collections.abc import Iterator

_CONTEXT = 3  # lines on each side of a change, as is usual
_NUMBER = re.compile(r"\b\d{1,9}\b")


def changed_lines(old: str, new: str) -> tuple[int, ...]:
    """The lines of `old` that change. New lines count as the written line that they follow."""
    before = old.split("\n")
    found: set[int] = set()
    for start, end, _ in _changes(old, new):
        written = [number for number in range(start + 1, end + 1) if before[number - 1].strip()]
        above = (number for number in range(start, 0, -1) if before[number - 1].strip())
        found.update(written or [next(above, 1)])
    return tuple(sorted(found))


def raised_further(old: str, new: str) -> Iterator[str]:
    """For each number that `new` raises above 1, `new` with that number one higher still."""
    lines = old.split("\n")
    for start, end, added in _changes(old, new):
        before = Counter(_NUMBER.findall("\n".join(lines[start:end])))
        text = "\n".join(added)
        after = Counter(_NUMBER.findall(text))
        lowest = min(map(int, before - after), default=math.inf)
        for number in _NUMBER.finditer(text):
            if number[0] in after - before and int(number[0]) > max(1, lowest):
                higher = f"{text[: number.start()]}{int(number[0]) + 1}{text[number.end() :]}"
                yield new.replace(text, higher, 1)


def unified_diff(path: str, handed_in: bytes, old: str, new: str) -> str:
    """`old` has the lines of `handed_in`, as text with plain line ends, and `new` is its mend."""
    # Bytes that are not UTF-8 ride along as lone surrogates, to be kept out of the diff below.
    original = handed_in.decode(errors="surrogateescape")
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", original.removeprefix("\ufeff"))
    ending = next(iter(re.findall(r"\r\n?|\n", original)), "\n")
    unended = not original.endswith(("\n", "\r"))
    if unended:
        lines[-1] += ending
    for start, end, added in reversed(_changes(old, new)):
        lines[start:end] = [line + ending for line in added]
    mended = "\ufeff" * original.startswith("\ufeff") + "".join(lines)
    mended = mended.removesuffix(ending) if unended else mended
    for context in (_CONTEXT, 0):
        diff = _diff(path, original, mended, context)
        if not re.search("[\0\udc80-\udcff]", diff):
            return diff
    return _diff(path, old, new, _CONTEXT)  # it applies once the file is saved as UTF-8


def _changes(old: str, new: str) -> list[tuple[int, int, list[str]]]:
    before, after = old.split("\n")[:-1], new.split("\n")[:-1]
    changes = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [(start, end, after[i:j]) for tag, start, end, i, j in changes if tag != "equal"]


def _diff(path: str, old: str, new: str, context: int) -> str:
    name = f"{path}\t" if " " in path else path  # or `patch` ends the name at the space
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in difflib.unified_diff(before, after, name, name, n=context)
    )
