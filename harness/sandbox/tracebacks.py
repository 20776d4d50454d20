"""Describes an exception from student code, showing the student's own frames and no others."""

import os
import re
import traceback
from collections.abc import Callable

from harness.model.faults import Error

MOST_FRAMES = 12
MOST_TEXT = 500
TOO_LONG = re.compile(r"index-sized integer|ssize_t|array is too big|Maximum allowed \w+ exceeded")


def describe(
    error: BaseException, stage: str, work: str, source_line: Callable[[str, int], str]
) -> Error:
    """Nothing in it shows where the marker keeps its files."""
    prefix = stage + os.sep
    frames = [
        (frame.f_code.co_filename, number or 0, f", in {frame.f_code.co_name}")
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith(prefix)
    ]
    column = 0
    if isinstance(error, SyntaxError) and str(error.filename).startswith(prefix):
        frames.append((str(error.filename), error.lineno or 0, ""))
        column = max(0, error.offset or 0)
    found = Error(type(error).__name__, text(error).replace(prefix, "").replace(work + os.sep, ""))
    if not frames:
        return found
    lines = [f"  ... {len(frames) - MOST_FRAMES} earlier calls ..."] * (len(frames) > MOST_FRAMES)
    for file, number, function in frames[-MOST_FRAMES:]:
        source = source_line(file, number)
        lines.append(f'  File "{file.removeprefix(prefix)}", line {number}{function}')
        lines.append(f"    {source.strip()[:MOST_TEXT]}")
    if 0 < (caret := column - (len(source) - len(source.lstrip()))) <= MOST_TEXT:
        lines.append(f"    {'^':>{caret}}")
    file = path_in(stage, file)
    return Error(found.name, found.message, "\n".join([*lines, str(found)]), file, number, column)


def locate(error: BaseException, stage: str) -> Error:
    """Without a traceback, which takes longer to write than a small case does to run."""
    name = type(error).__name__
    for frame, line in reversed([*traceback.walk_tb(error.__traceback__)]):
        if file := path_in(stage, frame.f_code.co_filename):
            return Error(name, text(error), "", file, line or 0)
    return Error(name, text(error))


def path_in(folder: str, path: str) -> str:
    """With slashes, on any system. Empty if it is not in the folder."""
    return path[len(folder) + 1 :].replace(os.sep, "/") if path.startswith(folder + os.sep) else ""


def text(error: BaseException) -> str:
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
    return isinstance(error, MemoryError) or (
        isinstance(error, OverflowError | ValueError) and bool(TOO_LONG.search(text(error)))
    )
