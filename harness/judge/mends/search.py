"""Searches for the fewest, then the most natural, edits that make a file pass its cases.

Every edit that a failing case could feel is tried alone. After that, whichever edited version
looks most promising is given a few further edits, again and again. The budget is in steps, so that
the result is the same on any machine and under any load.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from keyword import iskeyword
from typing import Protocol

from harness.judge.mends.edits import leaning
from harness.judge.mends.leftovers import leftovers
from harness.judge.mends.parsed import COMMON, NEEDED, RARE, Edit
from harness.judge.mends.ranking import ranked_edits
from harness.judge.mends.syntax import syntax_edits, syntax_error
from harness.judge.mends.trials import (
    Trial,
    Trials,
    any_failed,
    lines_run,
    varied,
    without_empty_input,
)
from harness.judge.mends.versions import Version, shorter_ways
from harness.model.runs import Case

# An empty input is often a fault of its own, so it is left until last and may have an edit more.
USUAL_EDITS, MOST_EDITS = 3, 4
# About 8 million steps take a second. Single edits may have more, since a long file needs that,
# and is then seldom mended by two.
BUDGET_FOR_ONE, BUDGET_FOR_MORE = 32_000_000, 24_000_000
# To be edited further, a version needs this promise, and one bit more for every so many tries.
LEAST_PROMISE, TRIES_PER_BIT = -5, 300
TURN = 15  # tries that a version has, before the most promising is chosen again
TRIES_TO_SAMPLE, TRIES_TO_RANK = 2, 10  # the tries that take as long
# A version's promise is in bits, as progress is. It falls for each edit, each degree of oddness,
# each word that is cut, and each doubling of the edits of that kind which might have been made.
PER_EDIT, PER_ODDNESS, PER_WORD_CUT, PER_RIVALS = 1, 0.5, 0.2, 0.3
FOR_LATER, FOR_LEAD = 1.5, 0.7  # bits of leaning: in ordering further edits, and in promise
SWITCHES_OFF = 3  # bits, for an edit that gets rid of a fault by keeping a line from running
PER_TWINS = 1.5  # bits, for each doubling of the versions that give the very same answers
WITNESSES = 3  # failing cases that every edit is tried on
SAMPLE = 10  # cases that rank the edits that help
CHEAP_SURVEY = 3000  # steps, within which the sample is chosen from all the cases
MOST_REFUSALS = 4  # since confirming a mend costs as much as marking the part again
STEPS_TO_PARSE, STEPS_TO_RANK = 4, 150  # for each character, as the steps that take as long


class Runner(Protocol):
    spent: int  # steps, and other work counted as the steps that take as long

    def run(self, text: str, cases: Sequence[Case], *, stop: bool = False) -> Trials:
        """Run the cases in order. It ends early at a limit, or with `stop` soon after any fault."""

    def trace(self, text: str, cases: Sequence[Case], *, typed: bool = False) -> Trials:
        """Likewise, with the lines that ran, and if `typed` with the variables' types."""


@dataclass(frozen=True)
class Hints:
    """What other parts have shown, since this one may call their functions."""

    right: Collection[str] = ()  # functions that they passed with, which are left alone
    edits: Collection[Hashable] = ()  # that mended them, by identity


Tried = Iterator[tuple[Version, bool]]  # each with whether it may be a step towards a mend


@dataclass(eq=False)
class _Lead:
    """A version that fails, and may be a step towards a mend."""

    version: Version
    merit: float
    further: Tried | None = None  # each with one more edit, once it has been surveyed
    tries: int = 0

    @property
    def promise(self) -> float:
        """An edit that works is nearly always among the first few, so this falls as they fail."""
        return self.merit - math.log2(1 + self.tries / TURN)


# Has the last word on a version that passes every case. None accepts it; a refusal gives any
# further cases that it was seen to fail.
Objections = Callable[[Version], Sequence[Case] | None]


