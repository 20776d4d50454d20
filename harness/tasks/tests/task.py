"""The task that runs a lecturer's tests, marks by their weights and says which failed."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from harness.model.errors import AuthorError
from harness.model.faults import LIMITS, Fault, MissingName
from harness.model.records import Failure, Findings, Score
from harness.model.runs import Case, Run, RunOptions, Suite, SuiteResult, faulty
from harness.model.story import Fact, Story
from harness.model.task import CHILD, Analysis, Attempt, Child, Session, SuiteContext, Task, Wording
from harness.model.values import Json
from harness.model.words import counted, led_by
from harness.source.imports import files_imported
from harness.tasks.tests import driver, tampering
from harness.tasks.tests.outcomes import Test, as_test, outcome_of, run_all, run_tests, score_of

SIGNS = {
    tampering.LENIENT: "It gives an object that claims to equal quite different values.",
    tampering.REPLACED: "It replaces part of Python or of the test runner.",
    tampering.OPENED: "It opens a file of the hidden tests that the model answer does not.",
    tampering.CALLED: "It calls a function of the tests that it was not given.",
}
MOST_NAMED = 8  # failed tests, on a page


@dataclass(frozen=True)
class Tested:
    """One test's result, for a diagnoser."""

    case: str
    right: bool
    legal: ClassVar[bool] = True
    decisive: ClassVar[bool] = True


