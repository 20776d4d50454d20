"""In the student's process: notes the types of a function's variables as it starts and ends."""

from collections import Counter
from itertools import islice
from types import FrameType
from typing import Any

from harness.model.samples import merged_by_key, sample
from harness.model.values import Json, encode

MOST_LOOKS = 4  # at one function in one case, since later calls seldom show anything new
MOST_VARIABLES = 40


class TypesSeen:
    def __init__(self) -> None:
        self.looks: Counter[str] = Counter()
        self.samples: list[tuple[tuple[str, str], Any]] = []  # by function and variable

    def look(self, frame: FrameType) -> None:
        function = frame.f_code.co_name
        if function[0] == "<" or self.looks[function] >= MOST_LOOKS:  # such as <module>
            return
        self.looks[function] += 1
        for name, value in islice(frame.f_locals.items(), MOST_VARIABLES):
            if value is not None and type(name) is str:  # None may only hold a place
                self.samples.append(((function, name), sample(value)))

    def sent(self) -> list[Json]:
        return [[*place, encode(kind)] for place, kind in merged_by_key(self.samples).items()]
