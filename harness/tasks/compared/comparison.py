"""Compares each answer of a student's code with the model's."""

import ast
import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any, ClassVar

from harness.model.errors import check_function
from harness.model.faults import Error, Fault
from harness.model.runs import NO_ERROR, Case, Reply, Run, RunOptions
from harness.model.task import STAFF, Session, SuiteContext
from harness.model.values import TOLERANCE, Json, decode, first_opaque, same, to_text
from harness.model.words import brief
from harness.tasks.compared import answers, ties
from harness.tasks.compared.answers import Returned
from harness.tasks.sizes import SizedTask
from harness.tasks.sources import checked


@dataclass(frozen=True, eq=False)
class Example(Case):
    """`data` is encoded, and `key` is the model's answers."""

    earlier: Json = None  # another case's data, which is run first on the same import
    kind: str = ""  # see kinds.py
    kind_is_free: bool = False  # code that does no work gets all of that kind right
    shows_bug: bool = False  # the starter works out answers, and gets this one wrong
    free_quality: float = 0  # that a checker gives the answer of the best code that does no work
    style: Json = None  # what its task has seen of the model's answers as a whole
    ties: Json = ()  # the model's other keys, if it rounds a tie; see ties.py

    @cached_property
    def decoded(self) -> tuple[Any, list[Returned]]:
        """The case and the model's answers. A checker, which may change them, gets a copy."""
        return decode(self.data), [replace(answers.read(due), style=self.style) for due in self.key]

    def as_judged(self, sent: Sequence[Json], between: bool = True) -> Sequence[Json]:
        """A student's answers, with each tie rounded as the model answer rounds it."""
        if not self.ties:
            return sent
        rows = zip(sent, self.key, *self.ties, strict=False)
        return [ties.settled(*row, between=between) for row in rows]

    @cached_property
    def key_text(self) -> str:
        return to_text(self.key)

    def sent(self) -> list[Json]:
        return [self.data] if self.earlier is None else [self.data, self.earlier]


@dataclass
class Call:
    """One of the student's answers, for a diagnoser."""

    example: Example
    turn: int  # 0 for the first of its case
    right: bool
    sent: Json
    answered: bool  # False where the code gave none
    one_answer: bool = True  # no answer but the model's is right
    legal: ClassVar[bool] = True
    decisive: ClassVar[bool] = True

    @cached_property
    def case(self) -> Any:
        return decode(self.example.data)

    @cached_property
    def got(self) -> Returned:
        return answers.read(self.sent)

    @cached_property
    def expected(self) -> Returned:
        return answers.read(self.example.key[self.turn])