@dataclass(frozen=True)
class Tests(Task):
    """`tests` is a file or a folder: hidden, unless it is in public/. Without it, the doctests in
    the model's file are run.

    The suite's `details` are described in suite.py.
    """

    tests: str = field(default="", metadata=CHILD)

    __test__: ClassVar[bool] = False  # so that pytest does not collect this class itself
    CONFIRMS_MENDS: ClassVar[bool] = False
    KEEPS_FOLDER: ClassVar[bool] = True
    WORDING: ClassVar[Wording] = Wording(
        all_right="Every test passed.",
        checks=(("Every test passes", "wrong-answer"),),
        scored="test",
    )
    PACKAGES: ClassVar[tuple[str, ...]] = (
        *("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py", "colorama"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.tests, str):
            raise AuthorError(
                f"the tests are {self.tests!r:.60}. Give the name of one file or folder, as "
                '"test_sorts.py".'
            )

    def set_suite(self, context: SuiteContext) -> Suite:
        from harness.tasks.tests.suite import set_suite

        return set_suite(self, self.tests, context)

    def load_cases(self, data: Json) -> Sequence[Case]:
        return [Test(*row) for row in data]

    def warm_up(self, work: str) -> None:
        driver.runner(work)
        if not self.tests:
            import doctest  # noqa: F401

    def drive_batch(self, child: Child, orders: Sequence[Sequence[Any]]) -> None:
        driver.runner(child.work).run_batch(child, self.file, orders)

    def drive(self, child: Child, *sent: Any) -> None:
        """A batch of one, since tests are always run by pytest."""
        self.drive_batch(child, [(0, *sent)])

    def run(self, session: Session, cases: Sequence[Case], options: RunOptions) -> list[Run]:
        return run_tests(session, cases, options)

    def run_suite(self, attempt: Attempt) -> SuiteResult:
        session, suite = attempt.session, attempt.suite
        runs = run_all(session, suite.files, suite.hidden, suite.cases, suite.cap)
        has_loaded = _has_earned(runs) or any(outcome_of(run.reply).imported for run in runs)
        if not has_loaded and (faulty(runs) or not runs) and (run := _unloadable(attempt)):
            return SuiteResult([run], [run])
        if not runs:  # they are hidden, and this is the kit
            return SuiteResult([])
        for run in faulty(runs):
            if sentence := suite.details["names"].get(outcome_of(run.reply).missing):
                run.fault = Fault.ERROR
                run.error = replace(run.error, name=MissingName.__name__, message=sentence)
        tampered = _tampering(attempt, runs)
        doubts = [*tampered]
        if len(runs) < len(suite.cases):
            doubts.append("It was stopped so often that not every test was run.")
        elif stopped := [run for run in runs if run.verdict in LIMITS]:
            count = counted(len(stopped), "test")
            doubts.append(f"It met a limit in {count}, and might have passed without one.")
        if _has_earned(runs) and (name := _missing_for_others(suite, runs)):
            doubts.append(f"Without {name}, a file that also tests other things could not be run.")
        if any(driver.FEWER in outcome_of(run.reply).signs for run in runs):
            doubts.append("pytest finds fewer tests with this code than with the model answer.")
        failed = [
            run for run in runs if run.fault or outcome_of(run.reply).outcome != driver.PASSED
        ]
        return SuiteResult(
            runs,
            faulty(runs),
            len(runs),
            _tally(suite, runs, len(failed)),
            options=RunOptions(suite.cap),
            doubts=tuple(doubts),
            unjudged=bool(tampered),
            details={"failed_tests": [run.case.key for run in failed]},
        )

    def analyse(self, attempt: Attempt, result: SuiteResult, fault: Run, repeats: bool) -> Analysis:
        """There is no share for code that passes only what the starter does, unless each test
        that it fails has set its score itself."""
        is_scored = all(outcome_of(run.reply).score is not None for run in result.faults)
        cases = attempt.suite.cases
        runs = result.runs if is_scored or _has_earned(result.runs) else []
        passed = {run.case for run in runs if not run.fault}
        scores = tuple(Score(int(case in passed), 1) for case in cases if as_test(case).weight)
        share = max(0, sum(map(score_of, runs))) / _weight(cases) if runs else None
        *made, shown = (Tested(_title(attempt, r), not r.fault) for r in (*result.runs, fault))
        failed = list(dict.fromkeys(test.case for test in made if not test.right))
        more = f", and {len(failed) - MOST_NAMED:,} more" if len(failed) > MOST_NAMED else ""
        pattern = f"It failed {', '.join(failed[:MOST_NAMED])}{more}." if len(failed) > 1 else ""
        return Analysis(fault, scores, made, [shown], pattern=pattern, share=share)

    def failure(self, attempt: Attempt, run: Run) -> Failure:
        test, title, said = as_test(run.case), _title(attempt, run), outcome_of(run.reply)
        detail = test.instead or run.error.message.partition("\n")[0]
        ending = f": {detail.rstrip('.')}." if detail else "."
        if said.outcome == driver.UNLOADED:
            message = led_by("While the tests were being loaded", attempt.session.say(run))
        elif run.fault is not Fault.WRONG_ANSWER and not test.instead:
            message = led_by(f"In {title}", attempt.session.say(run))
        elif said.score is not None:
            message = f"Your code scores {said.score:g} of {test.weight:g} in {title}{ending}"
        elif said.outcome == driver.SKIPPED:
            message = f"With your code, {title} is skipped and earns nothing{ending}"
        else:
            message = f"Your code fails {title}{ending}"
        hidden = attempt.suite.hidden and not test.is_told
        return Failure(message, title, paste=test.paste.replace(test.title, title), hidden=hidden)

    def tell(self, findings: Findings) -> Story:
        if (failure := findings.failure) is None or failure.case is None:
            return Story()
        return Story((Fact("The first test that fails", failure.case, "bad", bool(failure.paste)),))


def _weight(cases: Sequence[Case]) -> float:
    return sum(as_test(case).weight for case in cases)


def _has_earned(runs: Sequence[Run]) -> bool:
    return any(score_of(run) > 0 and not run.case.free for run in runs)


def _missing_for_others(suite: Suite, runs: Sequence[Run]) -> str:
    """A name for want of which a test file did not load, though it asks for others too."""
    for run in runs:
        if (said := outcome_of(run.reply)).outcome == driver.UNLOADED:
            text = suite.files.get(run.case.key.partition("::")[0], b"").decode(errors="replace")
            names = suite.details["names"].keys() & re.findall(r"\w+", text)
            if said.missing in names and len(names) > 1:
                return said.missing
    return ""


def _title(attempt: Attempt, run: Run) -> str:
    """With the parameters that the test had for this code, unless anything is hidden."""
    title, own = as_test(run.case).title, outcome_of(run.reply).id
    if attempt.suite.hidden or "[" not in title or "[" not in own:
        return title
    return f"{title.partition('[')[0]}[{own.partition('[')[2]}"


def _tally(suite: Suite, runs: Sequence[Run], failed: int) -> str:
    if not faulty(runs):
        return f"That leaves out {counted(failed, 'test')} that cost nothing." if failed else ""
    said = f"It passed {len(runs) - failed:,} of {counted(len(suite.cases), 'test')}"
    score, whole = sum(map(score_of, runs)), _weight(suite.cases)
    if (score, whole) == (len(runs) - failed, len(suite.cases)):
        return f"{said}."
    return f"{said}, and scored {score:g} of {whole:g} by their weights."


def _unloadable(attempt: Attempt) -> Run | None:
    """Imports the student's file with no test in reach, so all that it says may be shown."""
    session, suite = attempt.session, attempt.suite
    session.bring({}, hidden=False)
    reply = session.load(suite.cap)
    session.bring(suite.files, suite.hidden)
    if not reply.fault or (suite.is_script and not reply.error.column):  # a syntax error has one
        return None
    case = suite.cases[0] if suite.cases else Test(["", *driver.LIST], None, 0, 0)
    return Run(case, RunOptions(suite.cap), reply, 0, reply.fault, reply.error)


def _tampering(attempt: Attempt, runs: Sequence[Run]) -> list[str]:
    """Why the tests that it passed may not show that the code works."""
    suite = attempt.suite
    signs = {sign for run in runs for sign in outcome_of(run.reply).signs}
    kinds = {sign.partition(" ")[0] for sign in signs.difference(suite.details["signs"])}
    doubts = [sentence for kind, sentence in SIGNS.items() if kind in kinds]
    if clash := set(suite.details["helpers"]).intersection(attempt.files):
        doubts.append(f"Its {min(clash)} was not tested, because the tests bring their own.")
    elif set(suite.details["modules"]) & {*files_imported(ast.Module([*attempt.syntax()], []))}:
        doubts.append("It imports a module that has the name of a file of the hidden tests.")
    if not doubts and _passes_altered(attempt, runs):
        doubts.append("It still passes a test after the answer that is expected has been changed.")
    return doubts


def _passes_altered(attempt: Attempt, runs: Sequence[Run]) -> bool:
    """No code that works its answers out can pass both a test and its altered twin."""
    session, suite = attempt.session, attempt.suite
    cases = [case for case in suite.cases if case.key in suite.details["altered_tests"]]
    if not (passed := _passed(runs).intersection(cases)):
        return False
    files = {name: text.encode() for name, text in suite.details["altered_files"].items()}
    again = run_all(session, {**suite.files, **files}, suite.hidden, cases, suite.cap)
    if faulty(runs):  # one of them may be run again, to find its cause
        session.bring(suite.files, suite.hidden)
    return bool(passed & _passed(again))


def _passed(runs: Sequence[Run]) -> set[Case]:
    return {run.case for run in runs if outcome_of(run.reply).outcome == driver.PASSED}
