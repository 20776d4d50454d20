"""Searches for the fewest, then the most natural, edits that make a file pass its cases.

Every edit to a line that a failing case runs is tried alone. Those that help most are then tried
with a second edit, and the best pairs with a third. The budget is in steps, so that the result is
the same on any machine and under any load.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol

from harness.judge.mends.leftovers import leftovers
from harness.judge.mends.parsed import COMMON, NEEDED, RARE, Edit
from harness.judge.mends.ranking import MOST_LISTED, ranked_edits
from harness.judge.mends.syntax import syntax_edits, syntax_error
from harness.model.runs import Case

MOST_EDITS = 3
# What may have been spent by the end of each round; about 8 million steps take a second. Single
# edits may have it all, since a long file needs that, and is then seldom mended by two.
BUDGETS = (32_000_000, 16_000_000, 24_000_000)
WIDTHS = (1, 16, 6)  # how many versions each round edits
# In real attempts, a second or third edit that works is nearly always a likely edit of a version
# that was among the most helpful. So a round tries this many on each of its first few.
TRIES = ((MOST_LISTED,), (300, 150, 150, 100, 60, 60, 40), (130, 80, 80, 60, 60, 60))
GLANCE = 15  # tries, on each of the others
LEAST_MERIT = (0, 0.3, 0.45)  # for each round; a version with less gets only a glance too
AFTER_COMMON_EDIT = 130  # tries, however little it helped, since two slips can hide each other
WITNESSES = 3  # failing cases that every edit is tried on
SAMPLE = 16  # cases that rank the edits that help
MOST_REFUSALS = 4  # since confirming a mend costs as much as marking the part again
STEPS_TO_PARSE, STEPS_TO_RANK = 4, 150  # for each character, as the steps that take as long


@dataclass(frozen=True)
class Trial:
    """What one version of the file did on one case."""

    passed: bool
    steps: int
    stopped: bool = False  # it raised an error or met a limit
    outcome: Hashable = None  # equal where two versions went wrong in the same way
    lines: frozenset[int] = frozenset()  # those of the file that ran, if they were asked for
    crash: int = 0  # the line of the file that raised an error


Trials = dict[Case, Trial]


class Runner(Protocol):
    spent: int  # steps, and other work counted as the steps that take as long

    def run(
        self, text: str, cases: Sequence[Case], *, stop: bool = False, trace: bool = False
    ) -> Trials:
        """Run the cases in order. It ends early at a limit, or with `stop` soon after any fault."""


@dataclass(frozen=True)
class Version:
    text: str
    edits: tuple[Edit, ...] = ()
    results: Trials = field(default_factory=dict)

    @property
    def has_failed(self) -> bool:
        return not all(result.passed for result in self.results.values())


# Has the last word on a version that passes every case. None accepts it; a refusal gives any
# further cases that it was seen to fail.
Objections = Callable[[Version], Sequence[Case] | None]


class Search:
    """`cases` are cheapest first. No edit may be odder than `oddest`."""

    def __init__(
        self, runner: Runner, cases: Sequence[Case], objections: Objections, oddest: float
    ) -> None:
        self.runner, self.objections, self.oddest = runner, objections, oddest
        self.cases = list(cases)  # one that has caught a version out moves to the front
        self.sample: list[Case] = []
        self.seen: set[str] = set()
        self.refusals = 0
        self.leftovers: Counter[str] | None = None  # in the first version that parses

    def mend(self, text: str, most_edits: int, share: float = 1) -> Version | None:
        """`share` is this file's, of the budget."""
        parents, start = [(1.0, Version(text))], self.runner.spent
        for depth in range(most_edits):
            helpful: list[tuple[float, Version]] = []
            is_last = depth + 1 == most_edits
            for index, (merit, parent) in enumerate(parents):
                tries = _tries(parent, index, merit)
                # No one version may take more than a quarter of what is left for the others.
                left = start + share * BUDGETS[depth] - self.runner.spent
                limit = self.runner.spent + left / min(4, len(parents) - index)
                for version, before in (
                    self._tried(parent, tries, limit, is_last) if left > 0 else ()
                ):
                    if version.results and not version.has_failed and self._passes(version):
                        return version
                    helpful.append((self._merit(version, before), version))
            parents = [] if is_last else _most_helpful(helpful)[: WIDTHS[depth + 1]]
        return None

    def _tried(
        self, parent: Version, tries: int, limit: float, is_last: bool
    ) -> Iterator[tuple[Version, Trials]]:
        """Each edit of `parent` that passes or may lead on, with what `parent` itself did."""
        run = self.runner.run
        if error := syntax_error(parent.text):
            edits = sorted(syntax_edits(parent.text, error), key=lambda edit: edit.oddness)
            for version in self._versions(parent, edits, limit):
                self.runner.spent += STEPS_TO_PARSE * len(version.text)
                if not (left := syntax_error(version.text)):
                    version.results.update(run(version.text, self.cases[:SAMPLE]))
                if not left or (left.lineno or 0) > (error.lineno or 0):
                    yield version, {}
            return
        before = self._survey(parent.text)
        witnesses = _varied(before, passed=False)[:WITNESSES]
        failing, passing = (
            [each.lines for each in before.values() if each.passed == passed]
            for passed in (False, True)
        )
        self.runner.spent += STEPS_TO_RANK * len(parent.text)
        crashed = {before[case].crash for case in witnesses} - {0}
        edits = ranked_edits(parent.text, failing, passing, is_last=is_last, crashed=crashed)
        for version in islice(self._versions(parent, edits, limit), tries):
            after = version.results
            after |= run(version.text, witnesses, stop=is_last)
            pairs = [(result, before[case]) for case, result in after.items()]
            if is_last:
                if not version.has_failed:
                    yield version, before
            elif version.edits[-1].oddness == NEEDED or any(_is_better(*pair) for pair in pairs):
                after |= run(version.text, [case for case in self.sample if case not in after])
                yield version, before
            elif any(_is_different(*pair) for pair in pairs):
                yield version, before

    def _versions(self, parent: Version, edits: list[Edit], limit: float) -> Iterator[Version]:
        self.seen.add(parent.text)
        for edit in edits:
            if self.runner.spent >= limit or self.refusals >= MOST_REFUSALS:
                return
            # Piling edits on a rare one builds an expression to fit the cases.
            piled = [each.oddness for each in (*parent.edits, edit) if each.line == edit.line]
            if edit.oddness > self.oddest or (len(piled) > 1 and max(piled) >= RARE):
                continue
            if (text := edit.apply(parent.text)) not in self.seen:
                self.seen.add(text)
                yield Version(text, (*parent.edits, edit))

    def _survey(self, text: str) -> Trials:
        """Which lines each case runs. The first survey also chooses the sample."""
        if self.sample:
            return self.runner.run(text, self.sample, trace=True)
        results: Trials = {}
        for start in range(0, len(self.cases), 2 * SAMPLE):  # dear cases only if they are needed
            results |= self.runner.run(text, self.cases[start : start + 2 * SAMPLE], trace=True)
            if len(failing := _varied(results, passed=False)) >= WITNESSES:
                break
        failing, passing = _varied(results, passed=False), _varied(results, passed=True)
        chosen = [*failing[: max(SAMPLE // 2, SAMPLE - len(passing))], *passing, *self.cases]
        self.sample = sorted([*dict.fromkeys(chosen)][:SAMPLE], key=self.cases.index)
        self.leftovers = leftovers(text, _lines_run(results))
        return results

    def _passes(self, version: Version) -> bool:
        rest = [case for case in self.cases if case not in version.results]
        results = self.runner.run(version.text, rest, stop=True)
        if not (caught := [case for case, result in results.items() if not result.passed][:1]):
            if self._leaves_useless_code(version):
                return False
            if (objections := self.objections(version)) is None:
                return True
            self.refusals += 1
            caught = list(objections[:1])
        for case in caught:
            version.results[case] = results.get(case, Trial(False, 0))
            self.cases = [case, *(each for each in self.cases if each is not case)]
            if self.sample and case not in self.sample:
                self.sample.append(case)
        return False

    def _leaves_useless_code(self, version: Version) -> bool:
        """A line that the sample does not run may yet be run by another case."""
        if self.leftovers is None:
            return False
        lines: set[int] = set()
        for cases in (self.sample, self.cases):
            lines |= _lines_run(self.runner.run(version.text, cases, trace=True))
            if leftovers(version.text, lines) <= self.leftovers:
                return False
        return True

    def _merit(self, version: Version, before: Trials) -> float:
        """Breaking a case that passed counts double, since a step towards a mend seldom does."""
        after = version.results
        worth = sum(map(_worth, after.values()))
        broken = sum(before[case].passed > after[case].passed for case in after.keys() & before)
        oddness = sum(edit.oddness for edit in version.edits)
        return (worth - broken) / max(len(after), len(self.sample), 1) - 0.03 * oddness


def _lines_run(results: Trials) -> set[int]:
    return {line for result in results.values() for line in result.lines}


def _tries(version: Version, rank: int, merit: float) -> int:
    depth = len(version.edits)
    is_promising = rank == 0 or (rank < len(TRIES[depth]) and merit >= LEAST_MERIT[depth])
    tries = TRIES[depth][rank] if is_promising else GLANCE
    is_common = depth == 1 and version.edits[0].oddness <= COMMON
    return max(tries, AFTER_COMMON_EDIT) if is_common else tries


def _worth(result: Trial) -> float:
    """A wrong answer is nearer to a right one than a crash is."""
    return 1 if result.passed else 0 if result.stopped else 0.3


def _is_better(after: Trial, before: Trial) -> bool:
    further = before.stopped and after.outcome != before.outcome and after.steps >= before.steps
    return _worth(after) > _worth(before) or further


def _is_different(after: Trial, before: Trial) -> bool:
    """Two slips can hide each other, so that mending one only changes the wrong answer."""
    return not after.stopped and after.outcome != before.outcome


def _varied(results: Trials, *, passed: bool) -> list[Case]:
    """The cases that passed, or that failed, led by the first to take each path."""
    paths: Counter[Hashable] = Counter()
    turn = {}
    for case, result in results.items():
        if result.passed == passed:
            turn[case] = paths[path := (result.lines, result.stopped)]
            paths[path] += 1
    # Neighbours are much alike, so every fourth on a path comes before the rest.
    return sorted(turn, key=lambda case: (turn[case] % 4 > 0, turn[case]))


def _most_helpful(helpful: list[tuple[float, Version]]) -> list[tuple[float, Version]]:
    """Best first, but each loses merit for every better one that behaves just as it does."""
    behaviours: Counter[Hashable] = Counter()
    ranked = []
    for merit, version in sorted(helpful, key=lambda each: -each[0]):
        behaviour = frozenset((case, result.outcome) for case, result in version.results.items())
        ranked.append((merit - 0.15 * behaviours[behaviour], merit, version))
        behaviours[behaviour] += 1
    return [(merit, version) for _, merit, version in sorted(ranked, key=lambda each: -each[0])]
