"""Starts confined processes from a zygote, and watches their time and memory from outside."""

import os
import select
import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from harness.sandbox.process import (
    Launcher,
    Stopped,
    boot_command,
    clean_environment,
)
from harness.sandbox.setting import LONGEST_LINE, Setting

TICK = 0.05  # seconds between looks at a silent process
MOST_THREADS = 128


class SandboxError(Exception):
    """The sandbox itself failed, before any student code ran."""


@contextmanager
def forking(setting: Setting) -> Iterator[Launcher]:
    if sys.platform == "linux":
        # Otherwise each reply wakes the parent at once, and on one core they trade places for it.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    orders, theirs = socket.socketpair()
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

    def start() -> Forked:
        if zygote.returncode is not None:
            raise SandboxError("the zygote has gone")
        try:
            process = Forked(orders, setting)
            process.allow(60)
            process.receive()
        except (OSError, Stopped, psutil.Error) as error:
            orders.close()
            complaint = zygote.communicate()[1].decode(errors="replace").strip().splitlines()
            raise SandboxError(" ".join(complaint[-1:]) or repr(error)) from error
        return process

    try:
        yield Launcher(setting, start)
    finally:
        orders.close()
        if zygote.returncode is None:
            zygote.communicate()


class Forked:
    """Time is the process's own: its processor time, and how long it lay asleep. Waiting for a
    busy machine counts as neither."""

    def __init__(self, orders: socket.socket, setting: Setting) -> None:
        self._orders, self._setting = orders, setting
        inbox, self._to = os.pipe()
        self._from, outbox = os.pipe()
        try:
            socket.send_fds(orders, [b"s"], [inbox, outbox])
        finally:
            os.close(inbox)
            os.close(outbox)
        os.set_blocking(self._to, False)
        self._watched = psutil.Process(self._number())
        self._unsent, self._partial = b"", b""
        self._lines: deque[bytes] = deque()
        self._asleep = self._allowed = self._asleep_before = 0.0
        self._began: float | None = None

    def send(self, data: bytes) -> None:
        self._unsent += data
        with suppress(BlockingIOError, BrokenPipeError):
            self._unsent = self._unsent[os.write(self._to, self._unsent) :]

    def allow(self, seconds: float) -> None:
        # The clock is first read at the first look, which spares a fast game the cost.
        self._allowed, self._began, self._asleep_before = seconds, None, self._asleep

    def receive(self) -> bytes:
        while not self._lines:
            if self._unsent:
                self.send(b"")
            if not select.select([self._from], [], [], TICK)[0]:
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
        try:
            return self._working() + self._asleep
        except psutil.Error:
            return self._asleep

    def close(self) -> int:
        try:
            self._orders.sendall(b"e")
            return self._number()
        finally:
            os.close(self._to)
            os.close(self._from)

    def _number(self) -> int:
        data = self._orders.recv(4, socket.MSG_WAITALL)
        if len(data) < 4:
            raise OSError("the zygote has gone")
        return int.from_bytes(data, signed=True)

    def _working(self) -> float:
        if sys.platform == "linux":  # the id that clock_getcpuclockid gives; psutil's tick is 10 ms
            with suppress(OSError):
                return time.clock_gettime(~self._watched.pid << 3 | 2)
        times = self._watched.cpu_times()
        return times.user + times.system

    def _look(self) -> None:
        try:
            with self._watched.oneshot():
                working, status = self._working(), self._watched.status()
                memory, threads = self._watched.memory_info().rss, self._watched.num_threads()
        except psutil.Error:
            raise Stopped("died") from None
        if self._began is None:
            self._began = working
        elif working == self._last and status not in (
            psutil.STATUS_RUNNING,
            psutil.STATUS_DISK_SLEEP,
        ):
            self._asleep += TICK
        self._last: float = working
        if memory > self._setting.memory_mb << 20 or threads > MOST_THREADS:
            raise Stopped("memory")
        if working - self._began > self._allowed:
            raise Stopped("clock")
        if self._asleep - self._asleep_before > self._setting.seconds:
            raise Stopped("idle")
