"""The ways in which a student's code can go wrong, as data, and how each is put into words."""

import builtins
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any

LONGEST_TEXT = 10_000


class Fault(StrEnum):
    MEMORY = "memory"
    DISK = "disk"  # its files took too much room
    STEPS = "steps"  # it passed the cap on steps
    CLOCK = "clock"  # it passed the limit on time
    IDLE = "idle"  # it waited for something that never came
    ASLEEP = "asleep"
    ERROR = "error"  # it raised an exception
    DIED = "died"  # its process ended
    GARBLED = "garbled"  # its process sent something that is no reply
    FOUL = "foul"  # it broke one of the assignment's own rules
    ILLEGAL_MOVE = "illegal-move"
    POOR_MOVE = "poor-move"
    WRONG_ANSWER = "wrong-answer"
    FORBIDDEN = "forbidden"


VERDICTS = {
    **dict.fromkeys((Fault.MEMORY, Fault.DISK), "memory"),
    **dict.fromkeys((Fault.STEPS, Fault.CLOCK, Fault.IDLE, Fault.ASLEEP), "timeout"),
    **dict.fromkeys((Fault.ERROR, Fault.DIED, Fault.GARBLED), "crash"),
    **dict.fromkeys((Fault.FOUL, Fault.ILLEGAL_MOVE), "illegal-move"),
    Fault.POOR_MOVE: "suboptimal",
    Fault.WRONG_ANSWER: "wrong-answer",
    Fault.FORBIDDEN: "forbidden",
}
LIMITS = ("timeout", "memory")  # the verdicts of code that met one
TOO_COSTLY = frozenset({Fault.STEPS, Fault.CLOCK, Fault.MEMORY, Fault.DISK})  # as right code can be
FATAL = TOO_COSTLY | {Fault.IDLE, Fault.ASLEEP, Fault.DIED, Fault.GARBLED}  # these end a batch


@dataclass(frozen=True)
class Error:
    """An exception that the code raised, or a rule that it broke."""

    name: str = ""  # of the exception's class, or a Foul's label
    message: str = ""
    traceback: str = ""  # the student's own frames only
    file: str = ""  # the innermost of those
    line: int = 0
    column: int = 0  # of a syntax error, from 1

    def __str__(self) -> str:
        name = "NameError" if self.name == MissingName.__name__ else self.name
        return f"{name}: {self.message}" if self.message else name


_FIELDS = vars(Error())
_TYPES = [*map(type, _FIELDS.values())]


def read_error(fields: object, hidden: bool = False) -> Error:
    """An Error from a student's process. Raises ValueError if it is malformed.

    With `hidden`, all that could carry a hidden test's text is dropped.
    """
    values: list[Any] = [*map(fields.get, _FIELDS)] if isinstance(fields, dict) else []
    if [*map(type, values)] != _TYPES:
        raise ValueError("not an error")
    error = _tidied(*[each[:LONGEST_TEXT] if type(each) is str else each for each in values])
    if not hidden:
        return error
    is_known = isinstance(getattr(builtins, error.name, None), type)
    return Error(error.name if is_known else "an exception")


@lru_cache(maxsize=256)  # faulty code raises the same error again and again
def _tidied(*values: Any) -> Error:
    error = Error(*map(_legible, values))
    return replace(error, name=error.name[:100])


def _legible(value: Any) -> Any:
    if type(value) is str:
        return value.encode("utf-8", "replace").decode()
    return min(max(0, value), 10**9)


class Foul(Exception):
    """Raised by an assignment's own code, beside the student's, when that breaks a rule.

    The message is shown to the student. The label lets a diagnoser tell one foul from another.
    """

    def __init__(self, message: str, label: str = "") -> None:
        super().__init__(message)
        self.label = label


class MissingName(Exception):
    """The student's file does not define something that the task calls."""


class StepLimit(BaseException):
    """Raised into code that has passed its cap on steps."""


def say_fault(fault: Fault, error: Error, cap: int, seconds: float, memory_mb: int) -> str:
    """For the faults that any task can have."""
    if fault is Fault.ERROR and error.name == "EOFError":
        return "Your code waited for input(), and there was nothing to read."
    if fault is Fault.ERROR and error.name == "SystemExit":
        return "Your code called exit(), which ends the whole program."
    if fault is Fault.STEPS and error.name == "EOFError":
        return "Your code kept on asking for input after it had read it all, and never finished."
    raised = f"Your code raised {str(error).rstrip('.')}"
    return {
        Fault.FOUL: error.message,
        Fault.ERROR: raised if raised.endswith(("?", "!")) else f"{raised}.",
        Fault.STEPS: f"Your code had not finished after {cap:,} steps.",
        Fault.CLOCK: "Your code was still working when its time ran out.",
        Fault.IDLE: f"Your code did nothing for {seconds:g} seconds, waiting for something.",
        Fault.ASLEEP: f"Your code slept for more than {seconds:g} seconds.",
        Fault.MEMORY: f"Your code needed more than {memory_mb} MB of memory.",
        Fault.DISK: "Your code printed or wrote more than there is room for.",
        Fault.DIED: f"Your code ended the whole program ({error.message}).",
    }.get(fault, "Your code wrote to the marker's own channel, in place of answering.")
