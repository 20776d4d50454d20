"""Starts processes from a zygote, and watches their time, memory and files."""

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

from harness.model.errors import SetupError
from harness.sandbox.clocks import Clock, best_clock
from harness.sandbox.process import (
    OFF_SHARED_DRIVES,
    SETUP_SECONDS,
    WAYS_FORWARD,
    Launcher,
    boot_command,
    clean_environment,
)
from harness.sandbox.setting import LONGEST_LINE, MOST_FILES, MOST_IN_FILES, UNCONFINED, Setting
from harness.sandbox.stopwatch import TICK, Stopped, Stopwatch
from harness.system.folders import is_over

MOST_THREADS = 128
MOST_WRITTEN = 1 << 30  # bytes by one process, since a removed file takes room while it is open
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
            process.watch.allow(SETUP_SECONDS, may_wait=True)
            process.receive()
        except (OSError, Stopped) as error:
            why = end() or "its process has gone"
            if setting.confinement in UNCONFINED:
                raise SetupError(f"Python could not be started for the code ({why}).") from error
            remedy = OFF_SHARED_DRIVES if setting.stage in why else WAYS_FORWARD
            raise SetupError(f"The sandbox could not start ({why}). {remedy}") from error
        return process

    try:
        yield Launcher(setting, start)
    finally:
        end()


class Forked:
    def __init__(self, orders: socket.socket, setting: Setting, clock: Clock) -> None:
        self._orders, self._setting = orders, setting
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
        self._measured = time.monotonic()
        self.watch = Stopwatch(self._pid, clock, setting.seconds)

    def send(self, data: bytes) -> None:
        self._unsent += data
        try:
            self._unsent = self._unsent[os.write(self._to, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""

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
            self._measure()
        return self._lines.popleft()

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

    def _look(self) -> None:
        self._measure()
        self.watch.look()

    def _measure(self) -> None:
        if (now := time.monotonic()) - self._measured < TICK:
            return
        self._measured = now
        if is_over(self._setting.writable, MOST_IN_FILES, MOST_FILES):
            raise Stopped("disk")
        if self._setting.confinement == "mimic":  # the kit cannot carry a compiled package
            return
        import psutil

        with suppress(OSError, psutil.Error):  # it is ending, and its pipe will say so
            watched = psutil.Process(self._pid)
            memory, threads = watched.memory_info().rss, watched.num_threads()
            if memory > self._setting.memory_mb << 20 or threads > MOST_THREADS:
                raise Stopped("memory")
            if sys.platform == "linux" and watched.io_counters().write_chars > MOST_WRITTEN:
                raise Stopped("disk")
