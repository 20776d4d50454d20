"""Searches for the fewest, then the most natural, edits that make code pass its cases.

Every edit to a line that a failing case runs is tried alone. Those that help most are then tried
with a second edit, and the best pairs with a third. The budget is in steps, so that the result is
the same on any machine and under any load.
"""

import ast
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from harness.intake.code.source import parse
from harness.judge.mends.expressions import expression_edits
from harness.judge.mends.names import name_edits
from harness.judge.mends.scope import scopes
from harness.judge.mends.source import NEEDED, Edit, Function, Source, is_remark, last_line
from harness.judge.mends.statements import statement_edits
from harness.judge.mends.syntax import syntax_edits, syntax_error

MOST_EDITS = 3
# The steps that the search may have spent by the end of its first, second and third round.
BUDGETS = (24_000_000, 16_000_000, 24_000_000)
# Work that the step counter does not see is charged as the steps that take as long.
STEPS_PER_RUN, STEPS_PER_CASE, STEPS_PER_CHARACTER = 2_500, 300, 4
WIDTHS = (1, 16, 12)  # how many versions each round edits
WITNESSES = 3  # failing cases that every edit is tried on
SAMPLE = 20  # cases that rank the edits that help
MOST_REFUSALS = 4  # confirming a mend costs as much as marking the part again


@dataclass(frozen=True)
class Run:
    """What one version of the file did on one case."""

    passed: bool
    steps: int
    stopped: bool = False  # it gave no answer: it raised an error or met a limit
    outcome: Hashable = None  # equal where two versions went wrong in the same way
    lines: frozenset[int] = frozenset()  # those of the file that ran, if they were asked for


class Runner(Protocol):
    def __call__(
        self, text: str, cases: Sequence[int], *, stop: bool = False, trace: bool = False
    ) -> list[Run]:
        """Run `text` on these cases in order. With `stop`, end at the first that fails.

        It may also end early after any case that fails, such as one that met a limit.
        """


@dataclass(frozen=True)
class Version:
    text: str
    edits: tuple[Edit, ...] = ()
    runs: dict[int, Run] = field(default_factory=dict)  # by case


