"""In the student's process: notes the types of a function's variables as it starts and ends."""

from itertools import islice
from types import FrameType
from typing import Any

from harness.model.samples import merged, sample
from harness.model.values import Json, encode

MOST_LOOKS = 12  # in one case, since later calls seldom show anything new
MOST_VARIABLES = 40


class TypesSeen:
    def __init__(self) -> None:
        self.looks = 0
        self.samples: dict[tuple[str, str], Any] = {}  # by function and variable

    def look(self, frame: FrameType) -> None:
        if self.looks >= MOST_LOOKS or frame.f_locals is frame.f_globals:
            return
        self.looks += 1
        function = frame.f_code.co_name
        for name, value in islice(frame.f_locals.items(), MOST_VARIABLES):
            if value is not None and type(name) is str:  # None may only hold a place
                kind = sample(value)
                self.samples[function, name] = merged(
                    self.samples.get((function, name), kind), kind
                )

    def sent(self) -> list[Json]:
        return [[*place, encode(kind)] for place, kind in self.samples.items()]
