"""The cases that a part is judged on, and what comes of running code on them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from harness.model.audit import Audit
from harness.model.faults import FATAL, TOO_COSTLY, VERDICTS, Error, Fault
from harness.model.records import Cost, Growth
from harness.model.values import Json, encode, to_text

SECONDS_PER_STEP = 1e-6  # a few times what a step takes
ITEMISING_SLOWS = 3  # by this factor
FIRST_CAP = 1_000_000  # steps, for a small case when nothing is known of the code's cost
LEAST_CAP = 100_000  # no cap that is worked out from the code's own cost is lower
MOST_CAP = 20_000_000  # a few seconds of steps
LARGER = "on a larger case"  # the variants that make up for a generator with few usual cases
HEADROOM = 30  # code that takes this many times its costliest answer so far is taken to be stuck
ALL = -1  # for RunOptions.most_answers
NO_ERROR = Error()


@dataclass(frozen=True, eq=False)
class Case:
    """One input, with what is needed to judge the answers to it."""

    data: Any  # as the author gave it
    key: Any  # the task's own record of what is right
    size: int
    seed: int  # for the student's `random`
    model_steps: int = 0  # that the model answer took, if they were counted
    free: bool = False  # the starter, or a fixed answer, gets it right
    essential: bool = False  # it catches a mutant of the model, so no sample leaves it out

    @cached_property
    def order(self) -> bytes:
        """What the student's process is sent. It holds nothing of the key."""
        return to_text([self.seed, *self.sent()]).encode()

    def sent(self) -> list[Json]:
        return [encode(self.data)]


class Due(NamedTuple):
    """A case that is one plain call, with its one right answer."""

    function: str
    arguments: tuple[Any, ...]
    answer: Any


def has_empty(arguments: Iterable[object]) -> bool:
    """Whether one is a list, a text or the like, with nothing in it."""
    return any(isinstance(each, Sized) and not len(each) for each in arguments)


@dataclass(frozen=True)
class Rung:
    """One size at which cost is measured."""

    size: int
    cases: Sequence[Case]


def _none(size: int = 0) -> Sequence[Case]:
    return ()


@dataclass(frozen=True)
class Suite:
    """All the cases of one part. Every submission is set the same."""

    size: int
    cases: Sequence[Case]  # the marks rest on these
    cap: int = MOST_CAP  # steps for one answer, from the model's cost and the author's `steps`
    # The next two are the same on every seed, so that growth is too.
    ladder: Sequence[Rung] = ()  # tells polynomial code from exponential
    counted: Sequence[Rung] = ()  # larger, for a bound such as n log n
    timed: Sequence[Rung] = ()  # larger still, for work that the count misses
    large: Sequence[Case] = ()  # above `size` and from the seed, so they cannot be learnt
    small_sizes: Sequence[int] = ()
    small: Callable[[int], Sequence[Case]] = _none  # for code too slow for `cases`
    fresh: Callable[[], Sequence[Case]] = _none  # more like `cases`, to confirm a mend
    variants: Mapping[str, Sequence[Case]] = field(default_factory=dict)  # outside the task
    variants_wait: bool = False  # a fault in one makes the mark wait, and is not just advice
    in_order: bool = False  # a case may rely on those before it, so none is replayed alone
    case_steps: int = 500  # the cost of the marker's own work on one case, in steps
    excused: Sequence[str] = ()  # digests of the doubts that `forbid` has about the model answer
    abilities: Mapping[str, Sequence[Case]] = field(default_factory=dict)  # reported by name
    files: Mapping[str, bytes] = field(default_factory=dict)  # laid beside the code, such as tests
    hidden: bool = False  # students must learn nothing of `files` or of the cases
    is_script: bool = False  # its tests run the code, which need not survive a plain import
    details: Mapping[str, Json] = field(default_factory=dict)  # whatever else its task needs
    model_moves: bool = False  # the model exceeds the bound by moving items, so students may too
    needs_solver: bool = False  # its keys are worked out as judging reaches them
    kept_back: int = 0  # how many cases of a list are left out, since this suite is for practice
    audit: Audit | None = None  # for staff only: it shows lines of the model answer
    packed: bool = False  # read from a file, so no key can be made for another case


