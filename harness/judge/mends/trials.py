"""What a version of a file did on its cases, and whether that is progress."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from harness.model.faults import Error
from harness.model.runs import NO_ERROR, Case, Due, has_empty

WRONG, NEAR = 0.3, 0.6  # the worth of any wrong answer, and the most that being near adds
# Progress is in bits, each of which doubles the chance that an edit is part of a mend.
ALL_PUT_RIGHT, HARMLESS, HARMFUL = 3, 0.7, -1.5
GETS_PAST, DODGES = 1, -2  # a crash, by going on beyond it or by doing less


@dataclass(slots=True)
class Trial:
    """What one version of the file did on one case."""

    passed: bool
    steps: int
    stopped: bool = False  # it raised an error or met a limit
    outcome: Hashable = None  # equal where two versions went wrong in the same way
    lines: frozenset[int] = frozenset()  # those of the file that ran, if they were asked for
    crash: int = 0  # the line of the file that raised an error
    error: Error = NO_ERROR
    nearness: float = 0  # of a wrong answer to the right one, from 0 to 1
    due: str = ""  # the right answer, if the case holds one
    # These two come only if types were asked for.
    types: Mapping[tuple[str, str], Any] = field(default_factory=dict)  # as in Reply
    call: Due | None = None

    @property
    def worth(self) -> float:
        """A wrong answer is nearer to a right one than a crash is."""
        return 1 if self.passed else 0 if self.stopped else WRONG + NEAR * self.nearness

    def is_better_than(self, before: "Trial") -> bool:
        is_later = (self.steps, self.crash) > (before.steps, before.crash)
        gets_further = bool(before.crash and self.crash) and self.outcome != before.outcome
        return self.worth > before.worth or (gets_further and is_later)

    def differs_from(self, before: "Trial") -> bool:
        """Two slips can hide each other, so that mending one only changes what goes wrong."""
        is_as_far = self.crash >= before.crash > 0 and self.error.name != "AttributeError"
        return self.outcome != before.outcome and (is_as_far or not self.stopped)

    def is_spoilt_since(self, before: "Trial") -> bool:
        """Whether it has begun to fail, or to meet a limit."""
        now, then = (each.stopped and not each.crash for each in (self, before))
        return before.passed > self.passed or now > then


Trials = dict[Case, Trial]


def progress(after: Trials, before: Trials, deletes: bool) -> float:
    """What an edit did for the cases. One that was not run again is taken to be as it was."""
    pairs = [(after.get(case, old), old) for case, old in before.items()]
    room = sum(1 - old.worth for _, old in pairs) or 1
    gain = ALL_PUT_RIGHT * max(-1, sum(new.worth - old.worth for new, old in pairs) / room)
    crashes = [(new, old) for new, old in pairs if old.crash and not new.passed]
    if any(new.steps < old.steps for new, old in crashes):
        gain += DODGES
    elif crashes and not deletes and all(new.crash != old.crash for new, old in crashes):
        gain += GETS_PAST
    if any(new.is_spoilt_since(old) for new, old in pairs):
        return gain + HARMFUL
    if any(new.passed > old.passed for new, old in pairs):
        return gain + HARMLESS
    return min(0, gain) if deletes else gain  # any line that crashes can be deleted


def varied(results: Trials, most: int, *, passed: bool) -> list[Case]:
    """Cases that passed, or that failed, each as unlike those before it as can be."""
    traits = {
        case: ((each.lines, each.stopped), case.size, each.due)
        for case, each in results.items()
        if each.passed == passed
    }
    taken: Counter[Hashable] = Counter()
    found: list[Case] = []
    while traits and len(found) < most:
        found.append(min(traits, key=lambda case: sum(taken[each] for each in traits[case])))
        taken.update(traits.pop(found[-1]))
    return found


def without_empty_input(results: Trials) -> Trials:
    """Without the cases that fail on an empty argument, unless every case has one."""
    calls = {case: each.call for case, each in results.items() if each.call}
    empty = {case for case, call in calls.items() if has_empty(call.arguments)}
    if len(empty) == len(calls):
        return results
    return {case: each for case, each in results.items() if each.passed or case not in empty}


def any_failed(results: Trials) -> bool:
    return not all(each.passed for each in results.values())


def lines_run(results: Trials) -> set[int]:
    return {line for result in results.values() for line in result.lines}


def lines_in(text: str, results: Trials) -> set[str]:
    """The text of those that ran."""
    ran = lines_run(results)
    return {line.strip() for number, line in enumerate(text.split("\n"), 1) if number in ran}
