"""Counts the lines that student code executes. Unlike time, the count is the same under load."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any


class Meter:
    """Counts all files but `ours`. A lap that passes `cap` calls `overrun`, never to return."""

    def __init__(self, cap: int, ours: tuple[str, ...], overrun: Callable[[], None]) -> None:
        steps = 0

        def line(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal steps
            steps += 1
            if steps > cap:
                overrun()
            return line

        def call(frame: FrameType, event: str, arg: object) -> Any:
            return None if frame.f_code.co_filename.startswith(ours) else line

        def lap() -> int:
            nonlocal steps
            taken, steps = steps, 0
            return taken

        self.lap = lap
        self.tracer = call

    def start(self) -> None:
        threading.settrace(self.tracer)
        sys.settrace(self.tracer)

    def stop(self) -> None:
        sys.settrace(None)
        threading.settrace(None)


@contextmanager
def uncounted() -> Iterator[None]:
    tracer = sys.gettrace()
    sys.settrace(None)
    try:
        yield
    finally:
        sys.settrace(tracer)
