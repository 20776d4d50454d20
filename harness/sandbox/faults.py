"""Describes an exception from student code, showing the student's own frames and no others."""

import linecache
import os
import re
import traceback

MOST_FRAMES = 12
MOST_TEXT = 500


def describe(error: BaseException, stage: str) -> tuple[str, str]:
    """A one-line message and a traceback. Neither shows where the marker keeps its files."""
    prefix = stage + os.sep
    frames = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith(prefix)
    ]
    lines = []
    if len(frames) > MOST_FRAMES:
        lines.append(f"  ... {len(frames) - MOST_FRAMES} earlier calls ...")
    for code, number in frames[-MOST_FRAMES:]:
        lines.append(f'  File "{code.co_filename}", line {number}, in {code.co_name}')
        lines.append(f"    {linecache.getline(code.co_filename, number or 0).strip()[:MOST_TEXT]}")
    if isinstance(error, SyntaxError) and str(error.filename).startswith(prefix):
        lines.append(f'  File "{error.filename}", line {error.lineno}')
        lines.append(f"    {(error.text or '').strip()[:MOST_TEXT]}")
    message = f"{type(error).__name__}: {_text(error)}".removesuffix(": ").replace(prefix, "")
    return message, "\n".join([*lines, message]).replace(prefix, "") if lines else ""


def _text(error: BaseException) -> str:
    try:
        if isinstance(error, SyntaxError):
            return str(error.msg)[:MOST_TEXT]
        if isinstance(error, ImportError) and error.path:
            return str(error).replace(f" ({error.path})", "")[:MOST_TEXT]
        return str(error)[:MOST_TEXT]
    except BaseException:  # the student's own __str__
        return ""


def out_of_memory(error: BaseException) -> bool:
    """A list or a numpy array too long even to be asked for counts too."""
    too_long = r"index-sized integer|ssize_t|array is too big|Maximum allowed \w+ exceeded"
    return isinstance(error, MemoryError) or (
        isinstance(error, OverflowError | ValueError) and bool(re.search(too_long, _text(error)))
    )
