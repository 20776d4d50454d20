"""Words lines for the terminal, and keeps students' text from steering it."""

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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def about_the_code(feedback: str) -> str:
    """Feedback that was written for the student, as it is told to anyone else."""
    return feedback.replace("Your code", "The code").replace("your code", "the code")
