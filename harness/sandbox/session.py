"""The parent's end of one submission's process. It treats every reply as suspect."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from typing import Any, TypeVar

from harness.model.assignment import Assignment
from harness.model.faults import FATAL, Error, Fault, read_error, say_fault
from harness.model.runs import SECONDS_PER_STEP, Case, Items, Reply, Run, RunOptions
from harness.model.samples import sample
from harness.model.values import Json, decode, to_text
from harness.sandbox.imports import prove_imports
from harness.sandbox.process import SETUP_SECONDS, Launcher, Process
from harness.sandbox.setting import OUT_OF_MEMORY
from harness.sandbox.stopwatch import Stopped
from harness.sandbox.surroundings import KEPT_BYTES
from harness.system.folders import empty

T = TypeVar("T")

MOST_MESSAGES = 5000  # for one case
MOST_BYTES = 128 << 20  # for all cases, since the answers are kept
ALLOWANCES_IN_ALL = 60  # of Limits.seconds, for one part of one submission
MOST_SEEN = 200  # variables whose types are read, for one case
SHORT_LINE = 1000  # bytes
_SAID_BY_CHILD = (Fault.ERROR, Fault.FOUL, Fault.STEPS, Fault.ASLEEP, Fault.MEMORY, Fault.DISK)
_ENDS_UNHEARD = (Fault.CLOCK, Fault.IDLE, Fault.DISK, Fault.DIED, Fault.GARBLED)
_decode = json.JSONDecoder().raw_decode


class Exhausted(Exception):
    """The part has used all the time that any one may have."""


@dataclass(frozen=True)
class Precautions:
    """Costly ways to run every case, for code whose faults may be of the marker's own making."""

    raise_limits: bool = False  # as in RunOptions
    isolate: bool = False  # each case has its own process, and not just its own modules


NO_PRECAUTIONS = Precautions()


