"""The run of a student's code on its failing case, line by line."""

from dataclasses import dataclass

MOST_RECORDED = 1000  # steps; the run goes on unrecorded
MOST_VARIABLES = 16  # in one step
LONGEST_VALUE = 120  # characters


@dataclass(frozen=True)
class TraceStep:
    """One line that has run, or the start of a call."""

    number: int  # from 1; where these jump, steps have been left out
    file: str
    line: int
    function: str  # empty outside any
    note: str  # such as "returns 3"
    variables: dict[str, str]  # each value as text, after the line
    changed: tuple[str, ...]  # the names of those that are new or different


@dataclass(frozen=True)
class Trace:
    steps: tuple[TraceStep, ...]
    length: int  # of all that was recorded
    start: int = 0  # the place in `steps` to show first
    why: str = ""  # a sentence on why there, unless it is simply the beginning
    goes_on: bool = False  # beyond what was recorded
