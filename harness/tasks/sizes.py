"""Tasks whose cases come in sizes, and the sizes at which a generator is asked for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from harness.model.errors import AuthorError
from harness.model.task import STAFF, Task

RISE = 1.4  # slow enough that exponential code is seen to bend before it is stopped
FEWEST_RUNGS = 4  # sizes on the ladder, for growth to be measured
CASES_PER_RUNG = 3  # since one may be cheap by luck


@dataclass(frozen=True, kw_only=True)
class SizedTask(Task):
    size: int = 12  # the largest that is marked
    growth_sizes: Sequence[int] = field(default=(), metadata=STAFF)
    growth_cases: Any = field(default=None, metadata=STAFF)  # a generator of costly cases

    def __post_init__(self) -> None:
        super().__post_init__()
        if type(self.size) is not int or self.size < 0:
            raise AuthorError(f"`size` is {self.size!r:.60}. Give a whole number.")
        sizes = self.growth_sizes
        whole = all(type(each) is int and each > 0 for each in sizes)
        if sizes and (
            not whole or len(sizes) < FEWEST_RUNGS or any(a >= b for a, b in pairwise(sizes))
        ):
            raise AuthorError(
                f"`growth_sizes` is {sizes!r:.80}. Give four or more rising whole numbers, or "
                "leave it out."
            )

    def ladder_sizes(self, at_least: int = 0) -> Sequence[int]:
        """Those at which growth is measured. They go well past the size that is marked."""
        top = max(at_least, 2.5 * self.size)
        return self.growth_sizes or rising(min(4, max(1, self.size)), top)


def rising(first: int, last: float) -> list[int]:
    """From `first` until `last` is reached, and at least six."""
    sizes = [first]
    while sizes[-1] < last or len(sizes) < 6:
        sizes.append(max(sizes[-1] + 1, round(RISE * sizes[-1])))
    return sizes