class Session:
    def __init__(self, launcher: Launcher, part: str, precautions: Precautions) -> None:
        self.setting, self.seconds = launcher.setting, launcher.setting.seconds
        self.output = ""
        self.refused: str | None = None  # the first thing that the sandbox refused
        self.unfinished_imports: set[str] = set()  # of allowed packages
        self._launcher, self._part, self._precautions = launcher, part, precautions
        self._process: Process | None = None
        self._sources: list[bytes] = []  # orders that a new process needs
        self._brought: dict[str, bytes] = {}  # the suite's files, as the process is told of them
        self._unsent = b""  # goes with the next cases
        self._born, self._spent, self._heard = time.monotonic(), 0.0, 0
        self._keeps_output, self.hidden, self._loaded = True, False, False

    def ask(
        self,
        cases: Sequence[Case],
        options: RunOptions,
        respond: Callable[[Reply], Json] | None = None,
    ) -> list[Reply]:
        isolate = self._precautions.isolate
        if self._precautions.raise_limits:
            options = replace(options, raise_limits=True)
        sent = to_text([*vars(options).values()])
        seconds = min(self.seconds, options.most_seconds) + options.seconds
        seconds += options.cap * options.seconds_per_step if options.counted else 0
        replies: list[Reply] = []
        while len(replies) < len(cases) and not (replies and replies[-1].fault in FATAL):
            if isolate:
                self.restart()
            batch = cases[len(replies) : len(replies) + 1] if isolate else cases[len(replies) :]
            orders = b",".join([case.order for case in batch])
            process = self._running()
            self._send(process, b'["run",%b,[%b]]\n' % (sent.encode(), orders))
            for _ in batch:
                replies.append(reply := self._follow(process, seconds, respond))
                if reply.fault in FATAL or self._process is None:  # a program may end its process
                    break
        if options.terse and len(cases) > 1 and replies[-1].fault in _ENDS_UNHEARD:
            return self.ask(cases, replace(options, terse=False), respond)  # to blame the right one
        return replies

    def load(self, cap: int) -> Reply:
        process = self._running()
        self._send(process, _line("load", cap))
        return self._follow(process, self.seconds + cap * SECONDS_PER_STEP, None)

    def bring(self, files: Mapping[str, bytes], hidden: bool) -> None:
        self.restart()
        self.remove([*self._brought])
        self._brought = {name: files[name] if name.endswith(".py") else b"" for name in files}
        self.lay({name: b"" if hidden and self._brought[name] else files[name] for name in files})
        self.hidden = hidden

    def lay(self, files: Mapping[str, bytes]) -> None:
        self.restart()
        stage = Path(self.setting.stage)
        for name, data in files.items():
            is_absolute = name.startswith("/") or ":" in name[:2]
            if is_absolute or ".." in name.replace("\\", "/").split("/"):
                raise ValueError(f"{name!r} is not inside the submission")
            if "/" in name:
                (stage / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / name).write_bytes(data)

    def remove(self, names: Sequence[str]) -> None:
        for name in names:
            Path(self.setting.stage, name).unlink(missing_ok=True)

    def replace_source(self, file: str, source: str, is_base: bool) -> None:
        """Run this in place of one of the code's files from now on, with no new process.

        Line numbers are exact only in a base. What follows one is compiled as an edit of it.
        """
        order = _line("source", file, source, is_base)
        self._sources = [order] if is_base else [*self._sources[:1], order]
        if self._process:
            self._unsent += order
            self._loaded = False

    def say(self, run: Run) -> str:
        fault = Fault.ERROR if run.fault is Fault.ERROR else run.reply.fault or Fault.GARBLED
        limits = self.setting
        return say_fault(fault, run.error, run.options.cap, limits.seconds, limits.memory_mb)

    def spent(self) -> float:
        return self._spent + (self._process.watch.spent() if self._process else 0)

    def restart(self) -> int:
        """End the process, so that the next case has a new one. Returns its exit status."""
        if self._process is None:
            return 0
        self._spent = self.spent()
        process, self._process = self._process, None
        self._keeps_output = not self.output
        status = process.close()
        for folder in self.setting.writable:
            empty(folder)
        return status

    def _running(self) -> Process:
        if self._process is None:
            self._process, self._loaded = self._launcher.start(), False
            brought = [(name, data.decode("latin-1")) for name, data in self._brought.items()]
            self._unsent = b"".join([_line("part", self._part, brought), *self._sources])
        return self._process

    def _send(self, process: Process, order: bytes) -> None:
        process.send(self._unsent + order)
        self._unsent = b""

    def _allow(self, process: Process, seconds: float) -> None:
        most = self.seconds * ALLOWANCES_IN_ALL
        # The wall clock is only a cheap first test: it runs at least as fast as spent().
        if time.monotonic() - self._born > most and self.spent() > most:
            raise Exhausted(f"{most:g} seconds")
        process.watch.allow(seconds)

    def _follow(
        self, process: Process, seconds: float, respond: Callable[[Reply], Json] | None
    ) -> Reply:
        reply, survived = Reply(), False
        self._allow(process, seconds)
        try:
            for _ in range(MOST_MESSAGES):
                self._heard += len(line := process.receive())
                # A new process may still say that it has loaded, or its import would be blamed.
                if self._heard > MOST_BYTES and (self._loaded or len(line) >= SHORT_LINE):
                    raise ValueError("too much")
                news = _parse_again(line) if len(line) < SHORT_LINE else _parse(line)
                self._note(news, reply)
                if "end" in news:
                    survived = "leaving" not in news
                    break
                if news.get("answers"):
                    self._allow(process, seconds)
                if "importing" in news or "imported" in news:
                    self._allow(process, seconds)
                    if self.unfinished_imports:  # a slow disk is not the student's doing
                        process.watch.allow(SETUP_SECONDS, may_wait=True)
                if respond and "listening" in news:
                    process.send(to_text(respond(reply)).encode() + b"\n")
            else:
                reply.fault = Fault.GARBLED
        except (ValueError, TypeError, RecursionError):
            reply.fault = Fault.GARBLED
        except Stopped as stop:
            reply.fault = Fault(stop.why)
        reply.loaded = self._loaded
        if not survived or reply.fault in (Fault.ASLEEP, Fault.MEMORY):
            status = self.restart()
            if reply.fault is Fault.DIED and status == OUT_OF_MEMORY:
                reply.fault = Fault.MEMORY
            elif reply.fault is Fault.DIED:
                how = f"signal {-status}" if status < 0 else f"exit status {status}"
                reply.error = Error(message=how)
        return reply

    def _note(self, news: dict[str, Any], reply: Reply) -> None:
        for name, value in news.items():
            if name == "answers":
                reply.answers += _checked(value, list)
            elif name == "steps":
                reply.steps += map(_count, _checked(value, list))
            elif name == "loading":
                reply.loading = _count(value)
            elif name == "end":
                if value is not None:
                    reply.fault = _SAID_BY_CHILD[_SAID_BY_CHILD.index(value)]
            elif name == "loaded":
                self._loaded = True
            elif name == "lines":
                reply.lines = _read_lines(value)
            elif name == "types":
                reply.types = _read_types(to_text(_checked(value, list)[:MOST_SEEN]))
            elif name == "trace" and not self.hidden:
                reply.trace = value
            elif name == "items":
                reply.items = [Items(_text(file), *map(_count, rest)) for file, *rest in value]
            elif name == "error":
                reply.error = read_error(value, self.hidden)
            elif name == "refused":
                deed = "do something that is not allowed" if self.hidden else _text(value)
                self.refused = self.refused or deed[:200]
            elif name == "importing" and value in self.setting.packages:
                self.unfinished_imports.add(value)
            elif name == "imported":
                self.unfinished_imports.discard(value)
            elif name == "output" and self._keeps_output and not self.hidden:
                self.output = (self.output + _text(value))[:KEPT_BYTES]