@dataclass
class Search:
    runner: Runner
    cases: Sequence[Case]  # cheapest first, but one that catches a version out moves to the front
    objections: Objections
    oddest: float  # that an edit may be
    hints: Hints

    def __post_init__(self) -> None:
        self.sample: list[Case] = []
        self.seen: set[str] = set()
        self.refusals = 0
        self.alone: dict[Hashable, float] = {}  # the progress that each edit made by itself
        self.behaviours: Counter[Hashable] = Counter()  # of the leads that have been surveyed
        self.original = ""  # the first version that parses
        self.leftovers: Counter[str] = Counter()  # its own

    def mend(self, text: str, most_edits: int, share: float = 1) -> Version | None:
        """`share` is this file's, of the budget."""
        start, original = self.runner.spent, Version(text)
        turn = self._tried(original, start + share * BUDGET_FOR_ONE, is_last=most_edits == 1)
        limit, leads, tries = start + share * BUDGET_FOR_MORE, list[_Lead](), 0
        while True:
            for version in (version for version, helps in turn if helps):
                if self._passes(version):
                    return self._shortened(original, version)
                if len(version.edits) < most_edits:
                    leads.append(_Lead(version, version.merit))
            lead = max(leads, key=lambda each: each.promise, default=None)
            least = LEAST_PROMISE + tries / TRIES_PER_BIT
            if not lead or lead.promise < least or self._is_over(limit):
                return None
            if lead.further:
                tries += TURN if lead.tries else TURN + TRIES_TO_RANK
                turn = _take_turn(lead, lead.further, leads)
            else:
                tries += TRIES_TO_SAMPLE
                is_last = len(lead.version.edits) + 1 >= min(most_edits, USUAL_EDITS)
                self._look_into(lead, limit, is_last)

    def _look_into(self, lead: _Lead, limit: float, is_last: bool) -> None:
        """The whole sample may show that it has less merit, or does just what another does."""
        version = lead.version
        if not syntax_error(version.text):
            self._survey(version)
        merit = version.merit - SWITCHES_OFF * version.switches_off
        self.behaviours[version.behaviour] += 1
        lead.merit = merit - PER_TWINS * math.log2(self.behaviours[version.behaviour])
        lead.further = self._tried(replace(version, prior=merit), limit, is_last)

    def _is_over(self, limit: float) -> bool:
        return self.runner.spent >= limit or self.refusals >= MOST_REFUSALS

    def _tried(self, parent: Version, limit: float, is_last: bool) -> Tried:
        """`parent` with each further edit in turn, until `limit` has been spent."""
        error = syntax_error(parent.text)
        if not parent.edits and not error:
            self._survey(parent)
        others = without_empty_input(parent.results)
        if len(parent.edits) == USUAL_EDITS and (error or any_failed(others)):
            return
        if error:
            yield from self._tried_for_syntax(parent, error, limit)
        else:
            before = others if any_failed(others) else parent.results
            yield from self._tried_on_cases(parent, before, limit, is_last)

    def _tried_on_cases(
        self, parent: Version, before: Trials, limit: float, is_last: bool
    ) -> Tried:
        """`before` holds the cases that the next edit is to be judged by."""
        failing, witnesses = _witnesses(before, is_last=True), _witnesses(before, is_last)
        unreached: dict[Hashable, float] = defaultdict(int)  # by the place of a `return`
        run, edits = self.runner.run, self._ranked(parent, before, witnesses, is_last)
        for version in self._versions(parent, edits, limit):
            after, edit = version.results, version.edits[-1]
            # A rare edit is of interest only if it puts every case right.
            must_pass, place = is_last or edit.oddness >= RARE, _place_of_return(edit)
            cases = failing if must_pass else witnesses
            felt = [case for case in cases if is_last or edit.line in before[case].lines]
            if (must_pass and 0 < len(felt) < len(cases)) or (place and unreached[place] > 1):
                continue
            after |= run(version.text, felt or cases, stop=must_pass)
            pairs = [(result, before[case]) for case, result in after.items()]
            # If a new `return` changes nothing with two different values, it is never reached.
            is_idle = all(new.outcome == old.outcome for new, old in pairs)
            unreached[place] += 1 if is_idle and edit.only_adds else -math.inf
            if is_last or (must_pass and version.has_failed):
                helps = not version.has_failed
                failing.sort(key=lambda case: case not in after or after[case].passed)
            elif place and edit.oddness > COMMON and not any(new.passed for new, _ in pairs):
                helps = False  # returning any value at all changes the answer
            elif edit.oddness == NEEDED or any(new.is_better_than(old) for new, old in pairs):
                after |= run(version.text, [case for case in self.sample if case not in after])
                helps = True
            else:
                helps = any(new.differs_from(old) for new, old in pairs)
            if not parent.edits:
                gain = version.merit - version.prior
                self.alone[edit.identity(parent.text)] = max(gain, 0) + 1 if helps else min(gain, 0)
            yield version, helps

    def _tried_for_syntax(self, parent: Version, error: SyntaxError, limit: float) -> Tried:
        """Only those that parse, or get further before they fail to."""
        edits = sorted(syntax_edits(parent.text, error), key=lambda edit: edit.oddness)
        for version in self._versions(parent, edits, limit):
            self.runner.spent += STEPS_TO_PARSE * len(version.text)
            if not (left := syntax_error(version.text)):
                version.results.update(self.runner.run(version.text, self.cases[:SAMPLE]))
                # With nothing to compare it to, any case that it passes is progress.
                failed = Trial(passed=False, steps=0, stopped=True)
                version = replace(version, before=dict.fromkeys(version.results, failed))
            if not left or (left.lineno or 0) > (error.lineno or 0):
                yield version, True

    def _ranked(
        self, parent: Version, results: Trials, witnesses: list[Case], is_last: bool
    ) -> list[Edit]:
        """Those that the witnesses could feel, led by any that mended another part."""
        text = parent.text
        self.runner.spent += STEPS_TO_RANK * len(text)
        edits = ranked_edits(
            text, results, witnesses, self.hints.right, is_last=is_last, is_first=not parent.edits
        )
        edits = [edit for edit in edits if edit.oddness <= self.oddest]
        known = [e for e in edits if self.hints.edits and e.identity(text) in self.hints.edits]
        if parent.edits:  # there is no time for them all, so no one kind may crowd out the others
            rivals = Counter(edit.kind for edit in edits)
            firsts = {edit.apply(text): (n, edit) for n, edit in reversed([*enumerate(edits, 1)])}
            places = {
                edit: n * math.sqrt(1 + rivals[edit.kind]) / 2 ** self._bits(edit, text)
                for n, edit in firsts.values()
            }
            edits = sorted(places, key=places.__getitem__)
        return [*(edit._replace(oddness=NEEDED) for edit in known), *edits]

    def _bits(self, edit: Edit, text: str) -> float:
        """In favour of an edit, from what it did by itself and from its kind."""
        return self.alone.get(edit.identity(text), 0) + FOR_LATER * leaning(edit)

    def _versions(self, parent: Version, edits: list[Edit], limit: float) -> Iterator[Version]:
        self.seen.add(parent.text)
        rivals = Counter(edit.kind for edit in edits)
        for edit in edits:
            if self._is_over(limit):
                return
            # Piling edits on a rare one builds an expression to fit the cases.
            piled = [each.oddness for each in (*parent.edits, edit) if each.line == edit.line]
            if edit.oddness > self.oddest or (len(piled) > 1 and max(piled) >= RARE):
                continue
            version = parent.edited(edit, _cost(edit, parent.text, rivals[edit.kind]))
            if version.text not in self.seen:
                self.seen.add(version.text)
                yield version

    def _shortened(self, original: Version, mended: Version) -> Version:
        """The edits may be a long way round to what fewer do, or one of them may not be needed."""
        for version in shorter_ways(original, mended):
            if any(edit.oddness > self.oddest for edit in version.edits):
                continue
            if version.text == mended.text:
                return version
            version.results.update(self.runner.run(version.text, self.sample, stop=True))
            if self._passes(version):
                return version
        return mended

    def _survey(self, version: Version) -> None:
        """Find which lines each case of the sample runs, and with what types."""
        version.results.clear()
        if not self.sample:
            version.results.update(self._choose_sample(version.text))
        version.results.update(self.runner.trace(version.text, self.sample, typed=True))

    def _choose_sample(self, text: str) -> Trials:
        results: Trials = {}
        for start in range(0, len(self.cases), 2 * SAMPLE):  # dear cases only if they are needed
            # Once there are enough faults to choose from, only a spread of sizes is wanted.
            step = 3 if sum(not each.passed for each in results.values()) >= SAMPLE // 2 else 1
            results |= self.runner.trace(text, self.cases[start : start + 2 * SAMPLE : step])
            is_dear = sum(each.steps for each in results.values()) > CHEAP_SURVEY
            if is_dear and sum(not each.passed for each in results.values()) >= WITNESSES:
                break
        failing, passing = (varied(results, SAMPLE, passed=side) for side in (False, True))
        chosen = [*failing[: max(SAMPLE // 2, SAMPLE - len(passing))], *passing, *self.cases]
        self.sample = sorted([*dict.fromkeys(chosen)][:SAMPLE], key=self.cases.index)
        self.original, self.leftovers = text, leftovers(text, lines_run(results))
        return {case: result for case, result in results.items() if case in self.sample}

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
            lines |= lines_run(self.runner.trace(version.text, cases))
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


def _take_turn(lead: _Lead, further: Tried, leads: list[_Lead]) -> Tried:
    due = lead.tries + TURN
    for tried in islice(further, TURN):
        lead.tries += 1
        yield tried
    if lead.tries < due:
        leads.remove(lead)


def _cost(edit: Edit, text: str, rivals: int) -> float:
    if edit.oddness == NEEDED:
        return 0
    cut = sum(len(text[start:end].split()) - len(new.split()) for start, end, new in edit.splices)
    size = PER_EDIT + PER_ODDNESS * edit.oddness + PER_WORD_CUT * max(0, cut)
    return size + PER_RIVALS * math.log2(rivals) - FOR_LEAD * leaning(edit)


def _witnesses(results: Trials, is_last: bool) -> list[Case]:
    """A mend must get past each crash, so the edit that does so may as well come first."""
    failing = varied(results, SAMPLE, passed=False)
    crashed = [case for case in failing if results[case].crash][:1]
    return [*dict.fromkeys(crashed + failing)] if is_last else crashed or failing[:WITNESSES]


def _place_of_return(edit: Edit) -> Hashable:
    """Equal for edits that differ only in what they return. None for any other kind."""
    (start, end, new), *others = edit.splices
    head, _, result = new.partition("return ")
    return (start, end, head) if result and "\n" not in result.rstrip() and not others else None
