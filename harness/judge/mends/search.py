"""Searches for the fewest, then the most natural, edits that make a file pass its cases.

Every edit to a line that a failing case runs is tried alone. After that, whichever edited version
looks most promising is given a few further edits, again and again. The budget is in steps, so that
the result is the same on any machine and under any load.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from keyword import iskeyword
from typing import Protocol

from harness.judge.mends.leftovers import leftovers
from harness.judge.mends.parsed import COMMON, NEEDED, RARE, Edit
from harness.judge.mends.ranking import all_edits, ranked_edits
from harness.judge.mends.syntax import syntax_edits, syntax_error
from harness.model.runs import Case

MOST_EDITS = 3
# About 8 million steps take a second. Single edits may have more, since a long file needs that,
# and is then seldom mended by two.
BUDGET_FOR_ONE, BUDGET_FOR_MORE = 32_000_000, 24_000_000
MOST_TRIES = 1000  # of a second or third edit
TURN = 10  # tries that a version has, before the most promising is chosen again
# What lowers a version's promise, which starts as the share of cases that it gets right: each edit
# and its oddness, each case that it breaks, each better version that behaves just as it does, and
# each doubling of the tries that it has had.
PER_EDIT, PER_ODDNESS, PER_BROKEN, PER_LOOKALIKE, PER_DOUBLING = 0.1, 0.06, 0.3, 0.15, 0.1
WITNESSES = 3  # failing cases that every edit is tried on
SAMPLE = 12  # cases that rank the edits that help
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
    earlier: tuple[str, ...] = ()  # the text that each edit was made to
    results: Trials = field(default_factory=dict)

    def edited(self, edit: Edit) -> "Version":
        return Version(edit.apply(self.text), (*self.edits, edit), (*self.earlier, self.text))

    @property
    def has_failed(self) -> bool:
        return not all(result.passed for result in self.results.values())


# A version that was tried, and its merit. That is None if it did nothing to help.
Tried = tuple[Version, float | None]


@dataclass(eq=False)
class _Lead:
    """A version that fails, and may be a step towards a mend."""

    merit: float
    further: Iterator[Tried]  # each with one more edit
    tries: int = 0

    @property
    def promise(self) -> float:
        """An edit that works is nearly always among the first few, so this falls as they fail."""
        return self.merit - PER_DOUBLING * math.log2(1 + self.tries / TURN)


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
        self.behaviours: Counter[Hashable] = Counter()
        self.helpful: set[Hashable] = set()  # edits that have helped a version, by `_identity`
        self.original = ""  # the first version that parses
        self.leftovers: Counter[str] = Counter()  # its own

    def mend(self, text: str, most_edits: int, share: float = 1) -> Version | None:
        """`share` is this file's, of the budget."""
        start, original = self.runner.spent, Version(text)
        turn = self._tried(original, start + share * BUDGET_FOR_ONE, is_last=most_edits == 1)
        limit, leads, tries = start + share * BUDGET_FOR_MORE, list[_Lead](), 0
        while True:
            helpful = []
            for version, merit in turn:
                if merit is not None and self._passes(version):
                    return self._shortened(original, version)
                if merit is not None and len(version.edits) < most_edits:
                    helpful.append((merit, version))
            for merit, version in sorted(helpful, key=lambda each: -each[0]):
                further = self._tried(version, limit, len(version.edits) + 1 == most_edits)
                leads.append(_Lead(merit - PER_LOOKALIKE * self._lookalikes(version), further))
            if not leads or tries >= MOST_TRIES or self._is_over(limit):
                return None
            lead = max(leads, key=lambda each: each.promise)
            tries += TURN if lead.tries else 2 * TURN  # listing its edits costs as much
            turn = _take_turn(lead, leads)

    def _is_over(self, limit: float) -> bool:
        return self.runner.spent >= limit or self.refusals >= MOST_REFUSALS

    def _lookalikes(self, version: Version) -> int:
        """How many earlier leads behave just as this one does."""
        behaviour = frozenset((case, result.outcome) for case, result in version.results.items())
        self.behaviours[behaviour] += 1
        return self.behaviours[behaviour] - 1

    def _tried(self, parent: Version, limit: float, is_last: bool) -> Iterator[Tried]:
        """`parent` with each further edit in turn, until `limit` has been spent."""
        run = self.runner.run
        if error := syntax_error(parent.text):
            yield from self._tried_for_syntax(parent, error, limit)
            return
        before = self._survey(parent.text)
        witnesses = _varied(before, passed=False)[:WITNESSES]
        for version in self._versions(parent, self._ranked(parent, before, is_last), limit):
            after, edit = version.results, version.edits[-1]
            # A rare edit is of interest only if it puts the first witness right.
            after |= run(version.text, witnesses, stop=is_last or edit.oddness >= RARE)
            pairs = [(result, before[case]) for case, result in after.items()]
            if is_last:
                helps = not version.has_failed
            elif edit.oddness == NEEDED or any(_is_better(*pair) for pair in pairs):
                after |= run(version.text, [case for case in self.sample if case not in after])
                helps = True
                if not _broken(after, before):
                    self.helpful.add(_identity(edit, parent.text))
            else:
                helps = any(_is_different(*pair) for pair in pairs)
            yield version, self._merit(version, before) if helps else None

    def _tried_for_syntax(
        self, parent: Version, error: SyntaxError, limit: float
    ) -> Iterator[Tried]:
        """Only those that parse, or get further before they fail to."""
        edits = sorted(syntax_edits(parent.text, error), key=lambda edit: edit.oddness)
        for version in self._versions(parent, edits, limit):
            self.runner.spent += STEPS_TO_PARSE * len(version.text)
            if not (left := syntax_error(version.text)):
                version.results.update(self.runner.run(version.text, self.cases[:SAMPLE]))
            if not left or (left.lineno or 0) > (error.lineno or 0):
                yield version, self._merit(version, {})

    def _ranked(self, parent: Version, results: Trials, is_last: bool) -> list[Edit]:
        """An edit that has helped another version comes four times as early."""
        failing = [results[case] for case in _varied(results, passed=False)]
        passing = [each.lines for each in results.values() if each.passed]
        crashed = {each.crash for each in failing[:WITNESSES]} - {0}
        self.runner.spent += STEPS_TO_RANK * len(parent.text)
        edits = ranked_edits(
            parent.text, [each.lines for each in failing], passing, is_last=is_last, crashed=crashed
        )
        places = {
            edit: place / 4 if _identity(edit, parent.text) in self.helpful else place
            for place, edit in enumerate(edits)
        }
        return sorted(edits, key=places.__getitem__)

    def _versions(self, parent: Version, edits: list[Edit], limit: float) -> Iterator[Version]:
        self.seen.add(parent.text)
        for edit in edits:
            if self._is_over(limit):
                return
            # Piling edits on a rare one builds an expression to fit the cases.
            piled = [each.oddness for each in (*parent.edits, edit) if each.line == edit.line]
            if edit.oddness > self.oddest or (len(piled) > 1 and max(piled) >= RARE):
                continue
            if (version := parent.edited(edit)).text not in self.seen:
                self.seen.add(version.text)
                yield version

    def _shortened(self, original: Version, mended: Version) -> Version:
        """Three edits may be a long way round to what two do, or one of them may not be needed."""
        if len(mended.edits) < MOST_EDITS:
            return mended
        pairs = [
            second for first in _towards(original, mended) for second in _towards(first, mended)
        ]
        for version in pairs:
            if any(edit.oddness > self.oddest for edit in version.edits):
                continue
            if version.text == mended.text:
                return version
            version.results.update(self.runner.run(version.text, self.sample, stop=True))
            if self._passes(version):
                return version
        return mended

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
        self.original, self.leftovers = text, leftovers(text, _lines_run(results))
        return results

    def _passes(self, version: Version) -> bool:
        if not version.results or version.has_failed:
            return False
        rest = [case for case in self.cases if case not in version.results]
        results = self.runner.run(version.text, rest, stop=True)
        if not (caught := [case for case, result in results.items() if not result.passed][:1]):
            if self._leaves_useless_code(version) or self._fits_by_chance(version):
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
        if not self.original:
            return False
        lines: set[int] = set()
        for cases in (self.sample, self.cases):
            lines |= _lines_run(self.runner.run(version.text, cases, trace=True))
            if leftovers(version.text, lines, self.original) <= self.leftovers:
                return False
        return True

    def _fits_by_chance(self, version: Version) -> bool:
        """Whether an edit put in a variable, and a far larger value would pass as well."""
        for edit, text in zip(version.edits, version.earlier, strict=True):
            (start, end, new), *others = edit.splices
            if edit.oddness > COMMON and new.isidentifier() and not (others or iskeyword(new)):
                before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
                line, rival = (f"{before}{each}{after}".strip() for each in (new, f"({new} + 99)"))
                results = self.runner.run(version.text.replace(line, rival), self.cases, stop=True)
                if line in version.text and all(each.passed for each in results.values()):
                    return True
        return False

    def _merit(self, version: Version, before: Trials) -> float:
        """An edit that is needed takes nothing away, even if it brings another fault to light."""
        after, count = version.results, max(len(version.results), len(self.sample), 1)
        worth = sum(map(_worth, after.values())) - PER_BROKEN * _broken(after, before)
        if version.edits[-1].oddness == NEEDED:
            worth = max(worth, sum(_worth(before[case]) for case in after.keys() & before))
        return worth / count - sum(PER_EDIT + PER_ODDNESS * edit.oddness for edit in version.edits)


