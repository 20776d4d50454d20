"""Starts unconfined processes with nothing but the standard library, on any system."""

import queue
import subprocess
import threading
import time
from contextlib import suppress
from typing import IO

from harness.sandbox.process import (
    Launcher,
    Stopped,
    boot_command,
    clean_environment,
)
from harness.sandbox.setting import LONGEST_LINE, Setting

PATIENCE = 3  # only the wall clock can be read here, and the machine may be slow or busy


def spawning(setting: Setting) -> Launcher:
    def start() -> Spawned:
        process = Spawned(setting)
        process.allow(60)
        process.receive()
        return process

    return Launcher(setting, start)


class Spawned:
    """Windows cannot wait on a pipe with a time limit, so a thread serves each pipe."""

    def __init__(self, setting: Setting) -> None:
        self._child = subprocess.Popen(
            boot_command("harness.sandbox.child", setting),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=clean_environment(),
        )
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._born = self._deadline = time.monotonic()
        threading.Thread(target=self._read, args=[self._child.stdout], daemon=True).start()
        threading.Thread(target=self._write, args=[self._child.stdin], daemon=True).start()

    def send(self, data: bytes) -> None:
        self._unsent.put(data)

    def allow(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds * PATIENCE

    def receive(self) -> bytes:
        try:
            line = self._lines.get(timeout=max(0.0, self._deadline - time.monotonic()))
        except queue.Empty:
            raise Stopped("clock") from None
        if not line:
            raise Stopped("died")
        return line

    def spent(self) -> float:
        return time.monotonic() - self._born

    def close(self) -> int:
        self._unsent.put(b"")
        self._child.kill()
        return self._child.wait()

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
