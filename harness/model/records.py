"""What running a submission showed. Findings hold no marks, so a new rubric re-runs nothing."""

from dataclasses import dataclass, field

from harness.model.faults import Error, Fault
from harness.model.trace import Trace
from harness.model.values import Json

PASSING = ("optimal", "correct")
NOT_CHECKED = "not-checked"  # the verdict in a self-check, for a part whose tests are hidden
SEARCHED_PER_STEP, MOVED_PER_STEP = 8, 60  # how many items take as long as one step


@dataclass(frozen=True)
class Failure:
    """The smallest case found on which the code goes wrong."""

    message: str  # what went wrong, in a sentence
    case: Json = None  # as tagged JSON (see values.py)
    details: dict[str, Json] = field(default_factory=dict)  # what its task needs to retell it
    paste: str = ""  # lines of Python that rebuild the case and call the student's code
    fault: Fault | None = None
    loading: bool = False  # it went wrong while the file was being imported
    error: str = ""  # the exception's class, or a Foul's label
    traceback: str = ""  # the student's own frames only
    file: str = ""  # with the next two, where the error was raised or the forbidden name is used
    line: int = 0
    column: int = 0
    hidden: bool = False  # the case is a hidden test, of which nothing may be shown

    @property
    def raised(self) -> str:
        """The exception's class, as Python would name it."""
        return str(Error(self.error))

    @property
    def is_before_any_case(self) -> bool:
        return self.case is None and not self.details


@dataclass(frozen=True)
class Cost:
    """Of one call, or of setting up a game and making its first move."""

    size: int
    steps: int  # calls of functions and turns of loops
    seconds: float  # as seen from outside the process
    finished: bool = True  # False: stopped here, so the true cost is higher
    searched: int = 0  # items that built-in operations compared or added up
    moved: int = 0  # items that they only shifted along, copied or hashed

    @property
    def work(self) -> int:
        return self.steps + self.searched + self.moved

    @property
    def effort(self) -> int:
        """The steps that would take about as long."""
        return self.steps + self.searched // SEARCHED_PER_STEP + self.moved // MOVED_PER_STEP


@dataclass(frozen=True)
class Growth:
    kind: str | None  # "polynomial", "exponential", or None where it could not be established
    costs: tuple[Cost, ...]
    degree: float | None = None  # of the steps and the items searched
    with_moves: float | None = None  # the degree if items that are moved count too
    repeats: bool | None = None  # whether later moves redo the work, adding a degree per game
    within: bool | None = None  # whether it meets a bound such as "n log n", if the part has one
    only_moves: bool = False  # it exceeds that bound only by moving items, so a tutor decides
    file: str = ""  # with `line`, where the work is done that exceeds the bound
    line: int = 0

    @property
    def efficient(self) -> bool:
        return self.kind == "polynomial" and self.within is not False and not self.only_moves


@dataclass(frozen=True)
class Cause:
    label: str  # stable, such as "greedy"; the rubric and the class page group by it
    title: str
    evidence: str
    hint: str
    no_attempt: bool = False  # the code only guesses, or plays as the starter does
    share: float | None = None  # of the points for right answers, unless the rubric gives one
    broader: str = ""  # a more general label, whose share it takes if it has none of its own


@dataclass(frozen=True)
class Kind:
    """How faulty code did on cases that the model answer treats alike."""

    name: str  # as it follows "3 of 5", such as "where ValueError is due"
    share: float  # of the score, however many cases it has
    right: int
    tried: int
    free: bool  # the starter, or a fixed answer, gets them all right


BY_CHANCE = 0.1  # of the cases that show the starter's bug may come out right with it still there


@dataclass(frozen=True)
class Score:
    """How faulty code did on one thing that is credited alone, such as a function or a test."""

    right: int
    tried: int
    baseline: float = 0  # the share that doing nothing, or guessing, gets right
    kinds: tuple[Kind, ...] = ()  # if it has any, they weigh the cases, and the baseline too
    keeps_bug: bool = False  # the starter is a faulty answer, and this fails wherever that does


@dataclass(frozen=True)
class Mend:
    """The smallest change found that makes the code pass its part."""

    file: str
    lines: tuple[int, ...]  # in the file as it was handed in
    edits: int
    diff: str  # unified, for `patch`
    # No fresh case could confirm it, so it earns nothing. It may hold a hidden test's answer, so
    # the student sees only its lines.
    is_guess: bool = False


@dataclass(frozen=True)
class Findings:
    """What running one code part showed."""

    verdict: str
    summary: str  # the verdict in a sentence or two, with what was tried
    moves_judged: int = 0  # moves or answers, on cases of the assignment's own size
    scores: tuple[Score, ...] = ()  # partial credit rests on these, in equal shares
    failure: Failure | None = None
    growth: Growth | None = None
    cause: Cause | None = None
    pattern: str = ""  # what the faults have in common, where no cause is named
    details: dict[str, Json] = field(default_factory=dict)  # whatever else its task tells
    abilities: dict[str, bool] = field(default_factory=dict)  # unmarked extras
    doubts: tuple[str, ...] = ()  # each a reason why a person must decide the mark
    unjudged: bool = False  # the work could not be opened or fairly run, so no mark is suggested
    advice: tuple[str, ...] = ()  # costs no marks
    output: str = ""  # the start of what it printed
    repaired: "Repaired | None" = None
    mend: Mend | None = None
    # Of the points for right answers, where the author's own weights or checker give the mark.
    share: float | None = None
    trace: Trace | None = None  # of the failing case

    @property
    def passed(self) -> bool:
        return self.verdict in PASSING

    @property
    def growth_kind(self) -> str | None:
        """Only right code's growth is established: a wrong method can be as fast as it likes."""
        return self.growth.kind if self.passed and self.growth else None


@dataclass(frozen=True)
class Answer:
    """What was made of one written part."""

    status: str  # "absent", "unreadable", or the part's own word, such as "valid"
    evidence: str  # what was read and checked, in words fit for the student and the tutor
    text: str = ""
    source: str = ""  # the file that it came from
    share: float | None = None  # the suggested share of the part's points
    settled: bool = False  # verified, so that `share` counts without a person
    group: str = ""  # equal for answers that deserve the same mark; empty if like no other
    example: tuple[float, ...] | None = None  # the example that was checked, if any


@dataclass(frozen=True)
class Repaired:
    """The findings for what the student evidently meant, where the code as handed in fails."""

    change: str
    findings: Findings


@dataclass(frozen=True)
class Record:
    """All that is known of one submission before any marks are given."""

    id: str
    name: str
    digest: str  # of the files handed in
    findings: dict[str, Findings]  # by code part, in the assignment's order
    answers: dict[str, Answer]  # by written part
    code: dict[str, str]  # the student's Python files, those that are marked first
    notes: tuple[str, ...] = ()
    originals: tuple[str, ...] = ()  # documents, kept in reports/originals/<id>/
    submitted: str | None = None  # ISO 8601, only where the LMS gives it
    late: bool = False  # the LMS's own flag
    # For files of `code` that were taken from a notebook: each line's place, as "cell 3, line 2".
    origins: dict[str, tuple[str, ...]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # the submission's `file_hashes`

    @property
    def headline(self) -> Findings:
        """What stands for all the code: the first part that fails, or else the first."""
        every = list(self.findings.values())
        return next((found for found in every if not found.passed), every[0])
