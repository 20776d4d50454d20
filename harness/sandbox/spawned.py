"""Starts unconfined processes with nothing but the standard library, on any system."""

import queue
import subprocess
import threading
from contextlib import suppress
from typing import IO

from harness.model.errors import SetupError
from harness.sandbox.clocks import best_clock
from harness.sandbox.process import SETUP_SECONDS, Launcher, boot_command, clean_environment
from harness.sandbox.setting import LONGEST_LINE, Setting
from harness.sandbox.stopwatch import TICK, Stopped, Stopwatch


def spawning(setting: Setting) -> Launcher:
    def start() -> Spawned:
        process, printed = Spawned(setting), b"it said nothing"
        process.watch.allow(SETUP_SECONDS, may_wait=True)
        try:
            while b'"ready"' not in (line := process.receive()):
                printed = line
        except Stopped:
            process.close()
            why = printed.decode(errors="replace").strip()
            raise SetupError(f"Python could not be started for the code ({why}).") from None
        return process

    return Launcher(setting, start)


class Spawned:
    """Windows cannot wait on a pipe with a time limit, so a thread serves each pipe."""

    def __init__(self, setting: Setting) -> None:
        self._child = subprocess.Popen(
            boot_command("harness.sandbox.child", setting),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,  # which the child closes once it has started
            env=clean_environment(),
        )
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.watch = Stopwatch(self._child.pid, best_clock(), setting.seconds)
        threading.Thread(target=self._read, args=[self._child.stdout], daemon=True).start()
        threading.Thread(target=self._write, args=[self._child.stdin], daemon=True).start()

    def send(self, data: bytes) -> None:
        self._unsent.put(data)

    def receive(self) -> bytes:
        while True:
            try:
                line = self._lines.get(timeout=TICK)
            except queue.Empty:
                self.watch.look()
                continue
            if not line:
                raise Stopped("died")
            return line

    def close(self) -> int:
        self._unsent.put(b"")
        self._child.kill()
        try:
            return self._child.wait(SETUP_SECONDS)
        except subprocess.TimeoutExpired:
            raise SetupError(f"Process {self._child.pid} could not be ended.") from None

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(LONGEST_LINE):
                self._lines.put(line)
        self._lines.put(b"")

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := self._unsent.get():
                pipe.write(data)
                pipe.flush()
