"""Sets a suite from a test file, and judges what pytest says of each test."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

from harness.model.errors import AuthorError
from harness.model.faults import Error, Fault, read_error
from harness.model.records import Failure, Findings, Score
from harness.model.runs import (
    Case,
    Reply,
    Run,
    RunOptions,
    Suite,
    SuiteResult,
    faulty,
)
from harness.model.story import Fact, Story
from harness.model.task import CHILD, Analysis, Attempt, Child, Session, SuiteContext, Task, Wording
from harness.model.values import Json
from harness.model.words import about_the_code, counted, led_by
from harness.source.imports import with_needs
from harness.tasks.budget import model_cap, step_cap
from harness.tasks.tests import driver, tampering
from harness.tasks.tests.driver import FIXTURES

USUAL_CAP = 5_000_000  # steps for one test, unless the model answer needs more
PYTEST_STEPS = 8_000  # the cost of pytest's own work on one test, in steps
MOST_STOPS = 3  # tests that may run out of time or memory before the rest are given up
# A student's file of such a name would take the test runner's place.
RUNNERS = (FIXTURES, "pytest.py", "unittest.py", "pluggy.py", "_pytest.py")
FAILURES = ("AssertionError", "Failed")


@dataclass(frozen=True, eq=False)
class Test(Case):
    """`data` is the test's name in its file, and `key` is how it must end."""

    title: str = ""  # what a student is told that it is


@dataclass(frozen=True)
class Tested:
    """One test's result, for a diagnoser."""

    case: str
    right: bool
    legal: ClassVar[bool] = True
    decisive: ClassVar[bool] = True


