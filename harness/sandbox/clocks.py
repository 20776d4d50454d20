"""Reads from the kernel how long another process has worked, and whether it is waiting.

psutil cannot say either on macOS: it calls a sleeping process running, and its x86-64 builds
report a 42nd of the processor time on Apple's own processors.
"""

import functools
import math
import os
import struct
import time
from contextlib import suppress
from typing import Protocol

WALL_PATIENCE = 3.0  # where only the wall clock can be read, the machine may be slow or busy


class Clock(Protocol):
    """Either method may raise OSError for a process that has ended."""

    name: str
    patience: float  # what allowances are multiplied by

    def seconds(self, pid: int) -> float: ...

    def is_waiting(self, pid: int) -> bool:
        """Whether every thread waits of its own accord, and none for a processor."""


class LinuxClock:
    name, patience = "processor time, from Linux", 1.0

    def seconds(self, pid: int) -> float:
        return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid gives

    def is_waiting(self, pid: int) -> bool:
        for thread in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{thread}/stat", "rb") as file:
                if file.read().rpartition(b")")[2].split()[0] in (b"R", b"D"):  # D: for the disk
                    return False
        return True


class MacClock:
    name, patience = "processor time, from macOS", 1.0
    PROC_PIDTASKINFO = 4
    # Of struct proc_taskinfo: pti_total_user, pti_total_system and pti_numrunning.
    TASK_INFO = struct.Struct("=16xQQ56xi4x")

    def __init__(self) -> None:
        import ctypes  # some builds of Python lack it, and the kit must run on those

        self._buffer, self._zero = ctypes.create_string_buffer, ctypes.c_uint64(0)
        self._system = ctypes.CDLL("/usr/lib/libSystem.B.dylib")
        # Under Rosetta, mach_timebase_info does not describe the kernel's ticks. This does.
        rate, size, zero = ctypes.c_uint64(), ctypes.c_size_t(8), ctypes.c_size_t(0)
        pointers = ctypes.pointer(rate), ctypes.pointer(size)
        if self._system.sysctlbyname(b"hw.tbfrequency", *pointers, None, zero) or not rate.value:
            raise OSError("the rate of ticks is not known")
        self._ticks_per_second = rate.value

    def seconds(self, pid: int) -> float:
        user, system, _ = self._task(pid)
        return (user + system) / self._ticks_per_second

    def is_waiting(self, pid: int) -> bool:
        return self._task(pid)[2] == 0

    def _task(self, pid: int) -> tuple[int, ...]:
        info, zero = self._buffer(self.TASK_INFO.size), self._zero
        if self._system.proc_pidinfo(pid, self.PROC_PIDTASKINFO, zero, info, len(info)) < len(info):
            raise ProcessLookupError(pid)
        return self.TASK_INFO.unpack(info.raw)


class WallClock:
    name, patience = "the wall clock, so a busy machine can change marks", WALL_PATIENCE

    def seconds(self, pid: int) -> float:
        return time.perf_counter()

    def is_waiting(self, pid: int) -> bool:
        return False


@functools.cache
def best_clock() -> Clock:
    """The first that is right about this very process, whose time Python can also tell."""
    for kind in (LinuxClock, MacClock):
        with suppress(OSError, AttributeError, ImportError):  # it is for another system
            clock, pid = kind(), os.getpid()
            # Some kernels count in ticks of 10 ms.
            agrees = math.isclose(
                clock.seconds(pid), time.process_time(), rel_tol=0.2, abs_tol=0.03
            )
            if agrees and not clock.is_waiting(pid):
                return clock
    return WallClock()
