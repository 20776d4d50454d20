"""A file's writing as plain text, whatever its format."""

from collections.abc import Callable
from dataclasses import dataclass

MOST_CHARACTERS = 200_000  # about 70 pages
EMBEDDED = "holds embedded objects, which are not read"
CUT_SHORT = "seems to be cut short"

Row = Callable[[list[str]], str]  # writes a row of a word processor's table, given its cells


class CannotRead(Exception):
    """The message completes a sentence that begins with the file's name."""


@dataclass(frozen=True)
class Document:
    """Headings start with "#", table cells are parted by "|", and "^" marks what is raised."""

    prose: str = ""
    comments: tuple[str, ...] = ()
    pictures: bool = False  # it holds some, and they might be answers
    # Why anything else in it was not read, as the end of a sentence that begins with its name.
    gaps: tuple[str, ...] = ()


def raised(text: str) -> str:
    if text.strip() in ("", "st", "nd", "rd", "th"):
        return text
    return f"^{text}" if text.strip("() ").isalnum() else f"^({text})"


def table_line(cells: list[str]) -> str:
    """A line of a table that only lays out the page keeps its cells' own lines."""
    texts = [cell.strip().removeprefix("- ") for cell in cells]
    if any("\n" in text for text in texts):
        return "\n".join(texts) + "\n"
    return f"| {' | '.join(texts)} |\n"
