"""In the student's process: notes the types of each function's variables and result."""

from collections import Counter
from itertools import islice
from types import FrameType
from typing import Any

from harness.model.samples import RESULTS, merged_by_key, sample
from harness.model.values import Json, encode
from harness.sandbox.recorder import CO_GENERATOR

MOST_LOOKS = 4  # at one function in one case, since later calls seldom show anything new
MOST_VARIABLES = 40


class TypesSeen:
    def __init__(self) -> None:
        self.looks: Counter[str] = Counter()
        self.samples: list[tuple[tuple[str, str], Any]] = []  # by function and variable

    def look(self, frame: FrameType, result: object) -> None:
        code = frame.f_code
        if (function := code.co_name)[0] == "<":  # such as <module>
            return
        is_result = result is not None and not code.co_flags & CO_GENERATOR
        if is_result and self._may_look(call := f"{function}()"):
            self.samples.append(((RESULTS, call), sample(result)))
        if self._may_look(function):
            for name, value in islice(frame.f_locals.items(), MOST_VARIABLES):
                if value is not None and type(name) is str:  # None may only hold a place
                    self.samples.append(((function, name), sample(value)))

    def _may_look(self, at: str) -> bool:
        self.looks[at] += 1
        return self.looks[at] <= MOST_LOOKS

    def sent(self) -> list[Json]:
        return [[*place, encode(kind)] for place, kind in merged_by_key(self.samples).items()]