def _parse(line: bytes) -> dict[str, Any]:
    return _checked(_decode(line.decode())[0], dict)


_parse_again = lru_cache(maxsize=8192)(_parse)  # right code sends the same lines as its classmates


def _read_lines(sent: Json) -> dict[tuple[str, int], int]:
    found: dict[tuple[str, int], int] = {}
    for file, lines, counts in sent:
        places = zip(repeat(_text(file)), map(_count, lines))
        found |= dict(zip(places, map(_count, counts), strict=True))
    return found


@lru_cache(maxsize=16)  # most cases show the same types
def _read_types(sent: str) -> dict[tuple[str, str], Any]:
    return {(_text(f), _text(name)): sample(decode(kind)) for f, name, kind in json.loads(sent)}


def _line(*order: Json) -> bytes:
    return to_text(order).encode() + b"\n"


def _checked(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise ValueError(kind)
    return value


def _count(value: object) -> int:
    if type(value) is not int or not 0 <= value < 10**12:
        raise ValueError(int)
    return value


def _text(value: object) -> str:
    return _checked(value, str)[:KEPT_BYTES].encode("utf-8", "replace").decode()


def _is_inside(name: str, starter: Mapping[str, bytes]) -> bool:
    """Intake unpacks a student's copy of the starter's data.zip, but the code needs the zip."""
    return any(name.startswith(f"{file}/") for file in starter)


@contextmanager
def open_session(
    launcher: Launcher,
    assignment: Assignment,
    part: str,
    code: Mapping[str, bytes],
    precautions: Precautions = NO_PRECAUTIONS,
) -> Iterator[Session]:
    """Lay the code over the starter's files, where only this part's process will see it.

    Raises SetupError at the end if the code's import of a package failed, and so would anyone's.
    """
    starter, session = assignment.starter_files, Session(launcher, part, precautions)
    try:
        fixed = {name: starter[name] for name in assignment.fixed}
        others = {
            name: data
            for name, data in {**starter, **code}.items()
            if name not in fixed and not ("/" in name and _is_inside(name, starter))
        }
        session.lay(others | fixed)  # last, since to macOS and Windows Board.py is board.py
        yield session
    finally:
        try:
            session.restart()
        finally:
            empty(launcher.setting.stage)  # the folder itself stays: the sandbox knows it by inode
        if not isinstance(sys.exception(), KeyboardInterrupt):
            prove_imports(launcher, session.unfinished_imports)
