"""What a kind of task must offer, and what it is given to work with.

A new kind is one subclass of Task, with five methods: `set_suite`, `drive`, `run`, `failure` and
`tell`. The rest have defaults.
"""

import ast
import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass, field, fields
from pathlib import Path
from random import Random
from types import CodeType, ModuleType
from typing import Any, ClassVar, NoReturn, Protocol

from harness.model.audit import Audit
from harness.model.errors import AuthorError
from harness.model.evidence import Diagnoser, Judged
from harness.model.faults import Error, Fault
from harness.model.records import Failure, Findings, Score
from harness.model.runs import (
    ALL,
    Case,
    Due,
    GrowthMeasurement,
    Reply,
    Run,
    RunOptions,
    Suite,
    SuiteResult,
    faulty,
)
from harness.model.story import Story
from harness.model.values import Json

# Field metadata, for how far a task's field travels. With neither, it goes into the kit.
CHILD = {"reach": "child"}  # into the student's process as well
STAFF = {"reach": "staff"}  # nowhere


class Session(Protocol):
    """The parent's end of one submission's process."""

    def ask(
        self,
        cases: Sequence[Case],
        options: RunOptions,
        respond: Callable[[Reply], Json] | None = None,
    ) -> list[Reply]:
        """A reply for each case, stopping after a fatal one. `respond` serves `Child.hear`."""

    def load(self, cap: int) -> Reply:
        """Only import the student's file."""

    def bring(self, files: Mapping[str, bytes], hidden: bool) -> None:
        """Put the suite's files beside the code, in place of any brought before.

        If `hidden`, the Python ones are empty on disk, and no text from the process is kept.
        """

    def lay(self, files: Mapping[str, bytes]) -> None:
        """Put these files in place of the code's own."""

    def remove(self, names: Sequence[str]) -> None:
        """Take these files away from the code, if it has them."""

    def restart(self) -> object: ...

    def spent(self) -> float:
        """The seconds used so far, as seen from outside the process."""

    def say(self, run: Run) -> str:
        """A sentence for a fault that any task can have, such as an exception."""

    @property
    def hidden(self) -> bool: ...

    @property
    def refused(self) -> str | None:
        """The first thing that the sandbox refused the code, as in "start a process"."""

    @property
    def seconds(self) -> float:
        """The limit on an answer's time, beyond what its steps explain."""


class Child(Protocol):
    """The student's process."""

    stage: str  # the folder that holds the code
    work: str  # the folder in which each case starts
    brought: Mapping[str, bytes]  # the suite's files, with the text of the Python ones
    options: RunOptions
    answers: list[Json]  # sent at the next `report`, or when the case ends

    def attempt(self, seed: int, body: Callable[..., object], *arguments: object) -> bool:
        """Run one case, and send its reply. False if the rest of the batch must be dropped."""

    def load(self, as_main: bool = False) -> ModuleType:
        """Execute the student's modules afresh."""

    def unload(self) -> None:
        """Let go of all that those modules hold, as the end of a process would."""

    def loaded(self) -> None:
        """Count the steps so far as loading, and not as the work of an answer."""

    @property
    def has_written(self) -> bool:
        """Whether any file may have changed in this case."""

    def start_run(self) -> None:
        """In place of `load`, for a task that imports the code itself and then calls `loaded`.

        The rest of the batch is one run: `random` and Python's limits are left as they are set.
        """

    def report(self) -> None:
        """Send the answers so far with their steps, and start a new count."""

    def hear(self) -> Any:
        """Wait for the parent's response to the answers so far."""

    def compile(
        self, source: bytes, path: str, rewrite: Callable[[ast.Module], object]
    ) -> CodeType:
        """A file that the task runs itself, with its steps counted. `rewrite` may change it."""

    def stop(self, error: Error) -> NoReturn:
        """End a case that is in an endless loop, as if it had passed its cap on steps."""

    def give_up(self, fault: Fault | None) -> NoReturn:
        """End the case and the process at once. The next case has a new one."""

    def own_name(self, path: str) -> str:
        """The path from the stage or the working folder. Empty if it is in neither."""

    def describe(self, error: BaseException) -> Error:
        """Raises it again if it is a limit that was met, and not an error."""


