"""Looks for a mend for one faulty part, and decides whether to believe what the search finds."""

import ast
import math
from collections.abc import Hashable, Mapping, Sequence, Set
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product

from harness.judge.causes import UNUSED_MEMO
from harness.judge.mends import own_work
from harness.judge.mends.brackets import without_needless_brackets
from harness.judge.mends.calls import BACKWARDS
from harness.judge.mends.diff import changed_lines, raised_further, unified_diff
from harness.judge.mends.leftovers import changes_a_table
from harness.judge.mends.naming import mistakes_undone
from harness.judge.mends.parsed import LIKELY, POSSIBLE
from harness.judge.mends.runner import ANSWERED, SandboxRunner
from harness.judge.mends.search import MOST_EDITS, Hints, Objections, Search
from harness.judge.mends.versions import Version
from harness.judge.mistake import Mistake
from harness.judge.part import judge_part
from harness.judge.recursion import repeats
from harness.judge.source import Source
from harness.model.evidence import spread
from harness.model.faults import Fault
from harness.model.records import Findings, Mend
from harness.model.runs import ALL, LARGER, Case, Run, Suite
from harness.model.submission import Code
from harness.sandbox.process import Launcher
from harness.sandbox.session import Exhausted
from harness.source.nodes import find
from harness.source.parsing import as_text

LONGEST_FILE = 40_000  # bytes; the budget would buy too few tries of a longer one
MOST_FILES = 3  # the part's own, and helpers
SMALL_SIZES, OF_EACH_SIZE = 5, 12  # of the cases that the search itself runs
KNOWN_FAULTS, LARGER_FAULTS = 4, 12
# Fewer cases than this can be passed by chance, so only one ordinary edit is then believed.
ENOUGH_CASES = 60
SELDOM = 0.1  # of the cases; see _oddest
# Each try would cost seconds, or a new process.
UNCOUNTED = (Fault.CLOCK, Fault.IDLE, Fault.ASLEEP, Fault.GARBLED)


@dataclass(frozen=True)
class Mended:
    mend: Mend
    text: str  # of the mended file
    mistakes: Sequence[Mistake]  # that its edits undo, led by the one that shows first
    edits: Set[Hashable]  # by identity


@dataclass(frozen=True)
class EarlierParts:
    """What the parts before this one, in the same file, have shown."""

    passed: list[Source] = field(default_factory=list)
    edits: set[Hashable] = field(default_factory=set)

    def add(self, source: Source, found: Findings, mended: Mended | None) -> None:
        if found.passed and source.part.task.defines:
            self.passed.append(source)
        self.edits.update(mended.edits if mended else ())

    def hints(self, source: Source) -> Hints:
        """A part that passed says nothing for this one's own code, even if it uses that."""
        own = source.part.task.defines
        used = ({getattr(top, "name", "") for top in each.syntax} for each in self.passed)
        right = {name for names in used if own and names.isdisjoint(own) for name in names}
        return Hints(right, self.edits)