@dataclass(frozen=True)
class RunOptions:
    """How cases are run."""

    cap: int  # on the steps of one answer; applied when `counted`, as every replay is
    counted: bool = True
    most_answers: int = ALL
    raise_limits: bool = False  # without Python's limits on recursion and on a cache's default size
    seconds: float = 0  # further time that is expected
    most_seconds: float = math.inf  # in place of the config's limit on time, if that is longer
    repeats: int = 1  # of a call, so that its time stands out from that of reading its arguments
    reuse_modules: bool = False  # the modules are not executed afresh, so their caches stay full
    terse: bool = False  # reply only when the batch ends, and with no tracebacks
    traced: bool = False  # report which lines ran
    typed: bool = False  # if traced, report the types of the variables too
    itemised: bool = False  # count the items that built-in operations go through, too
    recorded: Sequence[str] = ()  # the files whose run is reported line by line

    @property
    def seconds_per_step(self) -> float:
        return SECONDS_PER_STEP * (ITEMISING_SLOWS if self.itemised else 1)


class Items(NamedTuple):
    """How many items one line's built-in operations went through, such as `min` or a slice."""

    file: str
    line: int
    searched: int  # compared or added up
    moved: int  # only shifted along, copied or hashed


@dataclass(slots=True)
class Reply:
    """What the student's process said of one case. Only its answers are ever believed."""

    fault: Fault | None = None
    answers: list[Json] = field(default_factory=list)
    error: Error = NO_ERROR
    loaded: bool = True  # False if the fault came while the file was first being imported
    loading: int = 0  # steps to execute the modules
    steps: list[int] = field(default_factory=list)  # for each move of a game, or the whole case
    lines: Mapping[tuple[str, int], int] = field(default_factory=dict)  # how often each ran
    types: Mapping[tuple[str, str], Any] = field(default_factory=dict)  # by function and variable
    items: Sequence[Items] = ()  # for the costliest lines, if itemised
    trace: Json = None  # if recorded; unchecked, until judge/trace.py reads it

    def cost(self, size: int, seconds: float = 0) -> Cost:
        searched = sum(line.searched for line in self.items)
        moved = sum(line.moved for line in self.items)
        return Cost(size, max(1, sum(self.steps)), seconds, True, searched, moved)


@dataclass(slots=True)
class Run:
    """One case, run and judged."""

    case: Case
    options: RunOptions
    reply: Reply
    judged: int  # how many answers
    fault: Fault | None
    error: Error
    quality: float = field(default=0, kw_only=True)  # of a faulty answer, if a checker gives one

    @property
    def verdict(self) -> str | None:
        if self.fault is None:
            return None
        crashed = VERDICTS[self.fault] == "crash"
        return "load-error" if crashed and not self.reply.loaded else VERDICTS[self.fault]

    @property
    def steps(self) -> int:
        return self.reply.loading + sum(self.reply.steps)

    @property
    def cut_short(self) -> bool:
        """Whether a fault ended it. A game goes on after a poor move."""
        return self.fault not in (None, Fault.POOR_MOVE)

    @property
    def overran(self) -> bool:
        """Whether it ended as code that is merely too costly would."""
        return self.reply.fault in TOO_COSTLY

    @property
    def fatal(self) -> bool:
        return self.reply.fault in FATAL

    def like(self, other: "Run") -> bool:
        """Whether it went wrong in the same way: for a crash, with the same kind of error."""
        same_error = self.verdict != "crash" or self.error.name == other.error.name
        return self.verdict == other.verdict and same_error


def faulty(runs: Iterable[Run]) -> list[Run]:
    return [run for run in runs if run.fault]


@dataclass(frozen=True)
class GrowthMeasurement:
    """What the runs on a suite's ladder showed."""

    growth: Growth
    runs: Sequence[Run] = ()
    # The cost leapt with no rise before it: an endless loop, rather than an exponential search.
    cliff: bool = False
    doubt: str | None = None


@dataclass(frozen=True)
class SuiteResult:
    """What the runs on a suite's cases showed."""

    runs: Sequence[Run]
    faults: Sequence[Run] = ()  # the runs that went wrong, with the best to show first
    judged: int = 0  # answers, on cases of the assignment's own size
    tried: str = ""  # that count in a sentence
    small: Sequence[Run] = ()  # on smaller cases, where the code is too slow for the suite's own
    options: RunOptions | None = None  # on which further runs are safe, if the code is fast enough
    doubts: tuple[str, ...] = ()
    unjudged: bool = False  # the doubts are such that no mark may be suggested
    details: dict[str, Json] = field(default_factory=dict)  # for the findings
    repeats: bool | None = None  # whether later answers do the first one's work again

    @property
    def every(self) -> list[Run]:
        return [*self.runs, *self.small]