class MoreCases(Protocol):
    """Further cases like a suite's own, from which a few are chosen to strengthen it."""

    rng: Random
    options: RunOptions  # the quickest under which the model answer gives its keys
    loading: int  # the steps that importing it takes

    def cost(self, batch: Sequence[Case]) -> float:
        """About how many microseconds it takes to run them once."""

    def batches(
        self, model: Session, constants: Sequence[object], must_grow: bool
    ) -> Iterator[tuple[list[Case], float]]:
        """Each with its keys, and with about how many microseconds it took to draw.

        `constants` are the model's. `must_grow` says that the usual sizes leave some of it unrun.
        """

    def is_fit(self, case: Case) -> bool:
        """Whether marks may rest on it. This takes too long to ask of every case."""


@dataclass(frozen=True)
class SuiteContext:
    """What a task is given in order to set its suite."""

    folder: Path
    seed: str
    moves: int  # from the config: how much to judge before code passes
    within: str | None  # the bound that earns marks; None if growth decides nothing
    open_model: Callable[[], AbstractContextManager[Session]]
    open_starter: Callable[[], AbstractContextManager[Session]]
    # Gives the essential cases, from among a suite's and more.
    strengthen: Callable[[Sequence[Case], MoreCases], tuple[list[Case], Audit | None]]
    handed_in: Collection[str] = ()  # the model's and the starter's files, which students replace
    practice: bool = False  # the suite is for students' own checks

    @property
    def model_code(self) -> dict[str, bytes]:
        paths = {name: self.folder / name for name in sorted(self.handed_in) if name[-3:] == ".py"}
        return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}

    def random(self, purpose: str, secret: bool = True) -> Random:
        """Hashed, so that nothing that student code sees leads back to the seed."""
        return Random(hashlib.sha256(f"{self.seed if secret else ''}/{purpose}".encode()).digest())


@dataclass(frozen=True)
class Attempt:
    """One student's code for one part, in its sandbox."""

    session: Session
    suite: Suite
    files: Collection[str]  # the names of the student's own
    syntax: Callable[[], Sequence[ast.stmt]]  # the statements in them that the part uses
    growth: Callable[[], GrowthMeasurement]  # measured once, when it is first asked for


@dataclass(frozen=True)
class Analysis:
    """What a task makes of faulty code."""

    run: Run  # the fault to show
    scores: tuple[Score, ...]  # for partial credit
    decisions: Sequence[Judged] = ()  # every answer, for the diagnosers
    shown: Sequence[Judged] = ()  # those of `run`
    stale: bool = False  # the faults come from something kept from an earlier answer
    pattern: str = ""  # what the faults have in common, for when no cause is certain
    share: float | None = None  # as in Findings


@dataclass(frozen=True)
class Wording:
    """A kind of task's own words, for pages and the self-check."""

    verdict: str = "correct"  # for code that passes
    all_right: str = "Every answer was right."
    # What the self-check lists, each with the verdict that fails it.
    checks: tuple[tuple[str, str], ...] = (("Every answer is right", "wrong-answer"),)
    measured: str = "for one call"  # what a count of steps is for
    scored: str = "call"  # what partial credit counts