@dataclass(frozen=True)
class Tests(Task):
    """A test file in public/ is in the kit, and any other is hidden."""

    tests: str = field(metadata=CHILD)

    __test__: ClassVar[bool] = False  # so that pytest does not collect this class itself
    CONFIRMS_MENDS: ClassVar[bool] = False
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
        if not isinstance(self.tests, str) or not self.tests.endswith(".py"):
            raise AuthorError(
                f'the tests are {self.tests!r:.60}. Give the name of one file, as "test_sorts.py".'
            )

    @property
    def name(self) -> str:
        return PurePosixPath(self.tests).name

    def set_suite(self, context: SuiteContext) -> Suite:
        if context.within:
            raise AuthorError("tests have no sizes, so growth cannot be measured. Set efficient=0.")
        path, rng = self._find(context.folder), context.random("tests")
        secret = f"{rng.getrandbits(40):010x}"
        first = [name for name in (self.name, FIXTURES) if path.with_name(name).is_file()]
        files = with_needs(path.parent, first, skip=context.handed_in)
        files[self.name] += tampering.planted(secret)
        options = RunOptions(model_cap(self))
        with context.open_model() as session:
            session.lay(files, False)
            (listing,) = session.ask([Test(driver.LIST, None, 0, 0)], options)
            if listing.fault:
                said = session.say(
                    Run(Test("", None, 0, 0), options, listing, 0, None, listing.error)
                )
                message = f"the tests do not load with the model answer. {said} Mend one of them."
                place = path.with_name(Path(listing.error.file or self.name).name)
                place = place if place.is_file() else context.folder / listing.error.file
                raise AuthorError(about_the_code(message), (place, listing.error.line))
            tests = [
                Test(
                    name, driver.FAILED if secret in name else driver.PASSED, 0, rng.getrandbits(32)
                )
                for name in listing.answers[0]
            ]
            runs = [
                run for run in self.run(session, tests, options) if _ending(run) != driver.SKIPPED
            ]
            if bad := next((run for run in runs if run.fault), None):
                line = bad.error.line if bad.error.file == self.name else 0
                raise AuthorError(_why_model_fails(bad, session.refused), (path, line))
        hidden = not path.is_relative_to(context.folder / "public")
        cap = step_cap(self, USUAL_CAP, PYTEST_STEPS + max(run.steps for run in runs))
        suite = Suite(
            0,
            [run.case for run in runs],
            cap,
            files=files,
            hidden=hidden,
            in_order=True,
            case_steps=PYTEST_STEPS,
        )
        with context.open_starter() as session:
            free = {run.case for run in self._run_all(session, suite) if not run.fault}
        return replace(suite, cases=self._titled(suite, free, path))

    def _find(self, folder: Path) -> Path:
        for place in (folder, folder / "public", folder / "public" / "starter"):
            if (place / self.tests).is_file():
                return (place / self.tests).resolve()
        raise AuthorError(
            f"there is no {self.tests}. Put it beside assignment.py to hide it, or in public/."
        )

    def _titled(self, suite: Suite, free: set[Case], path: Path) -> list[Test]:
        real = [case for case in suite.cases if case.key == driver.PASSED]
        if not real:
            raise AuthorError("pytest finds no test here. Name each one test_….", (path, 0))
        titles = {
            case: f"hidden test {number} of {len(real)}" if suite.hidden else case.data
            for number, case in enumerate(real, 1)
        }
        return [
            Test(
                case.data,
                case.key,
                0,
                case.seed,
                free=case in free,
                title=titles.get(case, "a test"),
            )
            for case in suite.cases
        ]

    def load_cases(self, data: Json) -> Sequence[Case]:
        return [Test(*row) for row in data]

    def warm_up(self, stage: str) -> None:
        driver.runner(stage)

    def drive_batch(self, child: Child, orders: Sequence[Sequence[Any]]) -> None:
        with child.quietly():
            driver.runner(child.stage).run_batch(child, self.name, orders)

    def drive(self, child: Child, *sent: Any) -> None:
        """A batch of one, since tests are always run by pytest."""
        self.drive_batch(child, [(0, *sent)])

    def run(self, session: Session, cases: Sequence[Case], options: RunOptions) -> list[Run]:
        replies = session.ask(cases, options)
        return [_judge(c, options, r, session.hidden) for c, r in zip(cases, replies, strict=False)]

    def run_suite(self, attempt: Attempt) -> SuiteResult:
        result, doubts = self._run_tests(attempt.session, attempt.suite), self._doubts(attempt)
        return replace(result, doubts=(*result.doubts, *doubts), unjudged=bool(doubts))

    def _run_tests(self, session: Session, suite: Suite) -> SuiteResult:
        # Before the tests are laid out, so that all that it says may be shown.
        if (reply := session.load(suite.cap)).fault:
            run = Run(
                Test("", None, 0, 0), RunOptions(suite.cap), reply, 0, reply.fault, reply.error
            )
            return SuiteResult([run], [run])
        if not suite.cases:
            return SuiteResult([])
        runs = self._run_all(session, suite)
        real = [run for run in runs if run.case.key == driver.PASSED]
        signs = [
            "a test that must fail did not"
            if run.case.key == driver.FAILED
            else "a test was skipped, or the test runner was changed"
            for run in runs
            if _ending(run) and _ending(run) not in (run.case.key, driver.FAILED)
        ]
        doubts = [f"The tests may have been tampered with: {sign}." for sign in signs[:1]]
        passed = sum(not run.fault for run in real)
        count = sum(case.key == driver.PASSED for case in suite.cases)
        if len(runs) < len(suite.cases):
            doubts.append("It was stopped so often that not every test was run.")
        tried = f"It passed {passed:,} of {counted(count, 'test')}." if passed < count else ""
        return SuiteResult(
            real,
            faulty(real),
            len(real),
            tried,
            options=RunOptions(suite.cap),
            doubts=tuple(doubts),
        )

    def _run_all(self, session: Session, suite: Suite) -> list[Run]:
        session.remove([name for name in RUNNERS if name not in suite.files])
        session.lay(suite.files, suite.hidden)
        runs: list[Run] = []
        options = RunOptions(suite.cap)
        while len(runs) < len(suite.cases):
            runs += self.run(session, suite.cases[len(runs) :], options)
            if sum(run.fatal and run.fault is not Fault.STEPS for run in runs) >= MOST_STOPS:
                break
        return runs

    def _doubts(self, attempt: Attempt) -> list[str]:
        suite = attempt.suite
        hidden = suite.files if suite.hidden else {}
        helpers = {name for name in hidden if name.endswith(".py")} - {self.name, FIXTURES}
        if clash := helpers.intersection(attempt.files):  # it may be meant to be the student's
            return [f"Its {min(clash)} was not tested, because the tests bring one of their own."]
        sign = tampering.suspicious(attempt.syntax(), hidden)
        return [f"The code {sign}, which could interfere with the tests."] if sign else []

    def analyse(self, attempt: Attempt, result: SuiteResult, fault: Run, repeats: bool) -> Analysis:
        """Tests have equal shares, but none for code that passes only what the starter does."""
        passed = {run.case for run in result.runs if not run.fault}
        earned = any(not case.free for case in passed)
        real = [case for case in attempt.suite.cases if case.key == driver.PASSED]
        scores = tuple(Score(int(earned and case in passed), 1) for case in real)
        *made, shown = (Tested(_test(r.case).title, not r.fault) for r in (*result.runs, fault))
        failed = list(dict.fromkeys(test.case for test in made if not test.right))
        more = f", and {len(failed) - 8:,} more" if len(failed) > 8 else ""
        pattern = f"It failed {', '.join(failed[:8])}{more}." if len(failed) > 1 else ""
        return Analysis(fault, scores, made, [shown], pattern=pattern)

    def failure(self, attempt: Attempt, run: Run) -> Failure:
        title = _test(run.case).title
        if run.fault is not Fault.WRONG_ANSWER:
            message = led_by(f"In {title}", attempt.session.say(run))
        else:
            detail = run.error.message.partition("\n")[0].rstrip(".")
            message = f"Your code fails {title}{f': {detail}' if detail else ''}."
        paste = f"import pytest\npytest.main([{f'{self.name}::{title}'!r}])"
        return Failure(message, title, paste="" if attempt.suite.hidden else paste)

    def tell(self, findings: Findings) -> Story:
        if (failure := findings.failure) is None or failure.case is None:
            return Story()
        return Story((Fact("The first test that fails", failure.case, "bad", bool(failure.paste)),))


