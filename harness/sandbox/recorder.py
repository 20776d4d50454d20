"""In the student's process: records each line that runs, with the variables as it leaves them.

None of the student's code is called to show a value, so recording cannot change the run.
"""

import os
import sys
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from types import FrameType, ModuleType
from typing import Any

from harness.model.faults import StepLimit
from harness.model.trace import LONGEST_VALUE, MOST_RECORDED, MOST_VARIABLES
from harness.model.values import Json

_settrace = sys.settrace  # bound now, since student code may replace it
BRACKETS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}
NO_FIELDS = ("builtins", "_io")  # the fields of an open file say nothing to a student
OWN_REPR = ("fractions", "decimal", "datetime", "numpy")  # whose values say best what they are
CO_OPTIMIZED, CO_GENERATOR = 0x01, 0x20  # as in `inspect`, which is slow to import


class Recorder:
    """Each of `steps` is a list: the file, line, function, depth, a note, and the variables."""

    def __init__(self, stage: str) -> None:
        self.stage, self.files = stage, dict[str, str]()
        self.steps: list[Json] = []
        self.importing: FrameType | None = None  # what an import runs is no part of the case

    def start(self, files: Collection[str]) -> None:
        self.files = {os.path.join(self.stage, *file.split("/")): file for file in files}
        self.steps, self.importing = [], None
        _settrace(self._on_call)

    def stop(self) -> list[Json]:
        _settrace(None)
        return self.steps

    def _on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        code = frame.f_code
        if self.importing or code.co_filename not in self.files:
            return None
        if frame.f_trace:  # a generator that goes on
            return frame.f_trace
        if code.co_name == "<module>":
            if frame.f_globals.get("__name__") == "__main__":
                return _Follower(self)
            self.importing = frame
            return self._on_import
        if code.co_name.startswith("<") or not code.co_flags & CO_OPTIMIZED:
            return None  # a comprehension or a lambda is part of its line, as a class body is
        self.add(frame, code.co_firstlineno, "is called")
        return _Follower(self)

    def _on_import(self, frame: FrameType, event: str, arg: object) -> Any:
        if event == "return":
            self.importing = None
        return self._on_import

    def add(self, frame: FrameType, line: int, note: str = "") -> None:
        code, depth = frame.f_code, 0
        caller = frame.f_back
        while caller:
            depth += caller.f_trace is not None and caller.f_code.co_filename in self.files
            caller = caller.f_back
        function = "" if code.co_name == "<module>" else code.co_name
        variables = dict(islice(_variables(frame), MOST_VARIABLES))
        self.steps.append([self.files[code.co_filename], line, function, depth, note, variables])
        if len(self.steps) >= MOST_RECORDED:
            _settrace(None)


class _Follower:
    """Follows one call. A line is recorded once it has run, which the next event shows."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder, self.line = recorder, 0

    def __call__(self, frame: FrameType, event: str, arg: Any) -> "_Follower":
        note, code = "", frame.f_code
        if event == "exception":
            if issubclass(arg[0], StopIteration | GeneratorExit):
                return self
            if issubclass(arg[0], StepLimit):
                self.line = 0
            note = f"raises {arg[0].__name__}"
        elif event == "return" and code.co_flags & CO_GENERATOR:
            note = "" if arg is None else f"yields {shown(arg)}"
        elif event == "return" and code.co_name not in ("<module>", "__init__"):
            note = f"returns {shown(arg)}"
        if self.line:
            self.recorder.add(frame, self.line, note)
        self.line = frame.f_lineno if event == "line" else 0
        return self


def _variables(frame: FrameType) -> Iterator[tuple[str, str]]:
    """The locals, with each attribute of `self` apart, and then the globals that are used."""
    used = {
        name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals
    }
    own = frame.f_locals
    for name, value in [*own.items(), *(pair for pair in used.items() if pair[0] not in own)]:
        if name == "self":
            yield from ((f"self.{key}", shown(item)) for key, item in _attributes(value).items())
        elif str(name).isidentifier() and not name.startswith("__") and _is_data(value):
            yield name, shown(value)


def _is_data(value: object) -> bool:
    return not callable(value) and not issubclass(type(value), ModuleType)


def _attributes(value: object) -> dict[str, object]:
    """With those of its class, where a list that every object shares is often kept."""
    kind, found = type(value), dict[str, object]()
    for name, item in vars(kind).items():
        if type(item).__name__ == "member_descriptor":  # one of __slots__
            with suppress(AttributeError):
                found[name] = item.__get__(value)
        elif not name.startswith("_") and type(item) in (*BRACKETS, dict, int, float, str):
            found[name] = item
    with suppress(AttributeError):
        found |= object.__getattribute__(value, "__dict__")
    return found


def shown(value: object) -> str:
    """As Python would write it, up to a length. That ends a value that holds itself, too."""
    text = ""
    try:
        for piece in _pieces(value):
            text += piece
            if len(text) > LONGEST_VALUE:
                break
        else:
            return text
    except Exception:  # such as an integer too long to write
        pass
    return f"{text[: LONGEST_VALUE - 1]}…"


def _pieces(value: Any) -> Iterator[str]:
    kind = type(value)
    base: Any = next((each for each in kind.__mro__ if each in BRACKETS or each is dict), None)
    if kind in (str, bytes):
        yield repr(value[:LONGEST_VALUE])
    elif value is None or kind in (int, float, bool, complex, range) or kind.__module__ in OWN_REPR:
        yield repr(value)
    elif base is dict:
        yield from _listed("{", ((_pieces(k), ": ", v) for k, v in dict.items(value)), "}")
    elif base in (set, frozenset) and not base.__len__(value):
        yield "set()"
    elif base:
        opening, closing = BRACKETS[base][0], BRACKETS[base][1]
        comma = "," * (base is tuple and tuple.__len__(value) == 1)
        yield from _listed(opening, (((), "", v) for v in base.__iter__(value)), comma + closing)
    elif _is_data(value) and kind.__module__ not in NO_FIELDS and (fields := _attributes(value)):
        yield from _listed(f"{kind.__name__}(", (([k], "=", v) for k, v in fields.items()), ")")
    else:
        yield f"<{kind.__name__}>"


def _listed(opening: str, items: Iterator[tuple[Any, str, object]], closing: str) -> Iterator[str]:
    """Each item is the pieces of its key, what follows them, and its value."""
    yield opening
    for number, (key, joint, value) in enumerate(items):
        yield ", " * bool(number)
        yield from key
        yield joint
        yield from _pieces(value)
    yield closing