@dataclass(frozen=True)
class Task(ABC):
    file: str = field(metadata=CHILD)  # the one that students hand in
    _: KW_ONLY
    unit: str = "items"  # what a case's size counts
    steps: int = 0  # allowed for one answer, if the usual is too few
    diagnosers: Sequence[Diagnoser] = ()
    cause_labels: Sequence[str] = ()  # a config may give them shares
    # A `fixed` file that is run in place of `file`, and imports it. Set as the assignment loads.
    driver: str = field(default="", metadata=CHILD)
    practice: bool = field(default=False, metadata=STAFF)  # set by the self-check

    WORDING: ClassVar[Wording] = Wording()
    RUNS_AS_MAIN: ClassVar[bool] = False
    CONFIRMS_MENDS: ClassVar[bool] = True  # if not, a mend is a guess, but for a slip in syntax
    # The working folder holds the code too, and lasts for a whole batch of cases.
    KEEPS_FOLDER: ClassVar[bool] = False
    PACKAGES: ClassVar[tuple[str, ...]] = ()  # needed in the student's process

    def __post_init__(self) -> None:
        if not isinstance(self.file, str) or not re.fullmatch(r"([\w -]+/)*[\w -]+\.py", self.file):
            raise AuthorError(
                f"a task starts with the file that students hand in, not {self.file!r:.60}. Give "
                'its name, such as "sorts.py".'
            )
        if type(self.steps) is not int or self.steps < 0:
            raise AuthorError(f"`steps` is {self.steps!r:.60}. Give a whole number.")

    @property
    def entry(self) -> str:
        """The file that is run."""
        return self.driver or self.file

    @property
    def defines(self) -> tuple[str, ...]:
        """The names that the file must define; none for a program, tests or a driver."""
        return ()

    @property
    def methods(self) -> tuple[str, ...]:
        """What is called on the class in `defines`, where it is one and they are known."""
        return ()

    def due(self, case: Case) -> Due | None:
        """None unless the case is one plain call, with one right answer."""
        return None

    # Setting the cases.

    @abstractmethod
    def set_suite(self, context: SuiteContext) -> Suite:
        """For staff only. Raises AuthorError for a mistake in the assignment."""

    def fixed_answer(self, cases: Sequence[Case]) -> str:
        """For staff only: code that always gives the commonest answer, if there can be any."""
        return ""

    def dump_cases(self, cases: Sequence[Case], most_answers: int = ALL) -> Json:
        """For the kit: the cases, with as much of their keys as judging can reach."""
        return [[getattr(case, each.name) for each in fields(case)] for case in cases]

    def load_cases(self, data: Json) -> Sequence[Case]:
        return [Case(*row) for row in data]

    # In the student's process.

    def warm_up(self, work: str) -> None:  # noqa: B027
        """Do what is slow once, in the process that each student's is forked from."""

    @abstractmethod
    def drive(self, child: Child, *sent: Any) -> None:
        """Put one case to the code, and add to `child.answers`. `sent` is from `Case.sent`."""

    def drive_batch(self, child: Child, orders: Sequence[Sequence[Any]]) -> None:
        for seed, *sent in orders:
            if not child.attempt(seed, self.drive, child, *sent):
                return

    # Judging, in the parent.

    @abstractmethod
    def run(self, session: Session, cases: Sequence[Case], options: RunOptions) -> list[Run]:
        """Run and judge the cases in order, stopping after a fatal fault."""

    def run_suite(self, attempt: Attempt) -> SuiteResult:
        """Run as much of the suite as the code's cost allows."""
        runs = self.run(attempt.session, attempt.suite.cases, RunOptions(attempt.suite.cap))
        return SuiteResult(runs, faulty(runs), sum(run.judged for run in runs))

    def analyse(self, attempt: Attempt, result: SuiteResult, fault: Run, repeats: bool) -> Analysis:
        """`repeats` is whether `fault` showed again in a replay. If so, a simpler one may do."""
        runs = result.runs
        free = sum(run.case.free for run in runs) / len(runs)
        return Analysis(fault, (Score(len(runs) - len(faulty(runs)), len(runs), free),))

    # Retelling.

    def up_to_fault(self, session: Session, run: Run) -> Run | None:
        """What to run again to show the fault line by line. None if it must not be shown."""
        return run

    @abstractmethod
    def failure(self, attempt: Attempt, run: Run) -> Failure:
        """What is kept of a run that went wrong after the file was loaded."""

    @abstractmethod
    def tell(self, findings: Findings) -> Story:
        """For a page. The findings may have no failure, or one from before any case."""
