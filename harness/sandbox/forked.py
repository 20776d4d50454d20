"""Starts confined processes from a zygote, and watches their time and memory from outside."""

import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from harness.model.errors import SetupError, UserError
from harness.sandbox.clocks import Clock, best_clock
from harness.sandbox.process import (
    OFF_SHARED_DRIVES,
    SETUP_SECONDS,
    WAYS_FORWARD,
    Launcher,
    Stopped,
    boot_command,
    clean_environment,
)
from harness.sandbox.setting import LONGEST_LINE, Setting

TICK = 0.05  # seconds between looks at a silent process
MOST_THREADS = 128
STARVED = 30  # times its allowance, by the wall clock: no machine that is of any use is so busy
LEAVING_SECONDS = 5  # for the zygote to end by itself, which takes milliseconds


@contextmanager
def forking(setting: Setting) -> Iterator[Launcher]:
    if sys.platform == "linux":
        # Otherwise each reply wakes the parent at once, which on one core costs a task switch.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    clock = best_clock()
    orders, theirs = socket.socketpair()
    orders.settimeout(SETUP_SECONDS)
    with theirs:
        zygote = subprocess.Popen(
            boot_command("harness.sandbox.zygote", setting),
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=clean_environment(),
            cwd="/",
            start_new_session=True,  # no terminal to type into, and Ctrl-C is ours to handle
        )

    def end() -> str:
        """Returns the last line that the zygote printed."""
        orders.close()
        if zygote.returncode is not None:
            return ""
        try:
            printed = zygote.communicate(timeout=LEAVING_SECONDS)[1]
        except subprocess.TimeoutExpired:
            with suppress(OSError, subprocess.TimeoutExpired):
                os.killpg(zygote.pid, signal.SIGKILL)  # not yet reaped, so the id is still its own
                zygote.communicate(timeout=LEAVING_SECONDS)
            return "it did not answer"
        return "".join(printed.decode(errors="replace").strip().splitlines()[-1:])

    def start() -> Forked:
        try:
            process = Forked(orders, setting, clock)
            process.allow(SETUP_SECONDS, may_wait=True)
            process.receive()
        except (OSError, Stopped) as error:
            why = end() or "its process has gone"
            if setting.confinement == "trusted":
                raise SetupError(f"Python could not be started for the code ({why}).") from error
            remedy = OFF_SHARED_DRIVES if setting.stage in why else WAYS_FORWARD
            raise SetupError(f"The sandbox could not start ({why}). {remedy}") from error
        return process

    try:
        yield Launcher(setting, start)
    finally:
        end()


class Forked:
    """Time is the process's own: its processor time, and how long it lay asleep. Waiting for a
    busy machine counts as neither."""

    def __init__(self, orders: socket.socket, setting: Setting, clock: Clock) -> None:
        self._orders, self._setting, self._clock = orders, setting, clock
        inbox, self._to = os.pipe()
        self._from, outbox = os.pipe()
        try:
            socket.send_fds(orders, [b"s"], [inbox, outbox])
            self._pid = self._number()  # macOS can lose a descriptor that is closed on its way
        finally:
            os.close(inbox)
            os.close(outbox)
        os.set_blocking(self._to, False)
        self._unsent, self._partial = b"", b""
        self._lines: deque[bytes] = deque()
        self._worked = self._asleep = self._allowed = 0.0
        self._born = self._working()
        self._may_wait = False
        self._allowance: _Allowance | None = None

    def send(self, data: bytes) -> None:
        self._unsent += data
        try:
            self._unsent = self._unsent[os.write(self._to, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""

    def allow(self, seconds: float, may_wait: bool = False) -> None:
        # The clock is first read at the first look, which spares a fast game the cost.
        self._allowed, self._may_wait, self._allowance = seconds, may_wait, None

    def receive(self) -> bytes:
        while not self._lines:
            if self._unsent:
                self.send(b"")
            if not select.select([self._from], [self._to] if self._unsent else [], [], TICK)[0]:
                self._look()
                continue
            data = os.read(self._from, 1 << 16)
            if not data:
                raise Stopped("died")
            *lines, self._partial = (self._partial + data).split(b"\n")
            self._lines += lines
            if len(self._partial) > LONGEST_LINE:
                raise Stopped("garbled")
            if not lines:  # a line that trickles in must not keep the clock from being read
                self._look()
        return self._lines.popleft()

    def spent(self) -> float:
        return self._working() - self._born + self._asleep

    def close(self) -> int:
        try:
            self._orders.sendall(b"e")
            return self._number()
        except OSError as error:
            self._orders.close()  # a late answer must not be taken for the next process's id
            raise SetupError("The process that starts the code has stopped answering.") from error
        finally:
            os.close(self._to)
            os.close(self._from)

    def _number(self) -> int:
        data = self._orders.recv(4)
        if len(data) < 4:
            raise OSError("the zygote has gone")
        return int.from_bytes(data, signed=True)

    def _working(self) -> float:
        try:  # noqa: SIM105 (`suppress` would double the cost)
            self._worked = self._clock.seconds(self._pid)
        except OSError:  # it has ended, so the last reading stands
            pass
        return self._worked

    def _look(self) -> None:
        now, working = time.monotonic(), self._working()
        used = self._allowance = self._allowance or _Allowance(working, working, now)
        if now - used.looked < TICK / 2:
            return
        # Capped, so that time for which the marker itself was stopped or starved counts little.
        passed = min(now - used.looked, 2 * TICK)
        was_waiting, used.is_waiting = used.is_waiting, False
        with suppress(OSError, psutil.Error):  # it is ending, and its pipe will say so
            used.is_waiting = self._clock.is_waiting(self._pid)
            watched = psutil.Process(self._pid)
            memory, threads = watched.memory_info().rss, watched.num_threads()
            if memory > self._setting.memory_mb << 20 or threads > MOST_THREADS:
                raise Stopped("memory")
        if was_waiting and used.is_waiting:  # one look alone may come just after a reply
            asleep = max(0.0, passed - (working - used.worked))
            used.asleep += asleep
            self._asleep += asleep
        used.worked, used.looked, used.passed = working, now, used.passed + passed
        if working - used.began > self._allowed * self._clock.patience:
            raise Stopped("clock")
        if used.asleep > (self._allowed if self._may_wait else self._setting.seconds):
            raise Stopped("idle")
        if used.passed > STARVED * self._allowed:
            # Not a fault of the code's: its mark waits, and the next run tries it again.
            raise UserError("The machine is too busy to run the code. Try again with fewer --jobs.")


@dataclass
class _Allowance:
    """What has been used of one allowance of time, as of the last look."""

    began: float  # on the process's clock, as is `worked`
    worked: float
    looked: float  # on the wall clock
    passed: float = 0.0
    asleep: float = 0.0
    is_waiting: bool = False
