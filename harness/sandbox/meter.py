"""Counts the lines that student code executes. Unlike time, the count is the same under load."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_settrace = sys.settrace  # a student's process replaces the one in sys


class Meter:
    """Counts all files but `ours`. Passing the cap calls `overrun` with the running frame."""

    def __init__(self, ours: tuple[str, ...], overrun: Callable[[FrameType], None]) -> None:
        self.lines: set[tuple[str, int]] = set()  # those that ran, while tracing
        steps, most = 0, 0

        def count(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal steps
            steps += 1
            if steps > most:
                overrun(frame)
            return count

        def trace(frame: FrameType, event: str, arg: object) -> Any:
            self.lines.add((frame.f_code.co_filename, frame.f_lineno))
            count(frame, event, arg)
            return trace

        on_line = count

        def on_call(frame: FrameType, event: str, arg: object) -> Any:
            return None if frame.f_code.co_filename.startswith(ours) else on_line

        def start(cap: int, traced: bool = False) -> None:
            nonlocal steps, most, on_line
            steps, most, on_line = 0, cap, trace if traced else count
            threading.settrace(on_call)
            _settrace(on_call)

        def lap() -> int:
            """The steps since the last lap. The cap applies to each lap."""
            nonlocal steps
            taken, steps = steps, 0
            return taken

        self.start, self.lap = start, lap

    def stop(self) -> None:
        _settrace(None)
        threading.settrace(None)


@contextmanager
def uncounted() -> Iterator[None]:
    tracer = sys.gettrace()
    _settrace(None)
    try:
        yield
    finally:
        _settrace(tracer)