def _take_turn(lead: _Lead, leads: list[_Lead]) -> Iterator[Tried]:
    due = lead.tries + TURN
    for tried in islice(lead.further, TURN):
        lead.tries += 1
        yield tried
    if lead.tries < due:
        leads.remove(lead)


def _towards(version: Version, goal: Version) -> list[Version]:
    """The few with one more edit that differ from `goal` in the fewest lines."""
    wanted = Counter(goal.text.split("\n"))

    def distance(each: Version) -> int:
        lines = Counter(each.text.split("\n"))
        return (lines - wanted).total() + (wanted - lines).total()

    known, now = {*wanted, *version.text.split("\n")}, distance(version)
    nearer: dict[str, Version] = {}
    for edited in map(version.edited, all_edits(version.text)):
        if known.issuperset(edited.text.split("\n")) and distance(edited) < now:
            nearer.setdefault(edited.text, edited)
    return sorted(nearer.values(), key=distance)[:4]


def _broken(after: Trials, before: Trials) -> int:
    return sum(before[case].passed > after[case].passed for case in after.keys() & before)


def _lines_run(results: Trials) -> set[int]:
    return {line for result in results.values() for line in result.lines}


def _identity(edit: Edit, text: str) -> Hashable:
    """Equal for one edit of two versions, unless its own line differs between them."""
    return tuple(
        (text[text.rfind("\n", 0, start) + 1 : end], new) for start, end, new in edit.splices
    )


def _worth(result: Trial) -> float:
    """A wrong answer is nearer to a right one than a crash is."""
    return 1 if result.passed else 0 if result.stopped else 0.3


def _is_better(after: Trial, before: Trial) -> bool:
    has_moved = (after.outcome, after.crash) != (before.outcome, before.crash)
    further = before.stopped and has_moved and after.steps >= before.steps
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
