"""In the student's process: runs the file as `python file.py ARGUMENTS < input > output` would."""

import atexit
import builtins
import functools
import gc
import io
import os
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from harness.model.faults import Error, Foul
from harness.model.task import Child
from harness.model.values import encode

Content = str | bytes  # of a file

MOST_PRINTED = 2_000_000  # bytes, and as many again in the files that it leaves
TOO_LARGE = b"(too large)"
# A program may catch EOFError and ask again this often, or more if its cap on steps is high.
PATIENCE, STEPS_PER_RETRY = 100, 1000


class _StandardOutput(io.FileIO):
    def write(self, data: Any) -> int:
        _check_length(self.tell())
        return super().write(data)


def _check_length(printed: int) -> None:
    if printed > MOST_PRINTED:
        raise Foul(f"Your code printed more than {MOST_PRINTED // 10**6} MB.")


@functools.cache
class Shell:
    """One for each process. Descriptors 0 and 1 are two files that have no name."""

    def __init__(self, child: Child) -> None:
        self.child, self.reads_past_end = child, 0
        self.streams = _nameless_file(), _nameless_file()
        self.laid: dict[str, bytes] = {}
        self.starting = _files_in(child.work)  # the data files
        atexit._clear()
        builtins.input, os._exit = self.read_line, self.exit_at_once

    def run(self, text: str, arguments: Sequence[str], files: Mapping[str, Content]) -> None:
        given = {
            name: data.encode() if isinstance(data, str) else data for name, data in files.items()
        }
        for name, data in given.items():
            if "/" in name:
                os.makedirs(os.path.dirname(name), exist_ok=True)
            Path(name).write_bytes(data)
        self.laid, self.reads_past_end = self.starting | given, 0
        sys.argv[1:] = arguments
        self._open_streams(text)
        threads = set(threading.enumerate())
        try:
            try:
                self.child.load(as_main=True)
            except SystemExit as stop:
                if not isinstance(stop.code, int | None):
                    print(stop.code, file=sys.stderr)
            is_last = _wait_for(set(threading.enumerate()) - threads)
            atexit._run_exitfuncs()
            self._flush()
            self.child.unload()  # which closes the files that it left open
            if self.child.has_written:
                gc.collect()
            self._flush()
        except BaseException:
            atexit._clear()
            with suppress(Exception):
                self.stdout.close()  # now, or what it holds would go to the next case
            raise
        self._answer()
        if is_last:
            self.child.give_up(None)

    def read_line(self, prompt: object = "", /) -> str:
        """Takes the place of input(). A prompt is for a person, and is no part of the answer."""
        if line := sys.stdin.readline():
            return line.removesuffix("\n")
        self.reads_past_end += 1
        if self.reads_past_end > max(PATIENCE, self.child.options.cap // STEPS_PER_RETRY):
            self.child.stop(Error("EOFError"))
        raise EOFError("EOF when reading a line")

    def exit_at_once(self, status: int) -> NoReturn:
        """Takes the place of os._exit, to send what was printed before the process ends."""
        self._answer()
        self.child.give_up(None)

    def _open_streams(self, text: str) -> None:
        typed, printed = self.streams
        typed.seek(0)
        typed.truncate(typed.write(text.encode()))
        printed.truncate(0)
        for number, file in enumerate(self.streams):
            file.seek(0)
            os.dup2(file.fileno(), number)  # again, since the code may have closed it
        raw = io.FileIO(0, closefd=False), _StandardOutput(1, "w", closefd=False)
        raw[0].name, raw[1].name = "<stdin>", "<stdout>"
        sys.stdin = sys.__stdin__ = io.TextIOWrapper(io.BufferedReader(raw[0]), "utf-8")  # type: ignore[misc]
        self.stdout = io.TextIOWrapper(io.BufferedWriter(raw[1]), "utf-8", "replace", "\n")
        sys.stdout = sys.__stdout__ = self.stdout  # type: ignore[misc]

    def _flush(self) -> None:
        for stream in (sys.stdout,) if sys.stdout is self.stdout else (sys.stdout, self.stdout):
            with suppress(Exception):  # the code may have closed it, or put anything there
                stream.flush()

    def _answer(self) -> None:
        """What it printed, and any files that it changed. One that it removed is None."""
        output = self.streams[1]
        _check_length(length := output.seek(0, os.SEEK_END))
        output.seek(0)
        printed = output.read(length)
        left = _files_in(self.child.work) if self.child.has_written else self.laid
        changed, room = dict[str, Content | None](), MOST_PRINTED
        for name in sorted({*left, *self.laid}, key=lambda name: (len(left.get(name, b"")), name)):
            if (data := left.get(name)) != self.laid.get(name):
                room -= len(data or b"")
                changed[name] = None if data is None else _content(data) if room > 0 else TOO_LARGE
        text = printed.decode("utf-8", "replace").replace("\r\n", "\n")
        self.child.answers.append(encode((text, changed)) if changed else text)


def _nameless_file() -> BinaryIO:
    """In memory where that can be, which takes a quarter off a small case's time."""
    if hasattr(os, "memfd_create"):
        return open(os.memfd_create("stream"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


def _wait_for(threads: set[threading.Thread]) -> bool:
    """True if the process can run nothing more: a pool of threads ends only as Python does."""
    if threads and vars(threading)["_threading_atexits"]:
        vars(threading)["_shutdown"]()
        return True
    for thread in threads:
        if not thread.daemon:
            thread.join()
    return False


def _files_in(folder: str) -> dict[str, bytes]:
    paths = (Path(inner, name) for inner, _, names in os.walk(folder) for name in names)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _content(data: bytes) -> Content:
    try:
        return data.decode().replace("\r\n", "\n")
    except UnicodeDecodeError:
        return data
