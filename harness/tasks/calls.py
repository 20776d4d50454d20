"""The task of writing one function."""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

from harness.model.errors import AuthorError, check_function
from harness.model.faults import MissingName
from harness.model.task import CHILD, STAFF, Child
from harness.model.values import same
from harness.source.imports import module_of
from harness.tasks import building
from harness.tasks.compared.answers import Returned, answer
from harness.tasks.compared.task import Compared
from harness.tasks.pasting import STUDENT, call_text, printed, with_imports

ARGUMENTS = (None, "unchanged", "compared")


@dataclass(frozen=True)
class Calls(Compared):
    """A case is a tuple of arguments."""

    function: str = field(metadata=CHILD)
    cases: Any = field(default=(), metadata=STAFF)
    _: KW_ONLY
    observe: Callable[[Any], Any] | None = field(default=None, metadata=CHILD)
    arguments: str | None = field(default=None, metadata=CHILD)
    build: building.Build | None = field(default=None, metadata=CHILD)

    NOUN: ClassVar[str] = "call"
    AGAIN: ClassVar[str] = "when it has been called before"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_name("function", self.function)
        check_options(self.arguments, self.observe)
        if self.build is not None:
            building.check_build(self.build)

    @property
    def defines(self) -> tuple[str, ...]:
        taken = building.names_taken(self.build) if self.build else []
        return () if self.driver else (*dict.fromkeys([self.function, *taken]),)

    @property
    def source(self) -> Any:
        return self.cases

    def shape(self, case: Any) -> Any:
        if not isinstance(case, tuple):
            raise AuthorError(
                f"a case is {case!r:.60}, not a tuple of arguments. For one argument, write "
                "(value,) with the comma."
            )
        return case

    def check_key(self, case: Any, key: Sequence[Returned]) -> None:
        if not self.build:  # or else the case is not the arguments
            check_unchanged(self.arguments, self.questions(case)[0], case, key[0])

    def drive(self, child: Child, *sent: Any) -> None:
        function = find(student := child.load(), self.function, self.entry)
        if self.build:
            sent = tuple(building.built(self.build, student, case, self.entry) for case in sent)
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


def check_options(arguments: object, observe: object) -> None:
    if arguments not in ARGUMENTS:
        raise AuthorError(f'`arguments` is {arguments!r:.60}. Give "unchanged" or "compared".')
    if observe is not None:
        check_function("observe", observe, "answer")


def check_unchanged(option: str | None, call: str, before: Sequence[Any], model: Returned) -> None:
    if option == "unchanged" and not model.raised and not same(model.arguments, tuple(before)):
        raise AuthorError(
            f'`arguments` is "unchanged", but the model answer changes them in {call:.80}. Have '
            'it work on a copy, or give arguments="compared" if it is meant to change them.'
        )
