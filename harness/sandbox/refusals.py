"""Notices what a student's code tried that the sandbox refuses, even if it hid the error.

This explains failures. It confines nothing: the kernel does that.
"""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

DEEDS = {
    "socket.__new__": "open a network socket",
    "socket.getaddrinfo": "look up a network address",
    "sqlite3.connect": "open a database",
    **dict.fromkeys(
        ["subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.exec", "os.posix_spawn"],
        "start a process",
    ),
    **dict.fromkeys(["os.kill", "os.killpg"], "signal a process"),
    **dict.fromkeys(
        ["os.mkdir", "os.remove", "os.rmdir", "os.rename", "os.chmod", "os.truncate", "os.symlink"],
        "change files",
    ),
}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def watch(
    readable: Sequence[str], refused: Callable[[str], None], busy: Callable[[], object], mimic: bool
) -> None:
    """Report attempts made while not `busy`. With `mimic`, also refuse all of them but reading."""
    roots, nothing = tuple(map(_spelling, readable)), _spelling(os.devnull)

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            if isinstance(args[0], int) or busy():
                return
            if (path := _spelling(name := os.fsdecode(args[0]))) == nothing:
                return
            if not args[2] & WRITING:
                if not path.startswith(roots):
                    refused("read a file outside the hand-in")
                return
            deed = f"write the file {os.path.basename(name)}"
        elif event in DEEDS and not busy() and args[:1] != (":memory:",):
            deed = DEEDS[event]
        else:
            return
        refused(deed)
        if mimic:
            raise PermissionError(f"the marker does not let code {deed}")

    sys.addaudithook(hook)


def _spelling(path: str) -> str:
    r"""One for each file. Windows ignores case, and `logging` opens its "nul" as \\.\nul."""
    return os.path.normcase(os.path.abspath(path))
