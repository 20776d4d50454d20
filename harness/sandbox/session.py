"""Has one submission's code play games, and treats every reply as suspect."""

import json
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from harness.model.assignment import Assignment
from harness.model.rules import Move
from harness.sandbox.process import Launcher, Process, Stopped
from harness.sandbox.room import KEPT_BYTES
from harness.sandbox.setting import OUT_OF_MEMORY

T = TypeVar("T")
Opponent = Callable[[Sequence[Move]], Move | None]  # from the student's moves so far

_decode = json.JSONDecoder().raw_decode

MOST_MESSAGES = 5000  # in one game
MOST_BYTES = 32 << 20  # in all games, since the moves are kept
LONGEST_TEXT = 10_000
ALLOWANCES_IN_ALL = 60
SURVIVED = ("done", "foul", "error")
GAVE_UP = ("steps", "asleep", "memory")


class Exhausted(Exception):
    """The submission has used all the time that any one may have."""


@dataclass
class Reply:
    """What came of one game. `end` is one of SURVIVED or GAVE_UP, or why it was Stopped."""

    end: str = ""
    moves: list[Move] = field(default_factory=list)  # the student's
    message: str = ""
    traceback: str = ""
    loading: int | None = None  # steps to execute the modules; None if not reported
    steps: list[int] = field(default_factory=list)  # for each move, setting up with the first
    seconds: float = 0.0


class Session:
    def __init__(self, launcher: Launcher) -> None:
        self.setting = launcher.setting
        self.output = ""
        self.refused: str | None = None  # the first thing that the sandbox refused
        self._launcher = launcher
        self._process: Process | None = None
        self._born, self._spent = time.monotonic(), 0.0
        self._printed_before, self._heard = False, 0

    def play(self, requests: Sequence[bytes], seconds: float) -> list[Reply]:
        """Scripted games, sent all at once. Stops after one that ends the process."""
        process = self._running()
        process.send(b"".join(requests))
        replies: list[Reply] = []
        while len(replies) < len(requests) and self._process is process:
            replies.append(self._follow(process, seconds, None))
        return replies

    def converse(self, request: bytes, seconds: float, opponent: Opponent) -> Reply:
        process = self._running()
        process.send(request)
        return self._follow(process, seconds, opponent)

    def spent(self) -> float:
        return self._spent + (self._process.spent() if self._process else 0)

    def restart(self) -> int:
        """End the process, so that the next game has a new one. Returns its exit status."""
        if self._process is None:
            return 0
        self._spent = self.spent()
        process, self._process = self._process, None
        self._printed_before = bool(self.output)
        return process.close()

    def _running(self) -> Process:
        if self._process is None:
            self._process = self._launcher.start()
        return self._process

    def _allow(self, process: Process, seconds: float) -> None:
        most = self.setting.seconds * ALLOWANCES_IN_ALL
        # The wall clock is only a cheap first test: it runs at least as fast as spent().
        if time.monotonic() - self._born > most and self.spent() > most:
            raise Exhausted(f"{most:g} seconds")
        process.allow(seconds)

    def _follow(self, process: Process, seconds: float, opponent: Opponent | None) -> Reply:
        reply = Reply()
        self._allow(process, seconds)
        try:
            for _ in range(MOST_MESSAGES):
                self._heard += len(line := process.receive())
                if self._heard > MOST_BYTES:
                    break
                news = _checked(_decode(line.decode())[0], dict)
                self._note(news, reply)
                if reply.end:
                    break
                if news.get("moves"):
                    self._allow(process, seconds)
                if opponent and "reply" in news:
                    process.send(json.dumps(opponent(reply.moves)).encode() + b"\n")
            if reply.end not in SURVIVED + GAVE_UP:
                reply.end = "garbled"
        except (ValueError, RecursionError):
            reply.end = "garbled"
        except Stopped as stop:
            reply.end = stop.why
        if reply.end not in SURVIVED:
            status = self.restart()
            if reply.end == "died":
                reply.end = "memory" if status == OUT_OF_MEMORY else "died"
                reply.message = f"signal {-status}" if status < 0 else f"exit status {status}"
        return reply

    def _note(self, news: dict[str, Any], reply: Reply) -> None:
        for name, value in news.items():
            if name == "moves":
                reply.moves += _checked(value, list)
                if not {*map(type, value)} <= {int, str} or len(reply.moves) > MOST_MESSAGES:
                    raise ValueError(name)
            elif name == "end":
                reply.end = _checked(value, str)
            elif name in ("message", "traceback"):
                setattr(reply, name, _text(value))
            elif name == "steps":
                reply.steps.append(_count(value))
            elif name == "loaded":
                reply.loading = _count(value)
            elif name == "seconds":
                reply.seconds = min(1e6, max(0.0, _checked(value, float)))
            elif name == "refused":
                self.refused = self.refused or _text(value)[:200]
            elif name == "output" and not self._printed_before:
                self.output = (self.output + _text(value))[:KEPT_BYTES]


def _checked(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise ValueError(kind)
    return value


def _count(value: object) -> int:
    return min(10**12, max(0, _checked(value, int)))


def _text(value: object) -> str:
    return _checked(value, str)[:LONGEST_TEXT].encode("utf-8", "replace").decode()


@contextmanager
def open_session(
    launcher: Launcher, assignment: Assignment, code: Mapping[str, bytes]
) -> Iterator[Session]:
    """Lay the code over the starter's files, where only this submission's process will see it."""
    stage = Path(launcher.setting.stage)
    starter = assignment.modules
    session = Session(launcher)
    try:
        for name, data in {**starter, **code, **{n: starter[n] for n in assignment.fixed}}.items():
            if not (path := stage / name).resolve().is_relative_to(stage):
                raise ValueError(f"{name!r} is not inside the submission")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        yield session
    finally:
        try:
            session.restart()
        finally:
            for path in stage.iterdir():  # the folder itself stays: the sandbox knows it by inode
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
