"""What every kind of task offers, and what it is given in the parent and in the child."""

import ast
import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, ClassVar, Protocol

from harness.model.errors import AuthorError
from harness.model.evidence import Diagnoser, Judged
from harness.model.faults import Error
from harness.model.records import BestResponse, Failure, Score
from harness.model.runs import (
    ALL,
    Case,
    GrowthMeasurement,
    Reply,
    Run,
    RunOptions,
    Suite,
    SuiteResult,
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

    def lay(self, files: Mapping[str, bytes], hidden: bool) -> None:
        """Put files beside the code. If `hidden`, no more text from the process is kept."""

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
        """The first thing that the sandbox refused the code, as in "write the file a.txt"."""

    @property
    def seconds(self) -> float:
        """The limit on an answer's time, beyond what its steps explain."""


class Child(Protocol):
    """The student's process."""

    stage: str  # the folder that holds the code
    options: RunOptions
    answers: list[Json]  # sent at the next `report`, or when the case ends

    def attempt(self, seed: int, body: Callable[..., object], *arguments: object) -> bool:
        """Run one case, and send its reply. False if the rest of the batch must be dropped."""

    def load(self, as_main: bool = False) -> ModuleType:
        """Execute the student's modules afresh."""

    def report(self) -> None:
        """Send the answers so far with their steps, and start a new count."""

    def hear(self) -> Any:
        """Wait for the parent's response to the answers so far."""

    def quietly(self) -> AbstractContextManager[None]:
        """While a library looks around, what the sandbox refuses it is not the student's doing."""

    def describe(self, error: BaseException) -> Error:
        """Raises it again if it is a limit that was met, and not an error."""


@dataclass(frozen=True)
class SuiteContext:
    """What a task is given in order to set its suite."""

    folder: Path
    seed: str
    moves: int  # from the config: how much to judge before code passes
    within: str | None  # the bound that earns marks; None if growth decides nothing
    open_model: Callable[[], AbstractContextManager[Session]]
    open_starter: Callable[[], AbstractContextManager[Session]]
    handed_in: Collection[str] = ()  # the model's and the starter's files, which students replace

    def random(self, purpose: str, secret: bool = True) -> Random:
        """Hashed, so that nothing that student code sees leads back to the seed."""
        return Random(hashlib.sha256(f"{self.seed if secret else ''}/{purpose}".encode()).digest())


@dataclass(frozen=True)
class Task(ABC):
    file: str = field(metadata=CHILD)  # the one that students hand in
    unit: str = field(default="items", kw_only=True)  # what a case's size counts
    steps: int = field(default=0, kw_only=True)  # allowed for one answer, if the usual is too few
    diagnosers: Sequence[Diagnoser] = field(default=(), kw_only=True)
    cause_labels: Sequence[str] = field(default=(), kw_only=True)  # a config may give them shares
    practice: bool = field(default=False, kw_only=True, metadata=STAFF)  # set by the self-check

    RIGHT: ClassVar[str] = "correct"  # the verdict for code that passes
    ALL_RIGHT: ClassVar[str] = "Every answer was right."
    # What the self-check lists, each with the verdicts that fail it.
    CHECKS: ClassVar[Mapping[str, tuple[str, ...]]] = {"Every answer is right": ("wrong-answer",)}
    MEASURED: ClassVar[str] = "for one call"  # what a count of steps is for
    SCORED: ClassVar[str] = "call"  # what partial credit counts
    VARIANTS_WAIT: ClassVar[bool] = False  # a fault in a variant is a doubt, and not just advice
    RUNS_AS_MAIN: ClassVar[bool] = False
    START_STEPS: ClassVar[int] = 0  # as many as take the time that starting a batch of cases does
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
    def module(self) -> str:
        return self.file.removesuffix(".py").replace("/", ".")

    @property
    def defines(self) -> tuple[str, ...]:
        """The names that the file must define; none for a program or for tests."""
        return ()

    @property
    def methods(self) -> tuple[str, ...]:
        """What is called on the class in `defines`, where it is one and they are known."""
        return ()

    # Staff side.

    @abstractmethod
    def set_suite(self, context: SuiteContext) -> Suite:
        """Raises AuthorError for a mistake in the assignment."""

    @abstractmethod
    def dump_cases(self, cases: Sequence[Case], most_answers: int = ALL) -> Json:
        """For the kit: the cases, with as much of their keys as judging can reach."""

    @abstractmethod
    def load_cases(self, data: Json) -> Sequence[Case]: ...

    # In the student's process.

    def drive(self, child: Child, orders: Sequence[Sequence[Any]]) -> None:
        """Each order is a case's seed, followed by what `Case.sent` gave."""
        for seed, *sent in orders:
            if not child.attempt(seed, self.drive_case, child, *sent):
                return

    @abstractmethod
    def drive_case(self, child: Child, *sent: Any) -> None: ...

    # In the parent.

    @abstractmethod
    def run(self, session: Session, cases: Sequence[Case], options: RunOptions) -> list[Run]:
        """Run and judge the cases in order, stopping after a fatal fault."""

    @abstractmethod
    def run_suite(
        self, session: Session, suite: Suite, climb: Callable[[], GrowthMeasurement]
    ) -> SuiteResult:
        """Run as much of the suite as the code's cost allows. `climb` measures that, once."""

    def model_steps(self, case: Case) -> int:
        """That the model answer took on the case, or 0 if they were not counted."""
        return 0

    def replay(self, session: Session, run: Run) -> Run:
        """The same case in a new process."""
        session.restart()
        return self.run(session, [run.case], replace(run.options, counted=True))[0]

    def doubts(
        self, suite: Suite, files: Collection[str], syntax: Callable[[], Sequence[ast.stmt]]
    ) -> list[str]:
        """Reasons to wait that show in the student's files and source."""
        return []

    def faults(self, outcome: SuiteResult) -> list[Run]:
        """The runs that went wrong, with the best to show first."""
        return [run for run in outcome.every if run.fault]

    def shrink(
        self,
        session: Session,
        suite: Suite,
        run: Run,
        climb: Callable[[], GrowthMeasurement],
        outcome: SuiteResult,
    ) -> Run:
        """A simpler run with the same fault. Where cases are run smallest first, there is none."""
        return run

    @abstractmethod
    def decisions(self, runs: Sequence[Run]) -> Sequence[Judged]: ...

    @abstractmethod
    def scores(self, suite: Suite, outcome: SuiteResult) -> tuple[Score, ...]: ...

    def is_stale(self, session: Session, runs: Sequence[Run]) -> bool:
        """Whether the faults come from something that the code kept from an earlier answer."""
        return False

    def pattern(self, decisions: Sequence[Any]) -> str:
        """What the faults have in common, for when no cause is certain."""
        return ""

    @abstractmethod
    def failure(self, session: Session, run: Run) -> Failure:
        """For a run that went wrong after the file was loaded."""

    @abstractmethod
    def lines_to_paste(self, failure: Failure, syntax: Sequence[ast.stmt]) -> str:
        """Python that rebuilds the failing case and calls the student's code. It may be empty."""

    @abstractmethod
    def tell(self, failure: Failure | None) -> Story: ...

    def next_move(
        self, session: Session, case: Any, moves: Sequence[Any], student_starts: bool
    ) -> tuple[Any, str]:
        """For live play: the code's move after `moves`, or else a sentence on why it made none."""
        return None, "This part is not a game."

    def tell_adversary(self, found: BestResponse) -> Story:
        return Story()
