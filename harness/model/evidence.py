"""What a diagnoser is shown of faulty code."""

import ast
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import prod
from statistics import fmean
from types import UnionType
from typing import Any, Generic, Protocol, TypeVar

from harness.model.groups import grouped
from harness.model.records import Cause, Failure, Mend

CHANCE = 1e-4  # a pattern that is less likely than this by luck is taken to be real
TOKEN = re.compile(r"\w+|[-+*/%<>=!&|^]+|\S")  # a word or number, an operator, or any other sign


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
T = TypeVar("T")


@dataclass(frozen=True)
class Evidence(Generic[D]):
    decisions: Sequence[D]  # case by case, in the order run; those of the failure come last
    failure: Failure
    syntax: Sequence[ast.stmt]  # the student's own code that the part uses
    # Whether faults vanish when the code is asked the same thing as its first question.
    stale: bool = False
    shown: D | None = None  # the wrong answer that the student's page shows
    mend: Mend | None = None  # the change that the page shows beside the cause

    @property
    def wrong(self) -> list[D]:
        return [decision for decision in self.decisions if not decision.right]

    def has(self, kind: type[ast.AST] | UnionType) -> bool:
        """Whether the code holds syntax of that kind, such as `ast.While`."""
        return any(isinstance(node, kind) for top in self.syntax for node in ast.walk(top))

    def mend_replaces(self, old: str, new: str) -> bool:
        """Whether all that the mend does is to put `new` for `old`: each a name or an operator."""
        lines = self.mend.diff.splitlines()[2:] if self.mend else []
        before, after = (
            TOKEN.findall("\n".join(line[1:] for line in lines if line.startswith(sign)))
            for sign in "-+"
        )
        changed = {pair for pair in zip_longest(before, after) if pair[0] != pair[1]}
        return changed == {(old, new)}

    def only_when(
        self, condition: Callable[[D], bool], among: Callable[[D], Hashable] = lambda _: None
    ) -> bool:
        """Whether every fault meets the condition, in too many cases for that to be chance.

        Each fault is compared only with answers for which `among` gives the same, such as a size.
        That keeps a condition from being blamed because it is common where the faults are.
        """
        wrong = self.wrong
        if not wrong or not all(map(condition, wrong)):
            return False
        any_turn = not all(decision.legal for decision in wrong)
        tried = (each for each in self.decisions if any_turn or each.decisive)
        met = grouped((among(each), condition(each)) for each in tried)
        shares = {group: fmean(answers) for group, answers in met.items()}
        # The faults of one case may not be independent, so only its least likely one counts.
        chances: dict[str, float] = {}
        for decision in wrong:
            case = repr(decision.case)
            chances[case] = min(chances.get(case, 1), shares[among(decision)])
        return prod(chances.values()) < CHANCE


Diagnoser = Callable[[Evidence[Any]], Cause | None]


def spread(items: Sequence[T], most: int) -> list[T]:
    """Up to `most` of the items, evenly spaced."""
    count = min(most, len(items))
    return [items[n * len(items) // count] for n in range(count)]
