"""Decodes and parses Python, however it was saved and whatever is wrong with it."""

import ast
import importlib.util
import math
import re
import warnings
from collections.abc import Iterable

PARSED_BYTES = 250_000  # more code than this is run, but not searched for what it means
ANY_SIZE = math.inf  # for the author's code, and for checks that padding must not get round

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # any bytes at all are Latin-1
_DECLARED = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


def as_python(data: bytes) -> bytes:
    """The same lines as UTF-8 with plain line ends, however an editor saved them."""
    if data.isascii():
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text = _decoded(data).replace("\r\n", "\n").replace("\r", "\n")
    return (_DECLARED.sub(r"\1utf-8", text[:500]) + text[500:]).encode(errors="replace")


def as_text(data: bytes) -> str:
    """Likewise as text, with a line end after its last line."""
    text = as_python(data).decode(errors="replace").removeprefix("\ufeff")
    return text if text.endswith("\n") else f"{text}\n"


def _decoded(data: bytes) -> str:
    """As Python reads it, by its coding line or as UTF-8, or else as a Windows editor saves."""
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        from charset_normalizer import from_bytes  # slow to import, and seldom needed

        # Sampling one character stops it from judging how like prose the text is, so the first
        # encoding that fits is chosen.
        return str(from_bytes(data, 1, 1, threshold=9, cp_isolation=_ENCODINGS).best())


def parse_or_raise(source: str | bytes, most: float = PARSED_BYTES) -> ast.Module:
    # The parser's memory is quadratic in the length of a dotted name.
    dots = source.count(".") if isinstance(source, str) else source.count(b".")
    if len(source) > most or dots > most / 25:
        raise SyntaxError("too long to study")
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error)) from error


def parse(source: str | bytes, most: float = PARSED_BYTES) -> ast.Module | None:
    try:
        return parse_or_raise(source, most)
    except SyntaxError:
        return None


def parse_whole(source: str | bytes) -> ast.Module:
    """For the author's code, of any size. Empty if it does not parse."""
    return parse(source, ANY_SIZE) or ast.Module([], [])


def defined_in_text(source: bytes, wanted: Iterable[str]) -> set[str]:
    """Which of `wanted` the source defines, even if it has a syntax error."""
    either = "|".join(wanted).encode()
    if not either:
        return set()
    pattern = rb"^(?:(?:class|def)[ \t]+(%b)\b|(%b)[ \t]*=)" % (either, either)
    return {(match[1] or match[2]).decode() for match in re.finditer(pattern, source, re.M)}
