"""A file's writing as plain text, whatever its format."""

from dataclasses import dataclass

MOST_CHARACTERS = 200_000  # about 70 pages
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


class CannotRead(Exception):
    """The message completes a sentence that begins with the file's name."""


@dataclass(frozen=True)
class Document:
    """Headings start with "#", table cells are parted by "|", and "^" marks what is raised."""

    prose: str = ""
    comments: tuple[str, ...] = ()
    pictures: bool = False  # it holds some, and they might be answers


def list_number(count: int, kind: str) -> str:
    """How an automatic list shows `count`. `kind` is its first item: 1, a, A, i or I."""
    if kind in ("a", "A") and 1 <= count <= 26:
        return chr(ord(kind) + count - 1)
    if kind in ("i", "I") and 1 <= count <= len(_ROMAN):
        return _ROMAN[count - 1] if kind == "i" else _ROMAN[count - 1].upper()
    return str(count)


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
