"""Keeps students' text from steering the terminal."""

import io
import sys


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
