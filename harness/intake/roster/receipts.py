"""Reads the text file that Blackboard adds to each attempt."""

import re

from harness.intake import limits
from harness.intake.archives.tree import Entry, Unreadable, read

_NOTHING = re.compile(r"There (?:is|are) no student [\w ]+\.")


def _text(receipt: Entry, most: int) -> str:
    try:
        return read(receipt, most).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    except Unreadable:
        return ""


def student(receipt: Entry, start: str) -> tuple[str, str] | None:
    """The username and full name, from a first line such as `Name: Jane Doe (jdoe)`."""
    line = _text(receipt, 500).partition("\n")[0].strip()
    name, _, username = line.partition(":")[2].removesuffix(")").rpartition("(")
    if not username or not start.endswith(f"_{username}"):
        return None
    return username, name.strip() or username


def typed(receipt: Entry) -> dict[str, bytes]:
    """What the student typed into Blackboard, as files."""
    text = _text(receipt, limits.DATA_BYTES)
    _, labelled, rest = text.partition("\nSubmission Field:\n")
    if not labelled:  # in another language, so it is kept whole
        return {"receipt.txt": text.encode()} if text else {}
    # A student can type "Files:" too, and Blackboard's own comes last.
    field, _, comments = rest.rsplit("\nFiles:\n", 1)[0].partition("\nComments:\n")
    blocks = {"submission text.html": field.strip(), "submission comments.txt": comments.strip()}
    return {
        name: block.encode()
        for name, block in blocks.items()
        if block and not _NOTHING.fullmatch(block)
    }
