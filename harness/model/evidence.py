"""What a diagnoser is shown of faulty code."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from harness.model.records import Cause, Failure

CHANCE = 1e-4  # a pattern that is less likely than this by luck is taken to be real


class Judged(Protocol):
    """One answer of the student's. Each task has its own kind, with more in it."""

    @property
    def case(self) -> Any: ...

    @property
    def right(self) -> bool: ...

    @property
    def legal(self) -> bool: ...

    @property
    def decisive(self) -> bool:
        """Whether a legal answer could have been wrong."""


D = TypeVar("D", bound=Judged)


@dataclass(frozen=True)
class Evidence(Generic[D]):
    decisions: Sequence[D]  # case by case, in the order run; those of the failure come last
    failure: Failure
    syntax: Sequence[ast.stmt]  # the student's own code that the part uses
    # Whether faults vanish when the code is asked the same thing as its first question.
    stale: bool = False

    @property
    def wrong(self) -> list[D]:
        return [decision for decision in self.decisions if not decision.right]

    def only_when(self, condition: Callable[[D], bool]) -> bool:
        """Whether every fault meets the condition, in too many cases for that to be chance."""
        wrong = self.wrong
        if not wrong or not all(map(condition, wrong)):
            return False
        any_turn = not all(decision.legal for decision in wrong)
        chances = [decision for decision in self.decisions if any_turn or decision.decisive]
        share = sum(map(condition, chances)) / len(chances)
        return bool(share ** len({repr(decision.case) for decision in wrong}) < CHANCE)


Diagnoser = Callable[[Evidence[Any]], Cause | None]


def spread(items: Sequence[D], most: int) -> list[D]:
    """A sample from first to last, since slow code's early games show only its opening moves."""
    count = min(most, len(items))
    return [items[n * len(items) // count] for n in range(count)]