@dataclass(frozen=True, kw_only=True)
class Comparison(SizedTask):
    """The questions that make up a case, and when an answer to one is right."""

    # (args, got, expected): whether it is right, or its quality from 0 to 1.
    check: Callable[[Any, Any, Any], object] | None = None
    # False if the author has not said which other answers are right. Code that gives one waits.
    one_answer: bool = True
    # Lines for the student to paste, from the case up to its fault, if the usual would not show it.
    paste: Callable[[Any], str] | None = None
    # Leave out what the model cannot finish, or fails on without a `raise` of its own.
    skip_crashes: bool = field(default=False, metadata=STAFF)

    NOUN: ClassVar[str]  # for one case
    AGAIN: ClassVar[str] = ""  # says that a case followed another, if the task tries that
    GAVE: ClassVar[str] = "returned"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "cases", checked(self.source))
        if self.check is not None:
            check_function("check", self.check, "args", "got", "expected")

    @property
    def source(self) -> Any:
        """The author's cases. Each task has that field in its own place among its arguments."""
        return vars(self)["cases"]

    @property
    def has_one_answer(self) -> bool:
        return self.one_answer and not self.check

    # What each task says for itself.

    @property
    def largest_timed(self) -> float:
        """The largest size at which a case's time shows only the student's work."""
        return math.inf

    @property
    def observer(self) -> Callable[[Any], Any] | None:
        """The author's function that turns an answer into plain data, if there is one."""
        return None

    @abstractmethod
    def shape(self, case: Any) -> Any:
        """The author's case in the task's own form. Raises AuthorError if it is none."""

    @abstractmethod
    def questions(self, case: Any) -> list[str]:
        """What is asked at each step, as a student would write it."""

    @abstractmethod
    def usual_paste(self, case: Any, raised: Sequence[bool], syntax: Sequence[ast.stmt]) -> str:
        """Python that does the case up to its fault. `raised` is for the steps before that."""

    def call_at(self, case: Any, turn: int) -> tuple[str, tuple[Any, ...]]:
        """The function or method that is called at that turn, and its arguments."""
        return "", ()

    def is_idle(self, arguments: tuple[Any, ...], due: Returned) -> bool:
        """Whether code that does nothing at all gives that answer."""
        return not due.raised and due.value is None and due.arguments in (None, arguments)

    def stubs(self, examples: Sequence[Example], model: str) -> list[str]:
        """Files that do no work, in place of the model's, whose worth only a run can show."""
        return []

    def style(self, examples: Sequence[Example], context: SuiteContext) -> Json:
        """What holds of the model's answers as a whole."""
        return None

    def up_to(self, case: Any, steps: int) -> Any:
        return case

    def asked_at(self, case: Any, turn: int) -> Any:
        """The arguments, step or input of that turn, as `check` receives them."""
        return case

    def quality(self, got: Returned, expected: Returned, asked: Any) -> float:
        """Of the value that was given: 1 if it is right, and 0 if it earns nothing."""
        if self.check:
            return as_quality(self.check(asked, got.value, expected.value))
        return same(got.value, expected.value, lambda: answers.slack(asked))

    def without(self, case: Any, turns: Sequence[int]) -> Any:
        """The case without those steps. None if that leaves no case."""
        return None

    def check_key(self, case: Any, key: Sequence[Returned]) -> None:
        """Raises AuthorError if the model's answers break the task's own options."""

    def text(self, answer: Returned) -> str:
        return str(answer)

    def load_cases(self, data: Json) -> Sequence[Case]:
        return [Example(*row) for row in data]

    # Judging.

    def run(self, session: Session, cases: Sequence[Case], options: RunOptions) -> list[Run]:
        return [
            Run(case, options, reply, len(case.key), None, reply.error)
            if reply.answers == case.key and reply.fault is None
            else self._judge(case, options, reply)
            for case, reply in zip(cases, session.ask(cases, options), strict=False)
        ]

    def is_between_ties(self, run: Run) -> bool:
        """Whether it is right only as a total of ties that are rounded in different ways."""
        return not run.fault and bool(self._judge(run.case, run.options, run.reply, False).fault)

    def _judge(self, case: Case, options: RunOptions, reply: Reply, between: bool = True) -> Run:
        assert isinstance(case, Example)
        data, key = (replace(case) if self.check else case).decoded
        worst: Run | None = None  # a script counts as its worst answer
        for turn, (sent, due) in enumerate(
            zip(case.as_judged(reply.answers, between), case.key, strict=False)
        ):
            if sent == due:
                continue
            got = answers.read(sent)
            if (quality := self.worth(got, key[turn], data, turn)) < (
                worst.quality if worst else 1
            ):
                fault = Fault.ERROR if got.raised else Fault.WRONG_ANSWER
                error = got.error or (Error(got.raised[0]) if got.raised else NO_ERROR)
                if sent is None and due is not None and not key[turn].raised:
                    error = Error("returns-nothing")
                worst = Run(case, options, reply, turn + 1, fault, error, quality=quality)
                if not quality:
                    return worst
        count, due = len(reply.answers), len(case.key)
        ended = reply.fault or (None if count == due else Fault.GARBLED)
        ended = Fault.WRONG_ANSWER if ended is Fault.FOUL else ended
        if worst and not ended:
            return worst
        return Run(case, options, reply, min(due, count + bool(ended)), ended, reply.error)

    def worth(self, got: Returned, expected: Returned, case: Any, turn: int) -> float:
        if got.raised or expected.raised:
            return bool(expected.raised) and expected.raised[0] in got.raised
        is_alike = (got.unobserved, got.is_attribute) == (
            expected.unobserved,
            expected.is_attribute,
        )
        if not is_alike or not answers.same_arguments(got, expected):
            return 0
        asked = self.asked_at(case, turn)
        if self.check is None:
            return self.quality(got, expected, asked)
        try:
            return 0 if first_opaque(got.value) else self.quality(got, expected, asked)
        except Exception:  # the checker did not expect so odd an answer
            return 0

    def decisions(self, runs: Sequence[Run]) -> list[Call]:
        return [call for run in runs for call in _calls(run, self.has_one_answer)]

    # Wording.

    def place(self, question: str) -> str:
        return f"In {question}"

    def mismatch(
        self, question: str, got: Returned, expected: Returned, asked: Any, quality: float
    ) -> str:
        question, due = brief(question), brief(str(expected))
        gave = f"{question} {'was' if got.is_attribute else 'returned'} {brief(str(got))}"
        if got.is_attribute != expected.is_attribute:
            kinds = "a method", "an attribute"
            has, needs = kinds[got.is_attribute], kinds[expected.is_attribute]
            return f"{question.removesuffix('()')} is {has}, and should be {needs}."
        if expected.raised:
            return f"{gave}, and should raise {expected.raised[0]}."
        if not answers.same_arguments(got, expected):
            left, wanted = (brief(a.arguments_text) for a in (got, expected))
            return f"{question} left its arguments as {left}, and should leave them as {wanted}."
        if got.unobserved and not expected.unobserved:
            return f"{gave}, which is not the kind of object asked for."
        if self.check:
            return f"{gave}, {short_of(quality)} answer is {due}."
        return f"{gave}, not {due}."

    def asked_label(self, count: int) -> str:
        return "The call" if count == 1 else f"Call {count}"


def as_quality(said: object) -> float:
    """What a checker returned. Anything but a float or a fraction is true or false."""
    if not isinstance(said, Real) or isinstance(said, Integral):
        return bool(said)
    return 1.0 if float(said) > 1 - TOLERANCE else max(0.0, float(said))


def short_of(quality: float) -> str:
    """What stands between an answer that a checker rejects and the word for the model's."""
    if quality:
        return f"whose quality is {min(quality, 0.99):.0%}. One best"
    return "which is not right. One right"


def _calls(run: Run, one_answer: bool) -> Iterator[Call]:
    assert isinstance(run.case, Example)
    sent = run.case.as_judged(run.reply.answers)
    for turn in range(run.judged):
        right, answered = not run.fault or turn + 1 < run.judged, turn < len(sent)
        yield Call(run.case, turn, right, sent[turn] if answered else None, answered, one_answer)