@dataclass(frozen=True)
class Mender:
    source: Source
    suite: Suite
    launcher: Launcher
    found: Findings
    faults: Sequence[Run]  # led by the one that the student is shown
    earlier: EarlierParts

    def mend(self) -> Mended | None:
        source, cause = self.source, self.found.cause
        # One slip can make a sound search play as the starter does, so a search is looked into.
        not_begun = source.is_untouched or (cause and cause.no_attempt and not repeats(source.used))
        # Finding the starter's own bug is the exercise, so it is neither credited nor pointed out.
        not_begun = not_begun or any(score.keeps_bug for score in self.found.scores)
        # An endless loop that builds ever longer text meets the clock first, but not on a low cap.
        fault = self.faults[0].fault
        may_be_endless = fault is Fault.CLOCK and find(ast.While, *source.syntax)
        if not_begun or not self.suite.cases or (fault in UNCOUNTED and not may_be_endless):
            return None
        # One edit in a helper is better than two in the main file.
        rounds = (1, MOST_EDITS) if len(self._files) > 1 else (MOST_EDITS,)
        for most, file in product(rounds, self._files):
            objections = partial(self._objections, file)
            if found := self._search(source, file, objections, most):
                version, mistakes = found
                old = as_text(source.code.files[file])
                new = without_needless_brackets(version.text, old)
                diff = unified_diff(file, old.encode(), old, new)
                mend = Mend(file, changed_lines(old, new), len(version.edits), diff)
                mended = Mended(mend, new, mistakes, version.identities)
                return None if self._starter_is_as_near(mend) else mended
        return None

    @cached_property
    def _files(self) -> list[str]:
        """The student's own, led by the one that raised the error."""
        source, assignment = self.source.under(self.suite.files), self.source.assignment
        files, entry = source.code.files, source.part.task.file
        return [
            file
            for file in dict.fromkeys([self.faults[0].error.file, entry, *source.modules])
            if file in files and len(files[file]) <= LONGEST_FILE and file not in assignment.fixed
            if files[file] != assignment.starter_files.get(file)
        ][:MOST_FILES]

    @cached_property
    def _cases(self) -> list[Case]:
        """Small ones, which are quick, and those that are known to fail."""
        suite, by_size = self.suite, dict[int, list[Case]]()
        for case in suite.cases:
            by_size.setdefault(case.size, []).append(case)
        groups = [suite.small(size) for size in suite.small_sizes[:SMALL_SIZES]]
        groups = groups or [by_size[size] for size in sorted(by_size)[: 2 * SMALL_SIZES]]
        count = OF_EACH_SIZE if len(groups) > 2 else ENOUGH_CASES
        cases = [case for group in groups for case in group[:: -(-len(group) // count) or 1]]
        # A larger case than the one shown may be beyond code that is right and slow. A fault
        # while the file was being imported may have come before any case.
        known = [run.case for run in self.faults[:KNOWN_FAULTS] if run.reply.loaded]
        cases += [case for case in known if case.size <= known[0].size]
        return sorted(dict.fromkeys(cases), key=lambda case: case.size)

    @property
    def _answered_wrongly(self) -> list[Case]:
        """Cases of any size. Trying a mend on these costs far less than the whole suite does."""
        wrong = [
            run for run in self.faults if run.fault in ANSWERED and run.options.most_answers == ALL
        ]
        return [run.case for run in spread(wrong, LARGER_FAULTS)]

    @cached_property
    def _with_fresh(self) -> Suite:
        """The whole suite and new cases, without what decides nothing about right and wrong."""
        cases = sorted([*self.suite.cases, *self.suite.fresh()], key=lambda case: case.size)
        variants = self.suite.variants if self.suite.variants_wait else {}
        return replace(self.suite, cases=cases, variants=variants, abilities={})

    @property
    def _oddest(self) -> float:
        """Few cases test the mend of a fault that few show, and an odd edit may fit just those."""
        mostly_right = all(each.right > (1 - SELDOM) * each.tried for each in self.found.scores)
        is_seldom = mostly_right and len(self.faults) < SELDOM * len(self.suite.cases)
        return POSSIBLE if is_seldom else math.inf

    def _search(
        self, source: Source, file: str, objections: Objections, most: int
    ) -> tuple[Version, list[Mistake]] | None:
        checks = len(self._with_fresh.cases) + len(self.suite.variants.get(LARGER, ()))
        is_sure = source.part.task.CONFIRMS_MENDS and checks >= ENOUGH_CASES
        runner = SandboxRunner(source, file, self.suite, self.launcher, self.faults)
        text, share = as_text(source.code.files[file]), 1 / len(self._files)

        def in_new_process(version: Version) -> Sequence[Case] | None:
            case = runner.refutation(version.text, self._answered_wrongly)
            if case := case or runner.refutation_by_size(version.text):
                return [case]
            reverses = any(edit.mistake is BACKWARDS for edit in version.edits)
            for each in own_work.shortcuts(text, version.text, source.part.task.defines, reverses):
                if all(trial.passed for trial in runner.run(each, self._cases, stop=True).values()):
                    return ()
            runner.close()  # a launcher serves one session at a time
            return objections(version)

        oddest = self._oddest if is_sure else LIKELY
        hints = self.earlier.hints(source) if source is self.source else Hints()
        search = Search(runner, self._cases, in_new_process, oddest, hints)
        with closing(runner), suppress(Exhausted, RecursionError):  # or it nests too deep to edit
            if version := search.mend(text, most if is_sure else 1, share):
                return version, mistakes_undone(version, runner, self.faults[0], self._cases)
        return None

    def _objections(self, file: str, version: Version) -> Sequence[Case] | None:
        source, mended = self.source, self._with(file, version.text)
        # Code that does not parse has no syntax to weigh, and gains only punctuation.
        own = mended.syntax
        if module := source.modules.get(file):
            given = self._starter.modules.get(file, ast.Module([], [])).body
            unused = [top for top in module.body if top not in source.syntax]
            own = [*source.syntax, *own_work.brought_into_use(given, unused, mended.syntax)]
        if own_work.is_mostly_ours(self._starter.syntax, own, mended.syntax):
            return ()
        judged = judge_part(mended, self._with_fresh, self.launcher)
        found = judged.findings
        # Code that is too slow for a case is not run on it, which could hide the fault.
        answered = self.faults[0].fault in ANSWERED
        slowed = answered and found.moves_judged < self.found.moves_judged / 4
        if found.passed and slowed:  # it had a cut-off for speed, and each such try takes seconds
            raise Exhausted
        if not found.passed or found.doubts:
            return [run.case for run in judged.faults if run.reply.loaded]
        # Code whose memo is misused is right again, and far too slow, once that is switched off.
        old = as_text(source.code.files[file])
        is_unused = found.cause and found.cause.label == UNUSED_MEMO
        if is_unused and changes_a_table(version.text, old):
            return ()
        # Raising a number can make a fault rarer than the cases show. If a yet higher one would
        # pass as well, that may be all that it does.
        for text in raised_further(old, version.text):
            if judge_part(self._with(file, text), self._with_fresh, self.launcher).findings.passed:
                return ()
        return None

    def _with(self, file: str, text: str) -> Source:
        """A mend is to make the code right, so its speed is not timed."""
        source = self.source
        code = replace(source.code, files={**source.code.files, file: text.encode()})
        return Source(source.assignment, replace(source.part, efficient=0), code)

    @cached_property
    def _starter(self) -> Source:
        assignment = self.source.assignment
        return Source(assignment, self.source.part, Code(assignment.starter_files))

    def _starter_is_as_near(self, mend: Mend) -> bool:
        """As in an exercise to find a bug, where handing the bug back earns nothing."""
        starter, module = self._starter, self.source.modules.get(mend.file)
        if mend.file not in starter.modules:
            return False
        if module is None:  # a syntax error, whose own mend is no work on the bug
            return mend.edits > 1 and self._is_mendable(starter, mend.file, mend.edits - 1)
        is_given = own_work.is_from_starter(starter.syntax, module.body, mend.lines)
        return is_given and self._is_mendable(starter, mend.file, mend.edits)

    def _is_mendable(self, source: Source, file: str, edits: int) -> bool:
        return self._search(source, file, lambda version: None, edits) is not None


def as_handed_in(mend: Mend, run: bytes, new: str, handed_in: Mapping[str, bytes]) -> Mend:
    """With a diff for the file as it was handed in. A notebook's code stands for itself."""
    file, old = mend.file, as_text(run)
    paths = sorted(handed_in, key=lambda path: (not path.endswith(file), len(path)))
    alike = (path for path in paths if len(handed_in[path]) <= 4 * len(run) and path.isprintable())
    path = next((path for path in alike if as_text(handed_in[path]) == old), None)
    diff = unified_diff(path or file, handed_in[path] if path else run, old, new)
    return replace(mend, diff=diff)
