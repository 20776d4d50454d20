"""In the student's process: reads out an answer, which may be links that go round in a circle."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from types import FrameType, FunctionType, ModuleType
from typing import Any

from harness.model.faults import Foul
from harness.model.task import Child
from harness.model.values import Json, encode

_settrace = sys.settrace  # bound now, since the sandbox replaces it
# A circle may be meant, as in a doubly linked list. So `observe` may run this many lines on one.
LINES, LINES_PER_OBJECT = 10_000, 500
MOST_OBJECTS = 2000  # that are searched for a circle, so that large cases cost no more time
CIRCLE = "Your code gave an object whose links go round in a circle, so it has no end to read."


def read_out(child: Child, value: Any, observe: Callable[[Any], Any] | None = None) -> Json:
    """The value as it is sent. Raises Foul if reading it would never end."""
    size = _size_if_circular(value) if observe and child.options.counted else 0
    try:
        if not (observe and size):
            return encode(observe(value) if observe else value)
        with _limited(LINES + LINES_PER_OBJECT * size, child.stage):
            return encode(observe(value))
    except RecursionError as error:
        if not child.describe(error).file and _size_if_circular(value):
            raise Foul(CIRCLE) from None
        raise


def _size_if_circular(value: object) -> int:
    """How many objects it leads to, if one of them leads back to itself. Otherwise 0."""
    links: dict[int, list[int]] = {}
    found = [value]
    for thing in islice(found, MOST_OBJECTS):
        if id(thing) not in links and not isinstance(thing, type | ModuleType | FunctionType):
            held = [*filter(gc.is_tracked, gc.get_referents(thing))]
            links[id(thing)] = [*map(id, held)]
            found += held
    try:
        if len(links) < len(found) <= MOST_OBJECTS:
            TopologicalSorter(links).prepare()
    except CycleError:
        return len(links)
    return 0


@contextmanager
def _limited(lines: int, stage: str) -> Iterator[None]:
    """The student's own code has its cap on steps, and is left to any tracer that was on."""
    before = sys.gettrace()

    def trace(frame: FrameType, event: Any, arg: object) -> Any:
        nonlocal lines
        if frame.f_code.co_filename.startswith(stage):
            return before and before(frame, event, arg)
        if (lines := lines - 1) == 0:
            raise Foul(CIRCLE)
        return trace

    _settrace(trace)
    try:
        yield
    finally:
        _settrace(before)
