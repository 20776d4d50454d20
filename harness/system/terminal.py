"""Keeps students' text from steering the terminal."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def escape_unencodable() -> None:
    """A console that lacks a character shows its code, and the command goes on."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def plain(text: str) -> str:
    """`text` on one line, with control and direction characters spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def show(*lines: str) -> None:
    for line in lines:
        print(plain(line), flush=True)


@contextmanager
def status(text: str) -> Iterator[None]:
    """Says what a slow step is doing, on a terminal only, until it is done."""
    if not sys.stderr.isatty():
        yield
        return
    print(plain(text), end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print("\x1b[K", end="", file=sys.stderr, flush=True)