class Search:
    """Cases are numbered from 0, smallest first. `confirm` has the last word on a mend."""

    def __init__(self, run: Runner, cases: int, confirm: Callable[[Version], bool]) -> None:
        self._runner, self._confirm = run, confirm
        self.cases = list(range(cases))  # one that has caught a version out moves to the front
        self.sample: list[int] = []
        self.seen: set[int] = set()
        self.spent = self.refusals = 0

    def mend(self, text: str, most_edits: int = MOST_EDITS) -> Version | None:
        versions = [Version(text)]
        for depth in range(most_edits):
            helpful: list[tuple[float, Version]] = []
            parents = versions[: WIDTHS[depth]]
            for index, parent in enumerate(parents):
                limit = self.spent + (BUDGETS[depth] - self.spent) / min(4, len(parents) - index)
                if found := self._edit(parent, limit, helpful if depth + 1 < most_edits else None):
                    return found
            versions = _most_helpful(helpful)
        return None

    def _run(
        self, text: str, cases: Sequence[int], *, stop: bool = False, trace: bool = False
    ) -> dict[int, Run]:
        runs = self._runner(text, cases, stop=stop, trace=trace)
        self.spent += STEPS_PER_RUN + STEPS_PER_CHARACTER * len(text)
        self.spent += sum(run.steps + STEPS_PER_CASE for run in runs)
        return dict(zip(cases, runs, strict=False))

    def _edit(
        self, parent: Version, limit: float, helpful: list[tuple[float, Version]] | None
    ) -> Version | None:
        """Try each edit to `parent`, and note in `helpful` those that are worth another."""
        if self.spent >= limit:
            return None
        if error := syntax_error(parent.text):
            return self._edit_syntax(parent, error, limit, helpful)
        before = self._survey(parent.text)
        witnesses = _varied({case: run for case, run in before.items() if not run.passed})
        witnesses = witnesses[:WITNESSES]
        for edit in ranked_edits(parent.text, list(before.values()), last=helpful is None):
            if self.spent >= limit or self.refusals >= MOST_REFUSALS:
                break
            if not (version := self._new(parent, edit)):
                continue
            runs = version.runs
            runs |= self._run(version.text, witnesses, stop=helpful is None)
            if helpful is None:
                if not all(run.passed for run in runs.values()):
                    continue
            elif edit.oddness == NEEDED or any(_is_better(runs[c], before[c]) for c in runs):
                runs |= self._run(version.text, [case for case in self.sample if case not in runs])
            elif not any(_is_different(runs[case], before[case]) for case in runs):
                continue
            if all(run.passed for run in runs.values()) and self._passes(version):
                return version
            if helpful is not None:
                helpful.append((self._merit(version, before), version))
        return None

    def _edit_syntax(
        self,
        parent: Version,
        error: SyntaxError,
        limit: float,
        helpful: list[tuple[float, Version]] | None,
    ) -> Version | None:
        for edit in sorted(syntax_edits(parent.text, error), key=lambda edit: edit.oddness):
            if self.spent >= limit or self.refusals >= MOST_REFUSALS:
                break
            if not (version := self._new(parent, edit)):
                continue
            self.spent += STEPS_PER_CHARACTER * len(version.text)
            if left := syntax_error(version.text):
                if helpful is not None and (left.lineno or 0) > (error.lineno or 0):
                    helpful.append((-edit.oddness, version))
            elif self._passes(version):
                return version
            elif helpful is not None:
                version.runs.update(self._run(version.text, self.cases[:SAMPLE]))
                helpful.append((sum(map(_worth, version.runs.values())), version))
        return None

    def _new(self, parent: Version, edit: Edit) -> Version | None:
        text = edit.apply(parent.text)
        if text == parent.text or hash(text) in self.seen:
            return None
        self.seen.add(hash(text))
        return Version(text, (*parent.edits, edit))

    def _survey(self, text: str) -> dict[int, Run]:
        """Which lines each case runs. The first survey also chooses the sample."""
        if self.sample:
            return self._run(text, self.sample, trace=True)
        runs = self._run(text, self.cases, trace=True)
        failing = _varied({case: run for case, run in runs.items() if not run.passed})
        passing = _varied({case: run for case, run in runs.items() if run.passed})
        chosen = failing[: max(SAMPLE // 2, SAMPLE - len(passing))] + passing
        self.sample = sorted((chosen + [case for case in self.cases if case not in runs])[:SAMPLE])
        return runs

    def _passes(self, version: Version) -> bool:
        rest = [case for case in self.cases if case not in version.runs]
        for case, run in self._run(version.text, rest, stop=True).items():
            if not run.passed:
                version.runs[case] = run
                self.cases.insert(0, self.cases.pop(self.cases.index(case)))
                if self.sample and case not in self.sample:
                    self.sample.append(case)
                return False
        if self._confirm(version):
            return True
        self.refusals += 1
        return False

    def _merit(self, version: Version, before: dict[int, Run]) -> float:
        """Breaking a case that passed counts double, since a step towards a mend seldom does."""
        after = version.runs
        worth = sum(_worth(run) for run in after.values())
        broken = sum(
            not run.passed and before[case].passed for case, run in after.items() if case in before
        )
        return (worth - broken) / max(len(after), len(self.sample)) - 0.03 * sum(
            edit.oddness for edit in version.edits
        )


def _worth(run: Run) -> float:
    return 1 if run.passed else 0 if run.stopped else 0.3


def _is_better(run: Run, before: Run) -> bool:
    further = before.stopped and run.outcome != before.outcome and run.steps >= before.steps
    return _worth(run) > _worth(before) or further


def _is_different(run: Run, before: Run) -> bool:
    """Two slips can hide each other, so that mending one only changes the wrong answer."""
    return not run.stopped and run.outcome != before.outcome


def _varied(runs: dict[int, Run]) -> list[int]:
    """The cases, led by the smallest to take each path through the code."""
    paths: Counter[Hashable] = Counter()
    turn = {}
    for case in sorted(runs):
        path = runs[case].lines, runs[case].stopped
        turn[case] = paths[path]
        paths[path] += 1
    # Small cases are much alike, so after the first of a path come every fourth and then the rest.
    return sorted(turn, key=lambda case: (turn[case] % 4 > 0, turn[case]))


def _most_helpful(helpful: list[tuple[float, Version]]) -> list[Version]:
    """Best first, but one that behaves as a better one does comes after all that differ."""
    behaviours: Counter[Hashable] = Counter()
    ranked = []
    for merit, version in sorted(helpful, key=lambda each: -each[0]):
        behaviour = frozenset((case, run.passed, run.outcome) for case, run in version.runs.items())
        ranked.append((0.15 * behaviours[behaviour] - merit, version))
        behaviours[behaviour] += 1
    return [version for _, version in sorted(ranked, key=lambda each: each[0])]


def ranked_edits(text: str, runs: list[Run], *, last: bool = False) -> list[Edit]:
    """The edits that a failing case could feel, likeliest first. A `last` must reach them all."""
    tree = parse(text)
    if tree is None or all(run.passed for run in runs):
        return []
    source = Source(text, tree)
    suspicion = _suspicion(source, runs, last)
    edits = [edit for edit in _edits(source) if edit.line in suspicion]
    return sorted(edits, key=lambda edit: edit.oddness + edit.size / 100 - 2 * suspicion[edit.line])


def _edits(source: Source) -> Iterator[Edit]:
    for scope in scopes(source):
        if not (scope.function and is_stub(scope.function)):
            yield from name_edits(source, scope)
            yield from expression_edits(source, scope)
            yield from statement_edits(source, scope)


def is_stub(function: Function) -> bool:
    """Whether it is yet to be written, so that an edit would be writing it."""
    return all(
        is_remark(each)
        or isinstance(each, ast.Pass | ast.Raise)
        or (isinstance(each, ast.Return) and isinstance(each.value, ast.Constant | None))
        for each in function.body
    )


def _suspicion(source: Source, runs: list[Run], last: bool) -> dict[int, float]:
    """From 0 to 1 for each statement's first line, by Ochiai's formula from fault localisation."""
    failing = [run.lines for run in runs if not run.passed]
    passing = [run.lines for run in runs if run.passed]
    found = {0: 0.5}
    for node in source.nodes:
        if not isinstance(node, ast.stmt):
            continue
        if source.function(node) is None or not any(failing):  # run once, when the file loads
            found.setdefault(node.lineno, 0.5)
        lines = range(node.lineno, last_line(node) + 1)
        failed, passed = (
            sum(not run.isdisjoint(lines) for run in group) for group in (failing, passing)
        )
        if failed >= (len(failing) if last else 1):
            found[node.lineno] = failed / math.sqrt(len(failing) * (failed + passed))
    return found