def _why_model_fails(run: Run, refused: str | None) -> str:
    if refused:
        return (
            f"{run.case.data} cannot pass, because it tried to {refused}. Tests run in the sandbox "
            "with students' code, so they cannot write files (tmp_path, tmpdir and tempfile do not "
            "work), start processes or use the network. Put a file to be read beside the tests, "
            "and use io.StringIO or unittest.mock.mock_open for one to be written."
        )
    why = str(run.error).partition("\n")[0] or run.fault
    return f"the model answer fails {run.case.data} ({why}). Mend one of them."


def _test(case: Case) -> Test:
    assert isinstance(case, Test)
    return case


def _ending(run: Run) -> object:
    match run.reply.answers:
        case [[str() as ending, _]]:
            return ending
    return None


def _judge(case: Case, options: RunOptions, reply: Reply, hidden: bool) -> Run:
    run = Run(case, options, reply, 1, reply.fault, reply.error)
    if reply.fault is Fault.FOUL:
        run.fault = Fault.WRONG_ANSWER
    if reply.fault or _ending(run) == case.key:
        return run
    run.fault = Fault.WRONG_ANSWER if _ending(run) else Fault.GARBLED
    try:
        run.error = read_error(reply.answers[0][1], hidden)
    except (LookupError, TypeError, ValueError):
        run.error = Error()
    if run.error.name and run.error.name not in FAILURES and run.error.name != "an exception":
        run.fault = Fault.ERROR
    return run
