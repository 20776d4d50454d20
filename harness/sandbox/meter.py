"""Counts the steps that student code takes. Unlike time, the count is the same under any load."""

import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from itertools import chain, repeat
from operator import length_hint
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NoReturn

from harness.model.faults import StepLimit
from harness.sandbox.instrument import compile_counted

_settrace = sys.settrace  # bound now, since student code may replace it
Look = Callable[[FrameType, object], None]


class Meter:
    """Each step of code that was compiled for it takes one item from `fuel`.

    Once the fuel has gone, every further step raises StepLimit. So `except:` can catch one, but
    no loop can then turn and no function can start.
    """

    __slots__ = ("_cap", "_empty", "_left", "_on_run_out", "fuel", "has_run_out", "libraries")
    fuel: Iterator[bool]
    _empty: Iterator[bool]

    def __init__(self, on_run_out: Callable[[], None] = lambda: None) -> None:
        self._on_run_out = on_run_out
        self.libraries: set[str] = set()  # the files of those whose steps are counted
        self._cap, self._left, self._empty = 0, repeat(True, 0), iter(self.run_out, None)
        self.start()

    def start(self, cap: int = sys.maxsize) -> None:
        self.has_run_out = False
        self._fill(cap)

    def lap(self) -> int:
        """The steps since the last lap. The cap applies to each lap."""
        if self.has_run_out:
            raise StepLimit
        return 0 if length_hint(self._left) == self._cap else self._fill(self._cap)

    def stop(self) -> int:
        """The steps of the last lap. Until the next start, there is no cap."""
        return self._fill(sys.maxsize)

    def run_out(self) -> NoReturn:
        if not self.has_run_out:
            self.has_run_out, self.fuel = True, self._empty
            self._on_run_out()
        raise StepLimit

    def _fill(self, cap: int) -> int:
        """Returns how many steps the last filling has paid for."""
        taken = self._cap - length_hint(self._left)
        self._cap, self._left = cap, repeat(True, cap)
        self.fuel = chain(self._left, self._empty)
        return taken

    def load(self, path: Path) -> Any:
        """A trusted file as a new module, whose steps are counted."""
        module = ModuleType(path.stem)
        exec(compile_counted(path.read_bytes(), str(path), self), vars(module))
        return module

    def count_in(self, module: ModuleType) -> None:
        """Count the steps of a module that is already imported, in its functions and methods."""
        self.libraries.add(path := str(module.__file__))
        codes = [compile_counted(Path(path).read_bytes(), path, self)]
        for code in codes:
            codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        counted = {(path, code.co_qualname, code.co_firstlineno): code for code in codes}
        things = [*vars(module).values()]
        things += [
            each for kind in things if isinstance(kind, type) for each in vars(kind).values()
        ]
        for thing in things:
            if isinstance(function := getattr(thing, "__wrapped__", thing), FunctionType):
                code = function.__code__
                place = code.co_filename, code.co_qualname, code.co_firstlineno
                function.__code__ = counted.get(place, code)


class LineTracer:
    """Counts how often each line runs, in the files under one folder.

    Returns count as line 0, and so do the lines of `libraries`.
    """

    def __init__(self, folder: str, libraries: Collection[str] = ()) -> None:
        self.lines: dict[str, dict[int, int]] = defaultdict(partial(defaultdict, int))  # by file
        self.look: Look | None = None

        @cache
        def follower(file: str, is_own: bool) -> Any:
            """It is told its file, since each look at `frame.f_code` calls the audit hook."""

            def on_line(frame: FrameType, event: str, arg: object) -> Any:
                self.lines[file][frame.f_lineno if is_own and event == "line" else 0] += 1
                if event == "return" and is_own and self.look:
                    self.look(frame, arg)
                return on_line

            return on_line

        def on_call(frame: FrameType, event: str, arg: object) -> Any:
            if (file := frame.f_code.co_filename) in libraries:
                return follower(folder, False)
            if not file.startswith(folder):
                return None
            if self.look:
                self.look(frame, None)
            return follower(file, True)

        self._on_call = on_call

    def start(self, look: Look | None = None) -> None:
        """`look` is shown each call as it starts, and with its result as it ends."""
        self.lines.clear()
        self.look = look
        _settrace(self._on_call)

    def stop(self) -> None:
        _settrace(None)
