"""The task of writing one function."""

import ast
import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from statistics import mode
from typing import Any, ClassVar

from harness.model.errors import AuthorError, check_function
from harness.model.faults import MissingName
from harness.model.groups import grouped
from harness.model.runs import Case, Due
from harness.model.task import CHILD, STAFF, Child
from harness.model.values import same, show
from harness.source.imports import module_of
from harness.tasks import building
from harness.tasks.compared.answers import Returned, answer
from harness.tasks.compared.comparison import Example
from harness.tasks.compared.task import Compared
from harness.tasks.pasting import STUDENT, call_text, printed, with_imports

ARGUMENTS = (None, "unchanged", "compared")
LARGEST_BUILT = 4096  # on larger cases the time that `build` takes would show


@dataclass(frozen=True, kw_only=True)
class Called(Compared):
    """What Calls, Methods and Functions share: the student's code is imported, and then called."""

    observe: Callable[[Any], Any] | None = field(default=None, metadata=CHILD)
    arguments: str | None = field(default=None, metadata=CHILD)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.arguments not in ARGUMENTS:
            raise AuthorError(
                f'`arguments` is {self.arguments!r:.60}. Give "unchanged" or "compared".'
            )
        if self.observe is not None:
            check_function("observe", self.observe, "answer")

    @property
    def observer(self) -> Callable[[Any], Any] | None:
        return self.observe

    @abstractmethod
    def names_used(self) -> Sequence[str]:
        """Those that are taken from the file that is run."""

    @cached_property
    def defines(self) -> tuple[str, ...]:
        return () if self.driver else (*dict.fromkeys(self.names_used()),)

    def fixed_answer(self, cases: Sequence[Any]) -> str:
        """Empty behind a driver, whose calls are not known."""
        if self.driver:
            return ""
        given = grouped(
            (self.call_at(case, turn)[0], "lambda *_: " * (not due.is_attribute) + show(due.value))
            for case, key in (each.decoded for each in cases)
            for turn, due in enumerate(key)
            if not due.raised
        )
        lines = [f"{name} = {mode(values)}" for name, values in given.items()]
        if "__init__" in given:
            lines = [f"class {self.defines[0]}:", *(f"    {line}" for line in lines)]
        return "\n".join(["from decimal import Decimal", "from fractions import Fraction", *lines])

    def check_unchanged(self, name: str, before: Sequence[Any], model: Returned) -> None:
        is_changed = model.arguments is not None and not same(model.arguments, tuple(before))
        if self.arguments == "unchanged" and is_changed:
            raise AuthorError(
                '`arguments` is "unchanged", but the model answer changes them in '
                f"{call_text(name, before):.80}. Have it work on a copy, or give "
                'arguments="compared" if it is meant to change them.'
            )


@dataclass(frozen=True)
class Calls(Called):
    """A case is a tuple of arguments."""

    function: str = field(metadata=CHILD)
    cases: Any = field(default=(), metadata=STAFF)
    _: KW_ONLY
    build: building.Build | None = field(default=None, metadata=CHILD)

    NOUN: ClassVar[str] = "call"
    AGAIN: ClassVar[str] = "when it has been called before"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_name("function", self.function)
        if self.build is not None:
            building.check_build(self.build)

    def names_used(self) -> Sequence[str]:
        return [self.function, *(building.names_taken(self.build) if self.build else ())]

    @property
    def largest_timed(self) -> float:
        return LARGEST_BUILT if self.build else math.inf

    def stubs(self, examples: Sequence[Example], model: str) -> list[str]:
        """With none of these options, the keys themselves show what a stub gets right."""
        if not (self.build or self.observe or self.arguments or self.check):
            return []
        case, (due,) = examples[-1].decoded
        values = [f"given[{place}]" for place in range(len(case) + bool(self.build))]
        values += ["None", show(due.value), *(["0", "[]"] if self.check else [])]
        return [f"{model}\ndef {self.function}(*given): return {value}\n" for value in values]

    def shape(self, case: Any) -> Any:
        if not isinstance(case, tuple):
            raise AuthorError(
                f"a case is {case!r:.60}, not a tuple of arguments. For one argument, write "
                "(value,) with the comma."
            )
        return case

    def call_at(self, case: Any, turn: int) -> tuple[str, tuple[Any, ...]]:
        return self.function, case

    def due(self, case: Case) -> Due | None:
        assert isinstance(case, Example)
        arguments, (due,) = case.decoded
        is_plain = self.has_one_answer and not (self.build or self.observe or self.driver)
        return Due(self.function, arguments, due.value) if is_plain and not due.raised else None

    def check_key(self, case: Any, key: Sequence[Returned]) -> None:
        if not self.build:  # or else the case is not the arguments
            self.check_unchanged(self.function, case, key[0])

    def drive(self, child: Child, *sent: Any) -> None:
        function = find(student := child.load(), self.function, self.entry)
        if self.build:
            try:
                sent = tuple(building.built(self.build, student, case) for case in sent)
            except AttributeError as error:
                if error.obj is student:
                    find(student, str(error.name), self.entry)  # which says that it is missing
                raise
            child.loaded()
        for earlier in sent[1:]:
            with suppress(Exception):
                function(*earlier)
        child.answers.append(answer(child, function, sent[0], self.observe, bool(self.arguments)))
        for _ in range(child.options.repeats - 1):
            with suppress(Exception):
                function(*sent[0])

    def questions(self, case: Any) -> list[str]:
        if self.build:
            return [f"{self.function}(*{call_text(self.build.__name__, (STUDENT, *case))})"]
        return [call_text(self.function, case)]

    def usual_paste(self, case: Any, raised: Sequence[bool], syntax: Sequence[ast.stmt]) -> str:
        if self.build:
            made = call_text(self.build.__name__, (STUDENT, *case))
            lines = [f"import {module_of(self.entry)} as student", *building.definition(self.build)]
            lines += printed(self.function, made, bool(self.arguments), syntax, self.observe)
        else:
            lines = printed(self.function, case, bool(self.arguments), syntax, self.observe)
        return with_imports(self.entry, [self.function], case, lines)


def find(owner: object, name: str, where: str) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError as error:
        if error.name != name:  # a property that failed
            raise
        raise MissingName(f"{where} does not define {name}") from None


def check_name(what: str, name: object) -> None:
    if not isinstance(name, str) or not name.isidentifier():
        raise AuthorError(f"the {what} is {name!r:.60}. Give its name, in quotes.")
