"""Notices what a student's code tried that the sandbox refuses, even if it hid the error.

This explains failures. It confines nothing: the kernel does that.
"""

import os
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from harness.sandbox.setting import Confinement

DEEDS = {
    "socket.__new__": "open a network socket",
    "socket.getaddrinfo": "look up a network address",
    **dict.fromkeys(
        ["subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.exec", "os.posix_spawn"],
        "start a process",
    ),
    **dict.fromkeys(["os.kill", "os.killpg"], "signal a process"),
    **dict.fromkeys(["os.symlink", "os.link"], "make a link to a file"),
}
# The events that change files, each with how many paths it starts with.
CHANGES = {
    **dict.fromkeys(["open", "sqlite3.connect", "os.mkdir", "os.remove", "os.rmdir"], 1),
    "os.chmod": 1,
    "os.truncate": 1,
    "os.rename": 2,
    "os.chdir": 0,
}
WATCHED = {*DEEDS, *CHANGES}
READING = "read a file outside the hand-in"
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
STREAMS = ("/dev/stdin", "/dev/stdout", "/dev/stderr")


def watch(
    readable: Sequence[str],
    writable: Sequence[str],
    confinement: Confinement,
    refused: Callable[[str], None],
    touched: Callable[[], None],
    busy: Callable[[], object],
) -> None:
    """Report attempts made while not `busy`. `touched` is told when any file may have changed.

    Where the kernel may allow one of them, Python refuses it, unless it is only reading.
    """
    is_writable = within([*writable, os.devnull, *STREAMS])
    is_readable = within([*readable, *writable, os.devnull, *STREAMS])

    def forbidden(event: str, args: tuple[Any, ...]) -> str | None:
        if event in DEEDS:
            callers = (frame.f_code.co_name for frame, _ in traceback.walk_stack(sys._getframe()))
            is_own = event == "socket.__new__" and any("socketpair" in name for name in callers)
            return None if is_own else DEEDS[event]  # asyncio talks to itself through a pair
        for path in args[: CHANGES[event]]:
            if not isinstance(path, int) and not is_writable(path):
                return f"change {os.path.basename(os.fsdecode(path))}, outside its working folder"
        return None

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event not in WATCHED:
            return
        if event == "open" and isinstance(args[0], int):
            return
        is_reading = event == "open" and not args[2] & WRITING
        if not is_reading:
            touched()
        if confinement == "trusted" or busy():
            return
        if is_reading:
            if not is_readable(args[0]):
                refused(READING)
        elif deed := forbidden(event, args):
            refused(deed)
            if confinement == "mimic" or (confinement == "account" and event in CHANGES):
                raise PermissionError(f"the marker does not let code {deed}")

    sys.addaudithook(hook)


def within(places: Sequence[str]) -> Callable[[Any], bool]:
    """Gives the test of whether a path is in one of them."""
    starts = tuple(map(_spelling, places))
    return lambda path: _spelling(os.fsdecode(path)).startswith(starts)


def _spelling(path: str) -> str:
    r"""One for each file. Windows ignores case, and `logging` opens its "nul" as \\.\nul."""
    return os.path.normcase(os.path.join(os.path.abspath(path), ""))
