"""Holds a student's process to its allowance of time, from outside."""

import time
from contextlib import suppress
from dataclasses import dataclass

from harness.model.errors import UserError
from harness.sandbox.clocks import Clock

TICK = 0.05  # seconds between looks at a silent process
STARVED = 30  # times its allowance, by the wall clock: no machine that is of any use is so busy


class Stopped(Exception):
    """The process sends no more. `why` is the value of a Fault, such as "clock"."""

    def __init__(self, why: str) -> None:
        self.why = why


@dataclass
class _Used:
    """What has been used of one allowance, as of the last look."""

    began: float  # on the process's clock, as is `worked`
    worked: float
    looked: float  # on the wall clock
    passed: float = 0.0
    asleep: float = 0.0
    is_waiting: bool = False


class Stopwatch:
    """Time is the process's own: its processor time, and how long it lay asleep. Waiting for a
    busy machine counts as neither."""

    def __init__(self, pid: int, clock: Clock, most_asleep: float) -> None:
        self._pid, self._clock, self._most_asleep = pid, clock, most_asleep
        self._worked = self._asleep = self._allowed = 0.0
        self._born = self._working()
        self._may_wait = False
        self._used: _Used | None = None

    def allow(self, seconds: float, may_wait: bool = False) -> None:
        """Start a new allowance. With `may_wait`, the process may do nothing for all of it."""
        # The clock is first read at the first look, which spares a fast game the cost.
        self._allowed, self._may_wait, self._used = seconds, may_wait, None

    def spent(self) -> float:
        return self._working() - self._born + self._asleep

    def look(self) -> None:
        """To be called every TICK while the process says nothing. Raises Stopped."""
        now, working = time.monotonic(), self._working()
        used = self._used = self._used or _Used(working, working, now)
        if now - used.looked < TICK / 2:
            return
        # Capped, so that time for which the marker itself was stopped or starved counts little.
        passed = min(now - used.looked, 2 * TICK)
        was_waiting, used.is_waiting = used.is_waiting, False
        with suppress(OSError):  # it is ending, and its pipe will say so
            used.is_waiting = self._clock.is_waiting(self._pid)
        if was_waiting and used.is_waiting:  # one look alone may come just after a reply
            asleep = max(0.0, passed - (working - used.worked))
            used.asleep += asleep
            self._asleep += asleep
        used.worked, used.looked, used.passed = working, now, used.passed + passed
        if working - used.began > self._allowed * self._clock.patience:
            raise Stopped("clock")
        if used.asleep > (self._allowed if self._may_wait else self._most_asleep):
            raise Stopped("idle")
        if used.passed > STARVED * self._allowed:
            # Not a fault of the code's: its mark waits, and the next run tries it again.
            raise UserError("The machine is too busy to run the code. Try again with fewer --jobs.")

    def _working(self) -> float:
        try:  # noqa: SIM105 (`suppress` would double the cost)
            self._worked = self._clock.seconds(self._pid)
        except OSError:  # it has ended, so the last reading stands
            pass
        return self._worked
