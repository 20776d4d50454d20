"""Makes a student's process quiet and repeatable: printing, time, randomness and caches."""

import builtins
import functools
import io
import random
import site
import sys
import time
from collections.abc import Callable, Sized
from typing import Any

KEPT_BYTES = 4000
LRU_DEFAULT = 128
USUAL_DEPTH, RAISED_DEPTH = 1000, 5000  # more could overflow the C stack
NO_CHANCE = {  # these never use `random`
    *("__future__", "bisect", "collections", "copy", "dataclasses", "functools", "heapq"),
    *("itertools", "math", "operator", "re", "string", "sys", "typing"),
    "_io",  # which Python itself imports, to read a file of code
}


class Output(io.RawIOBase):
    """Keeps the start of what is printed, and drops the rest."""

    def __init__(self) -> None:
        self.space = KEPT_BYTES
        self.unsent = b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open: each case's code may wrap or close the stream again."""

    def write(self, data: Any) -> int:
        if self.space:
            kept = bytes(data[: self.space])
            self.unsent += kept
            self.space -= len(kept)
        return len(data)

    def take(self) -> str:
        text, self.unsent = self.unsent.decode("utf-8", "replace"), b""
        return text


class Surroundings:
    def __init__(self, sleep_limit: float, overslept: Callable[[], None], answers: Sized) -> None:
        self.output = Output()
        self.slept = 0.0  # for this answer
        self._answers, self._answered = answers, 0  # those not yet sent; how many at the last sleep
        self._skipped = 0.0  # in all
        self.raise_limits = False
        self._sleep_limit, self._overslept = sleep_limit, overslept
        self._open_stream()
        self._real_print, self._real_cache = builtins.print, functools.lru_cache
        self._real_seed = random.Random.seed
        self._seed = 0
        self._uses_chance = self._has_numpy = self.is_kept = False
        site.setquit()
        sys.settrace = lambda tracer: None  # ours stays on, where lines are being traced
        builtins.print = self._print
        time.sleep = self.sleep  # type: ignore[assignment]
        time.time, time.perf_counter = self._clock(time.time()), self._clock(0.0)
        functools.lru_cache = self._lru_cache

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            self._real_seed(generator, self._next_seed() if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = functools.partial(seed, vars(random)["_inst"])
        vars(random)["_urandom"] = lambda size: random.Random().randbytes(size)

    def reset(self, seed: int, raise_limits: bool) -> None:
        """`raise_limits` is for Python's own, which on large cases say nothing of the method."""
        self.slept = 0.0
        if self.is_kept:
            return
        self.raise_limits, self._seed = raise_limits, seed
        sys.setrecursionlimit(RAISED_DEPTH if raise_limits else USUAL_DEPTH)
        if not self._stream.buffer:  # the code has detached it
            self._open_stream()
        sys.stdout = sys.stderr = self._stream
        if self._uses_chance:
            self._seed_libraries()

    def keep(self) -> None:
        """Seed once, and leave all as the code sets it from case to case, while `is_kept`."""
        self._seed_libraries()
        self.is_kept = True

    def imported(self, name: str, is_new: bool) -> None:
        """Seeding costs as much as a small call, so it starts once a library might use `random`."""
        if name not in NO_CHANCE and (is_new or not self._uses_chance):
            self._uses_chance = True
            self._seed_libraries()

    def _seed_libraries(self) -> None:
        if not self.is_kept:
            random.seed(self._seed)
        if "numpy.random" in sys.modules and not (self.is_kept and self._has_numpy):
            self._has_numpy = True
            sys.modules["numpy.random"].seed(self._seed % 2**32)
        if "pygame.time" in sys.modules:
            vars(sys.modules["pygame.time"]).update(wait=self._wait, delay=self._wait)

    def sleep(self, seconds: float) -> None:
        """A pause for effect is skipped. Only a long one is a fault."""
        if self._answered != len(self._answers):
            self._answered, self.slept = len(self._answers), 0.0
        self.slept += seconds
        self._skipped += seconds
        if self.slept > self._sleep_limit:
            self._overslept()

    def _clock(self, start: float) -> Callable[[], float]:
        """Runs only while the code works or sleeps, so a busy machine cuts no search short."""
        working = time.process_time
        return lambda: start + working() + self._skipped

    def _wait(self, milliseconds: int) -> int:
        self.sleep(milliseconds / 1000)
        return milliseconds

    def _open_stream(self) -> None:
        stream: Any = self.output
        self._stream = io.TextIOWrapper(stream, "utf-8", "backslashreplace", write_through=True)
        sys.stdout = sys.stderr = self._stream

    def _print(self, *values: Any, file: Any = None, **options: Any) -> None:
        # Once nothing more is kept, even turning a table into text would be time charged for.
        if self.output.space or (sys.stdout if file is None else file) is not self._stream:
            self._real_print(*values, file=file, **options)

    def _next_seed(self) -> int:
        self._seed += 1
        return self._seed

    def _lru_cache(self, maxsize: Any = LRU_DEFAULT, typed: bool = False) -> Any:
        if self.raise_limits and callable(maxsize):
            return self._real_cache(None, typed)(maxsize)
        if self.raise_limits and isinstance(maxsize, int) and maxsize >= LRU_DEFAULT:
            maxsize = None
        return self._real_cache(maxsize, typed)
